"""Can real players' ranges be read, by a policy fitted to them and by a model of that policy?"""
