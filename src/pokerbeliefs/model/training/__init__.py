"""The trainer, what it is fed, and where its models are kept."""
