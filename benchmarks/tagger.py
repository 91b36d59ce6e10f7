"""Accuracy of each tagger on its treebank's test split, and the English tagger's speed on a site that it has not seen.

python -m benchmarks.tagger SHARED
"""

import argparse
import time
from pathlib import Path

from extraction.models import MODELS
from extraction.pages.parse import parse_page
from extraction.text.tagger import Tagger
from extraction.text.tokens import tokenize
from training.paragraphs.corpus import read_site
from training.tagger import accuracy, read_treebank


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds sites/ and data/")
    shared = parser.parse_args().shared
    for path in sorted(MODELS.glob("tagger-*.npz")):
        code = path.stem.removeprefix("tagger-")
        print(f"{code}: accuracy {accuracy(Tagger(path), read_treebank(shared / 'data/pos', code, 'test')):.4f}")

    largest = max((shared / "sites").glob("*.tar.xz"), key=lambda path: path.stat().st_size)
    words, ids, *_ = tokenize([text for document in read_site(largest) for text in parse_page(document.html).texts])
    tagger, start = Tagger(MODELS / "tagger-en.npz"), time.process_time()
    tagger.tag(words, ids)
    print(f"{len(ids) / (time.process_time() - start):,.0f} tokens a second, with no word seen before")


if __name__ == "__main__":
    main()
