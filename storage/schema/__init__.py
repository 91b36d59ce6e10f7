"""The tables, the views that users rely on, and the migrations between versions."""
