"""From paragraphs to arrays of tagged, stemmed tokens."""
