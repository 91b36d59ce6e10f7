"""Say what a website or a document is about."""
