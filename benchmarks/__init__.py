"""Our stages beside the fastest peers, on the same work, in one run. Use a quiet machine."""
