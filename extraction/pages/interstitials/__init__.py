"""Pages that stand before a site or in its place, told by their structure and by a few word stems."""
