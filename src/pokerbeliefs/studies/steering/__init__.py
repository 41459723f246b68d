"""Does the predicted action follow an edit of a concept?"""
