"""Train the topic classifier."""
