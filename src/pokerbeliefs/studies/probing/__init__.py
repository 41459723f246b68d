"""What can probes read from the stream?"""
