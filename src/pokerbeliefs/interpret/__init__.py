"""Views of the residual stream other than probes, and edits to it."""
