"""Say what a website or a document is about."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sitegist.documents.grammar import grammar as grammar
    from sitegist.documents.keyphrases import keyphrases as keyphrases
    from sitegist.documents.keyphrases import noun_phrases as noun_phrases
    from sitegist.documents.training import train_kea as train_kea
    from sitegist.documents.web_page import load_html as load_html
    from sitegist.documents.web_page import paragraphs as paragraphs
    from sitegist.evaluation.matching import evaluate as evaluate
    from sitegist.evaluation.ratings import read_study as read_study
    from sitegist.evaluation.study import write_study as write_study
    from sitegist.queries import Library as Library
    from sitegist.ranking.stored import rank_stored as rank_stored
    from sitegist.sites import SiteError as SiteError
    from sitegist.sites import summarize as summarize
    from sitegist.sites import summarize_all as summarize_all
    from storage.errors import StoreError as StoreError

# Each name is imported on first use, so that `sitegist --help` loads neither Scrapy nor NumPy.
_MODULES = {
    "keyphrases": "sitegist.documents.keyphrases",
    "noun_phrases": "sitegist.documents.keyphrases",
    "grammar": "sitegist.documents.grammar",
    "train_kea": "sitegist.documents.training",
    "load_html": "sitegist.documents.web_page",
    "evaluate": "sitegist.evaluation.matching",
    "write_study": "sitegist.evaluation.study",
    "read_study": "sitegist.evaluation.ratings",
    "rank_stored": "sitegist.ranking.stored",
    "paragraphs": "sitegist.documents.web_page",
    "Library": "sitegist.queries",
    "SiteError": "sitegist.sites",
    "summarize": "sitegist.sites",
    "summarize_all": "sitegist.sites",
    "StoreError": "storage.errors",
}

if not TYPE_CHECKING:  # a type checker would take any misspelt name for one of these
    __all__ = list(_MODULES)

    def __dir__() -> list[str]:
        return __all__

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'sitegist' has no attribute {name!r}")
        return getattr(import_module(_MODULES[name]), name)
