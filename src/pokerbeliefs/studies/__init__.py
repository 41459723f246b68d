"""One folder a study. See docs/architecture.md for what each holds."""
