"""Documents and single pages, with no database: reading them, their key phrases and grammar, and training KEA."""
