"""How did training go, and how do runs compare?"""
