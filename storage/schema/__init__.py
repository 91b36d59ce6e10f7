"""The tables, and the views that users rely on."""
