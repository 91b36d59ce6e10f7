"""Speed and quality beside the peers. Not installed."""
