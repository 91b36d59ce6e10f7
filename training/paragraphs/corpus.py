"""The labelled pages: WCXB's main text, and the paragraphs labelled narrative, service text or not prose."""

import csv
import gzip
import json
import lzma
import re
import tarfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from urllib.parse import urlsplit

from w3lib.encoding import html_to_unicode

from extraction.pages.page import Page
from extraction.pages.parse import parse_page
from training.serving import is_set_aside

FOLDS = 5
WCXB = "wcxb"
# More paragraphs, sampled where an early model was unsure and model-labelled from their first 180 characters by the
# same rubric. They are named by digest, and are used for training only.
EXTRA_LABELS = Path(__file__).with_name("labels.tsv")
EXTRA_WEIGHT = 0.4  # they are harder than most paragraphs, and would otherwise dominate
# Paragraphs of the directory's ordinary sites, model-labelled from their start and end. Their `sample` is "unsure", as
# above, or "random". Only the random ones measure the error.
DIRECTORY_LABELS = Path(__file__).with_name("directory-labels.tsv")


@dataclass
class Document:
    source: str  # a site's name, or WCXB
    name: str  # a path in the site, or an id in WCXB
    site: str
    html: str
    main_text: str | None = None
    labelled: list[tuple[str, str]] = field(default_factory=list)  # label and text: Narrative, Service or X, not prose
    extra: list[tuple[str, list[str]]] = field(default_factory=list)  # a label, and its paragraphs' digests
    sampled: dict[str, str] = field(default_factory=dict)  # by digest, the labels of paragraphs drawn at random
    weight: float = 1

    @cached_property
    def page(self) -> Page:
        return parse_page(self.html)

    @property
    def has_labels(self) -> bool:
        return bool(self.main_text or self.labelled or self.extra or self.sampled)

    @property
    def fold(self) -> int:
        """All pages of a site fall in one fold."""
        return zlib.crc32(self.site.encode()) % FOLDS


def read_documents(shared: Path) -> list[Document]:
    """Read WCXB, and every page of each site that has labelled paragraphs."""
    labels: defaultdict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
    with gzip.open(shared / "data/narrative/paragraphs.jsonl.gz", "rt", encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            labels[row["source"], row["page"]].append((row["label"], row["text"]))
    extra: defaultdict[tuple[str, str], list[tuple[str, list[str]]]] = defaultdict(list)
    for row in _read_labels(EXTRA_LABELS):
        extra[row["source"], row["page"]].append((row["label"], row["digests"].split()))
    documents = list(read_wcxb(shared))
    for site in sorted({source for source, _ in [*labels, *extra]} - {WCXB}):
        documents += read_site(shared / "sites" / f"{site}.tar.xz")
    for document in documents:
        document.labelled = labels.get((document.source, document.name), [])
        document.extra = extra.get((document.source, document.name), [])
    return documents


def read_directory(shared: Path) -> list[Document]:
    """Read every page of the directory's sites that have labelled paragraphs, the set-aside ones too."""
    rows = _read_labels(DIRECTORY_LABELS)
    archives = [shared / "directory/sites" / f"{site}.tar.xz" for site in sorted({row["source"] for row in rows})]
    documents = {(each.source, each.name): each for archive in archives for each in read_site(archive)}
    for row in rows:
        document = documents[row["source"], row["page"]]
        if row["sample"] == "random":
            document.sampled[row["digests"]] = row["label"]
        else:
            document.extra.append((row["label"], row["digests"].split()))
    return list(documents.values())


def not_set_aside(directory: list[Document]) -> list[Document]:
    return [document for document in directory if not is_set_aside(document.site)]


def _read_labels(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines(), delimiter="\t"))


def read_site(archive: Path) -> list[Document]:
    """Read a site's pages, the home page first."""
    site = archive.name.removesuffix(".tar.xz")
    documents = []
    with tarfile.open(archive) as members:
        for member in members:
            if member.name.endswith((".html", ".htm")) and (content := members.extractfile(member)):
                documents.append(Document(site, member.name, site, html_to_unicode(None, content.read())[1]))
    return sorted(documents, key=lambda document: (not document.name.startswith("index."), document.name))


def read_wcxb(shared: Path) -> Iterator[Document]:
    for path in sorted((shared / "data/maintext").glob("*.jsonl.xz")):
        with lzma.open(path, "rt", encoding="utf-8") as lines:
            for row in map(json.loads, lines):
                host = urlsplit(row["url"] or "").hostname or row["id"]
                yield Document(WCXB, row["id"], ".".join(host.split(".")[-2:]), row["html"], row["text"] or "")


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def digest_of(text: str) -> str:
    return f"{zlib.crc32(' '.join(words_of(text)).encode()):08x}"


def trigrams_of(text: str) -> set[tuple[str, ...]]:
    words = words_of(text)
    return set(zip(words, words[1:], words[2:], strict=False))


def main_shares(texts: list[str], main_text: str) -> list[float]:
    """Say how far each paragraph belongs to the main text, from 0 to 1."""
    trigrams = trigrams_of(main_text)
    lines = {" ".join(words_of(line)) for line in main_text.splitlines()}
    whole = f" {' '.join(words_of(main_text))} "
    keys = [" ".join(words_of(text)) for text in texts]
    copies = Counter(keys)
    shares = []
    for text, key in zip(texts, keys, strict=True):
        own = trigrams_of(text)
        if len(own) >= 2:
            share = len(own & trigrams) / len(own)
        elif key in lines:
            share = 1.0
        else:  # a few words may be anywhere by chance
            share = 0.5 * (f" {key} " in whole)
        if share and copies[key] > 1:
            share *= min(1, max(1, whole.count(f" {key} ")) / copies[key])
        shares.append(share)
    return shares


def match_labels(texts: list[str], document: Document) -> Iterator[tuple[int, str, float]]:
    """Find labelled paragraphs among ours, which are cut differently: position, label and the share it makes up."""
    positions = (
        {digest_of(text): position for position, text in enumerate(texts)} if document.extra or document.sampled else {}
    )
    yield from ((positions[digest], label, 1) for digest, label in document.sampled.items() if digest in positions)
    for label, digests in document.extra:
        yield from (
            (positions[digest], label, EXTRA_WEIGHT / len(digests)) for digest in digests if digest in positions
        )
    ours = list(map(trigrams_of, texts)) if document.labelled else []
    for label, text in document.labelled:
        theirs = trigrams_of(text)
        found = {
            position: shared
            for position, own in enumerate(ours)
            if (shared := len(own & theirs)) and 2 * shared >= min(len(own), len(theirs))
        }
        for position, shared in found.items():
            yield position, label, shared / max(len(theirs), sum(found.values()))
