"""Does swapping a subspace between two runs swap the equity or the range?"""
