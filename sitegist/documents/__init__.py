"""Lone documents and collections of them: reading, ranking, grammars and training."""
