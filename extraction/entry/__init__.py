"""A site's directory entry: its name, description, place and contact."""
