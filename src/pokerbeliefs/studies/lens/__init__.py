"""What would each layer predict, were it the last?"""
