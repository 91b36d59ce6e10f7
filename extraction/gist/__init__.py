"""The default method, a learned ranker of phrases and sentences. Start at `site.py` or `document.py`."""
