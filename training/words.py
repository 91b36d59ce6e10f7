"""Build a language's table of word frequencies (from wordfreq) and word vectors (distilled from MiniLM).

python -m training.words en
"""

import argparse

import numpy as np
import wordfreq
from sentence_transformers import SentenceTransformer
from sklearn.decomposition import PCA

from extraction.models import MODELS
from extraction.text.tagger import pack
from extraction.text.usage import DIMENSIONS, RARE, ZIPF_SCALE, unit


ENGLISH_WORDS = 60_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language")
    language = parser.parse_args().language

    words = [word for word in wordfreq.top_n_list(language, 2 * ENGLISH_WORDS) if word.isalpha()][:ENGLISH_WORDS]
    zipf = np.array([RARE] + [wordfreq.zipf_frequency(word, language) for word in words])
    embedded = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2").encode(words, batch_size=256)
    vectors = unit(PCA(DIMENSIONS, random_state=0).fit(embedded[:20_000]).transform(embedded))
    steps = np.vstack([np.zeros(DIMENSIONS), vectors * 60]).round().astype(np.int8)
    path = MODELS / f"words-{language}.npz"
    np.savez(path, words=pack(words), zipf=(zipf * ZIPF_SCALE).round().astype(np.uint8), vectors=steps)


if __name__ == "__main__":
    main()
