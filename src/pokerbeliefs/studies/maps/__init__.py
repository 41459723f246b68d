"""What does the stream look like in two dimensions?"""
