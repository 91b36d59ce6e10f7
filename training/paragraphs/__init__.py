"""Training of the paragraph model and of the paper's decision tree."""
