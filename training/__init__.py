"""Scripts that rebuild the shipped models. Not installed."""
