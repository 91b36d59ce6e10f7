"""The model that classifies paragraphs. It works on a batch of pages at a time, with NumPy alone."""
