"""The true posterior as a benchmark for any model and any method, outside the workflow."""
