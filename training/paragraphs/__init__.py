"""Train the paragraph classifier."""
