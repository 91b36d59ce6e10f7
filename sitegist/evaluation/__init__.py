"""Measuring phrases as the papers do: against gold phrases, and by a study with raters."""
