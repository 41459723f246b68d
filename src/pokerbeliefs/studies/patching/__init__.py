"""By which tokens and layers does one fact reach a decision?"""
