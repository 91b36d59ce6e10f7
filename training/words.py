"""Build each language's table of word frequencies, from wordfreq.

python -m training.words
"""

import math

import numpy as np
import wordfreq

from extraction.arrays import pack_strings
from extraction.models import MODELS
from extraction.text.language import load_language
from extraction.text.word_table import RARE, UNTAGGED_WORDS, ZIPF_SCALE
from training.vectors.word_lists import commonest

ENGLISH_WORDS, TAGGED_WORDS = 60_000, 14_000
DETECTOR_CODES = {"nb": "no", "fil": "tl", "sh": "hr"}


def save(language: str, words: list[str]) -> None:
    frequencies = wordfreq.get_frequency_dict(language)
    zipf = np.array([RARE] + [9 + math.log10(frequencies[word]) for word in words])
    arrays = {"words": pack_strings(words), "zipf": (zipf * ZIPF_SCALE).round().astype(np.uint8)}
    np.savez_compressed(
        MODELS / "words" / f"{DETECTOR_CODES.get(language, language)}.npz", allow_pickle=False, **arrays
    )


def main() -> None:
    for language in sorted(wordfreq.available_languages()):
        count = TAGGED_WORDS if load_language(DETECTOR_CODES.get(language, language)).is_tagged else UNTAGGED_WORDS
        save(language, commonest(language, ENGLISH_WORDS if language == "en" else count))


if __name__ == "__main__":
    main()
