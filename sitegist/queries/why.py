"""The pages, sentences and ranks behind a phrase."""

import re
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from sitegist.queries.wording import stems
from storage.records import GIST, NARRATIVE, Phrase

MAX_SENTENCES = 5
_SENTENCE_END = re.compile(r"(?<=[a-z0-9)\"”][.!?])\s+(?=[A-Z\"“])|(?<=[。！？])")


class Mention(Struct, frozen=True):
    page_url: str
    sentence: str


class Explanation(Struct, frozen=True):
    phrase: str
    ranks: dict[str, int]  # by method; "kea/all" for a list from all text
    pages: list[str]
    sentences: list[Mention]


def explain(
    phrase: str, lists: Mapping[tuple[str, str], Sequence[Phrase]], paragraphs: Mapping[str, Sequence[tuple[str, str]]]
) -> Explanation:
    """Works for any phrase, in the summary or not."""
    key, ranks, pages, chosen = stems(phrase), dict[str, int](), list[str](), ""
    # The summary's list comes last, so that its spelling and evidence count.
    for (method, text), ranked in sorted(lists.items(), key=lambda pair: pair[0] == (GIST, NARRATIVE)):
        for rank, item in enumerate(ranked, 1):
            if stems(item.phrase) == key:
                phrase = item.phrase
                if item.evidence and text == NARRATIVE:
                    ranks = item.evidence.ranks | ranks
                    pages, chosen = list(item.evidence.page_urls), item.evidence.sentence
                ranks[method if text == NARRATIVE else f"{method}/{text}"] = rank
                break

    mentions = list(_mentions(phrase, paragraphs)) if key else []
    first_page = {sentence: url for url, _, sentence in reversed(mentions)}
    in_order = sorted(mentions, key=lambda mention: (mention[2] != chosen, mention[1] != NARRATIVE))
    sentences = list(dict.fromkeys(sentence for _, _, sentence in in_order))[:MAX_SENTENCES]
    return Explanation(
        phrase,
        dict(sorted(ranks.items(), key=lambda pair: (pair[0] != GIST, pair[0]))),
        list(dict.fromkeys([*pages, *(url for url, _, _ in mentions)])),
        [Mention(first_page[sentence], sentence) for sentence in sentences]
        or [Mention(url, chosen) for url in pages[:1] if chosen],
    )


def _mentions(phrase: str, paragraphs: Mapping[str, Sequence[tuple[str, str]]]) -> Iterator[tuple[str, str, str]]:
    """The page, kind and text of each sentence that has the phrase, outside boilerplate."""
    key = stems(phrase)
    wanted, clue = f" {' '.join(key)} ", max(key, key=len)[:-2]  # a stem's last letters may not be the word's
    unspaced = phrase[0] >= "\u3040"
    for url, page in paragraphs.items():
        for kind, text in page:
            if kind != "boilerplate" and clue in text.casefold():
                for sentence in _SENTENCE_END.split(text):
                    if wanted in f" {' '.join(stems(sentence))} " or (unspaced and phrase in sentence):
                        yield url, kind, sentence
