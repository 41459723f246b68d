"""Does the stream hold more than the next prediction needs?"""
