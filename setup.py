"""Only for `scrapyd-deploy`; pip builds from pyproject.toml.

The egg holds no code, just the entry point that names our Scrapy settings. Scrapyd runs the sitegist that is installed
beside it, as the models cannot be read from inside a zip file.
"""

from setuptools import setup

setup(packages=[])
