"""Distil the table of word vectors."""
