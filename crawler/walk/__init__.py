"""Which pages of a site to visit: plain logic, whose choices depend only on what the pages hold."""
