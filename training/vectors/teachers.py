"""The sentence models from which word vectors are distilled, with a cache of their output."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np

from extraction.arrays import Floats, pack_strings, unit_vectors, unpack_strings

ENGLISH = "all-mpnet-base-v2"  # knows best which words share a subject
MULTILINGUAL = "LaBSE"  # knows best which words translate each other
CHUNK = 10_000


def encode(words: Sequence[str], teacher: str, cache_folder: Path) -> Floats:
    """A unit vector for each word. Only words that the cache lacks are given to the teacher."""
    folder = cache_folder / teacher
    folder.mkdir(parents=True, exist_ok=True)
    known: dict[str, Floats] = {}
    for path in sorted(folder.glob("*.npz")):
        with np.load(path) as arrays:
            known.update(zip(unpack_strings(arrays["words"]), arrays["vectors"], strict=True))
    missing = [word for word in dict.fromkeys(words) if word not in known]
    for start in range(0, len(missing), CHUNK):
        chunk = missing[start : start + CHUNK]
        vectors = _run(teacher, chunk)
        np.savez(folder / f"{uuid4().hex}.npz", words=pack_strings(chunk), vectors=vectors)
        known.update(zip(chunk, vectors, strict=True))
    return unit_vectors(np.array([known[word] for word in words], dtype=np.float32))


def _run(teacher: str, words: list[str]) -> Floats:
    """Words with the same number of tokens are encoded together, so that no time goes on padding."""
    model = _load(teacher)
    if teacher == MULTILINGUAL:
        words = [min(_spellings(word), key=lambda form: len(model.tokenizer.tokenize(form))) for word in words]
    lengths = np.array([len(tokens) for tokens in model.tokenizer(words)["input_ids"]])
    vectors = np.zeros((len(words), 768), dtype=np.float16)
    for length in np.unique(lengths):
        rows = np.flatnonzero(lengths == length)
        vectors[rows] = model.encode([words[row] for row in rows], batch_size=256)
    return vectors


def _spellings(word: str) -> list[str]:
    """How a case-folded word may really be written. The teacher knows best the spelling that it cuts least."""
    word = re.sub("σ$", "ς", word)
    return [cased for form in dict.fromkeys([word, word.replace("ss", "ß")]) for cased in (form, form.capitalize())]


@cache
def _load(teacher: str) -> Any:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(f"sentence-transformers/{teacher}", model_kwargs={"dtype": "bfloat16"})
