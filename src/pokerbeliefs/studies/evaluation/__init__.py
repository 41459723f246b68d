"""How well does the model predict play?"""
