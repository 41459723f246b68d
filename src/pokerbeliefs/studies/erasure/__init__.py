"""What does the model lose when a concept is erased?"""
