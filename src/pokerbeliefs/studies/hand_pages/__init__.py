"""What does the model make of one hand, step by step?"""
