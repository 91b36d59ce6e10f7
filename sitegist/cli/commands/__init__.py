"""A module for each subcommand, under its name.

`sitegist --help` imports them all, so each imports SQLAlchemy, Scrapy, NumPy and Rich only inside its function.
"""
