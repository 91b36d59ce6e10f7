"""Whether a site, or its home page alone, now has another subject. `benchmarks/subjects.py` measures this."""

from collections.abc import Iterable, Sequence, Set
from functools import cached_property
from itertools import chain, compress
from typing import NamedTuple

from extraction.arrays import Floats
from extraction.meaning.site_vector import subject_vector
from extraction.meaning.topics import best_topics
from extraction.meaning.vectors import unpack_vectors
from extraction.results import Summary
from extraction.text.vector_table import vector_table
from storage.packing import MARKS
from storage.records import GIST

# Cosines of vectors.
SAME_SITE = 0.95  # from this on it is the same site, whatever its words
RELATED_SUBJECT = 0.6  # below this the subject is new, unless the owner is the same
OTHER_SUBJECT = 0.35  # below this it is new even then

# A rewritten home page is the site's own if its cosine, the share of its rare words that the site had, and these
# weights add up to `OWN_HOME`.
OWN_HOME, NAME_WEIGHT, TEMPLATE_WEIGHT = 0.7, 0.3, 0.1
TEMPLATE_SHARE = 0.1  # of a page's characters; with more of them known, it is in the site's template

KEPT_SHARE = 0.5  # of a text's characters, in paragraphs that the other version has too
KEPT_RARE_SHARE, RARE_ZIPF = 0.4, 4
FEWEST_HOME_CHARACTERS, HOME_CHARACTERS = 30, 5000  # of a home page's main text: how many it needs, and are read


class Version:
    """A site as one crawl found it."""

    def __init__(self, pages: Sequence[Sequence[str]], summary: Summary) -> None:
        """`pages` has the marked paragraphs of each page, the home page first."""
        self.pages, self.summary = pages, summary
        self.phrases = [item.phrase for item in summary.lists.get(GIST, ())]
        self.topic = summary.topics[0].topic if summary.topics else None

    @cached_property
    def paragraphs(self) -> Set[str]:
        """Without their marks, in order."""
        return dict.fromkeys(text[1:] for text in chain.from_iterable(self.pages)).keys()

    @cached_property
    def text(self) -> str:
        return "\n".join(self.paragraphs).casefold()

    @cached_property
    def words(self) -> set[str]:
        return set(vector_table().split(self.text))

    @cached_property
    def vector(self) -> Floats:
        """0.1.0 stored none, so that of the phrases may stand in."""
        vector: Floats = unpack_vectors([self.summary.vector])[0]
        return vector if vector.any() else subject_vector(dict.fromkeys(self.phrases, 1))

    @cached_property
    def home(self) -> list[str]:
        return _main(self.pages[0])

    @cached_property
    def home_vector(self) -> Floats:
        return subject_vector({" ".join(self.home)[:HOME_CHARACTERS]: 1})


class NewSubject(NamedTuple):
    topic: str | None
    is_home_only: bool


def compare_subjects(old: Version, new: Version) -> NewSubject | None:
    """None if the site is about what it was about before."""
    if _is_another_site(old, new):
        return NewSubject(new.topic, is_home_only=False)
    if has_another_home(old, new):
        return NewSubject(next((each.topic for each in best_topics(new.home_vector)), None), is_home_only=True)
    return None


def _is_another_site(old: Version, new: Version) -> bool:
    cosine = old.vector @ new.vector
    if cosine >= SAME_SITE or any(_keeps_text(_main(chain(*a.pages)), b) for a, b in ((new, old), (old, new))):
        return False
    before, after = old.summary, new.summary
    has_same_contact = any(value and value in (after.phone, after.email) for value in (before.phone, before.email))
    if has_same_contact or _names_owner(old, f"{after.name}\n{new.text}"):
        return bool(cosine < OTHER_SUBJECT)
    # Another name shows another owner, even in the same trade.
    return bool(cosine < RELATED_SUBJECT or (before.name and _known_rare_words(new.phrases, old) < KEPT_RARE_SHARE))


def has_another_home(old: Version, new: Version) -> bool:
    """Whoever breaks into a site often replaces only its home page, which leaves the site's vector much as it was."""
    if sum(map(len, new.home)) < FEWEST_HOME_CHARACTERS or _keeps_text(new.home, old):
        return False
    page = [text[1:] for text in new.pages[0]]
    if _share(old.home, set(page)) >= KEPT_SHARE:
        return False
    cosine = max(new.home_vector @ old.vector, new.home_vector @ old.home_vector)
    has_template = _share(page, old.paragraphs) > TEMPLATE_SHARE or _names_owner(old, "\n".join(page))
    signs = NAME_WEIGHT * _names_owner(old, "\n".join(new.home)) + TEMPLATE_WEIGHT * has_template
    return bool(cosine + _known_rare_words(new.home, old) + signs < OWN_HOME)


def _names_owner(site: Version, text: str) -> bool:
    return bool(site.summary.name and site.summary.name.casefold() in text.casefold())


def _keeps_text(paragraphs: Sequence[str], site: Version) -> bool:
    return _share(paragraphs, site.paragraphs) >= KEPT_SHARE


def _known_rare_words(texts: Sequence[str], site: Version) -> float:
    """The share of the texts' rare words that the site has. Names and technical terms outlast any rewording."""
    table = vector_table()
    words = list(set(table.split(" ".join(texts)[:HOME_CHARACTERS].casefold())))
    return _share(list(compress(words, table.zipf(words) < RARE_ZIPF)), site.words)


def _main(texts: Iterable[str]) -> list[str]:
    """The different paragraphs that are not boilerplate, or all if there is nothing else."""
    distinct = dict.fromkeys(texts)
    return [text[1:] for text in distinct if text[0] != MARKS["boilerplate"]] or [text[1:] for text in distinct]


def _share(texts: Sequence[str], among: Set[str]) -> float:
    return sum(len(text) for text in texts if text in among) / (sum(map(len, texts)) or 1)
