"""Helper processes, which keep analysis and database writes off the event loop."""
