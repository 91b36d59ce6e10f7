"""What the topic classifier learns from: model-written texts for every topic, and model-labelled sites."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats, unit_vectors
from extraction.gist.analysis import SiteAnalysis
from extraction.gist.site import site_gist
from extraction.language_detection import split_by_language
from extraction.meaning.site_vector import site_vector, subject_vector
from extraction.meaning.vectors import embed
from extraction.results import SUMMARY_SIZE
from extraction.site_text import SiteText
from extraction.summary import method_top_keys
from extraction.text.language import load_language
from training.serving import LABELLED_FOLDERS, crawled_sites
from training.site_gist.sites import crawled_pages
from training.topics.texts import texts_without_topic, topic_texts

NO_TOPIC = ""


class Example(NamedTuple):
    vector: Floats
    topics: list[str]  # the best, then others that an editor would accept
    name: str = ""  # of a site
    language: str = ""


def topic_centroids() -> Floats:
    """For each topic, the direction in which its texts differ from those of all topics."""
    means = unit_vectors(np.array([embed(texts).mean(axis=0) for texts in topic_texts().values()]))
    return unit_vectors(means - means.mean(axis=0))


def written_examples() -> list[Example]:
    by_topic = topic_texts() | {NO_TOPIC: texts_without_topic()}
    return [Example(subject_vector({text: 1}), [topic]) for topic, texts in by_topic.items() for text in texts]


def labelled_sites(shared: Path, db: Path | None) -> list[Example]:
    lines = (shared / "directory/profiles.jsonl").read_text(encoding="utf-8").splitlines()
    labels = {profile["id"]: profile["topics"] for profile in map(json.loads, lines)}
    sites = []
    with crawled_sites(shared, db, folders=LABELLED_FOLDERS) as crawled:
        for name, all_pages in sorted(crawled_pages(crawled)):
            code, pages = split_by_language(all_pages)
            text = SiteText(pages, load_language(code))
            analysis = SiteAnalysis(text, method_top_keys(text))
            vector = site_vector(analysis.text_vector, site_gist(analysis, SUMMARY_SIZE)[0])
            sites.append(Example(vector, labels[name], name, code))
    return sites
