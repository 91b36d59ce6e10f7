"""Paragraphs as Zhang, Zincir-Heywood and Milios found and classed them in 2005."""
