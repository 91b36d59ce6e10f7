"""Ranking by a method and options that the user chose, which sites and documents share."""
