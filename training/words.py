"""Build the word tables: frequencies from wordfreq and, for the languages with a tagger, vectors from MiniLM.

python -m training.words
"""

import math
import tomllib
import unicodedata
from pathlib import Path

import numpy as np
import wordfreq
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression, Ridge

from extraction.arrays import Bools, Floats, pack_strings, unit_vectors
from extraction.models import MODELS
from extraction.text.word_table import CLASSES, DIMENSIONS, RARE, UNTAGGED_WORDS, ZIPF_SCALE

ENGLISH_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH_WORDS, TAGGED_WORDS = 60_000, 14_000
LABELLED_WORDS = 9_000
DETECTOR_CODES = {"nb": "no", "fil": "tl", "sh": "hr"}


def commonest(language: str, count: int) -> list[str]:
    return [word for word in wordfreq.top_n_list(language, 2 * count) if _without_marks(word).isalpha()][:count]


def _without_marks(word: str) -> str:
    return "".join(letter for letter in word if not unicodedata.category(letter).startswith("M"))


def embed(words: list[str], model: str) -> Floats:
    from sentence_transformers import SentenceTransformer

    return unit_vectors(SentenceTransformer(model).encode(words, batch_size=256))


def class_labels(words: list[str]) -> Bools:
    listed = tomllib.loads(Path(__file__).with_name("word-classes.toml").read_text(encoding="utf-8"))
    return np.column_stack([np.isin(words, listed[name].split()) for name in CLASSES])


def likely_classes(labelled: Floats, labels: Bools, others: Floats) -> Floats:
    models = (
        LogisticRegression(C=30, max_iter=500).fit(labelled[:LABELLED_WORDS], column[:LABELLED_WORDS])
        for column in labels.T
    )
    return np.column_stack([model.predict_proba(others)[:, 1] for model in models])


def save(language: str, words: list[str], meanings: tuple[Floats, Floats] | None = None) -> None:
    frequencies = wordfreq.get_frequency_dict(language)
    zipf = np.array([RARE] + [9 + math.log10(frequencies[word]) for word in words])
    arrays = {"words": pack_strings(words), "zipf": (zipf * ZIPF_SCALE).round().astype(np.uint8)}
    if meanings:
        vectors, classes = (np.pad(values, ((1, 0), (0, 0))) for values in meanings)
        arrays |= {"vectors": (vectors * 60).round().astype(np.int8), "classes": (classes * 255).astype(np.uint8)}
    # English is read by nearly every run, so it is not worth the time to inflate it.
    write = np.savez if language == "en" else np.savez_compressed
    write(MODELS / "words" / f"{DETECTOR_CODES.get(language, language)}.npz", allow_pickle=False, **arrays)


def main() -> None:
    english = commonest("en", ENGLISH_WORDS)
    embedded, labels = embed(english, ENGLISH_MODEL), class_labels(english)
    vectors = unit_vectors(PCA(DIMENSIONS, random_state=0).fit(embedded[:20_000]).transform(embedded))
    classes = likely_classes(embedded, labels, embedded)
    is_labelled = (np.arange(len(english)) < LABELLED_WORDS)[:, None] | labels
    save("en", english, (vectors, np.where(is_labelled, 0.6 * labels + 0.4 * classes, classes)))

    # Other languages are mapped into the English space, so that one ranker serves them all.
    bridge = embed(english[:UNTAGGED_WORDS], MULTILINGUAL_MODEL)
    mapping = Ridge(alpha=0.1).fit(bridge, vectors[:UNTAGGED_WORDS])
    for language in sorted(wordfreq.available_languages().keys() - {"en"}):
        if (MODELS / f"tagger-{language}.npz").exists():
            words = commonest(language, TAGGED_WORDS)
            embedded = embed(words, MULTILINGUAL_MODEL)
            save(language, words, (unit_vectors(mapping.predict(embedded)), likely_classes(bridge, labels, embedded)))
        else:
            save(language, commonest(language, UNTAGGED_WORDS))


if __name__ == "__main__":
    main()
