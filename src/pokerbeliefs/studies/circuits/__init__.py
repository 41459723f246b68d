"""Which attention heads and MLPs close the card gap and the belief gap?"""
