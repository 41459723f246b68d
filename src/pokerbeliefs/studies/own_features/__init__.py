"""Features that a user computed elsewhere, probed beside the model's own stream."""
