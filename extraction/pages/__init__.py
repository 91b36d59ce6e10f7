"""From HTML to classified paragraphs."""
