"""From the parser's events to paragraphs, places and links."""
