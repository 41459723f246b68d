"""Does the model hold the Bayesian observer's beliefs?"""
