"""Train a language's part-of-speech tagger and list of function words on a Universal Dependencies treebank.

python -m training.tagger DATA/pos en
"""

import argparse
import gzip
import random
import tomllib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from itertools import compress, groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.model_selection import cross_val_predict
from sklearn.svm import LinearSVC

from extraction.arrays import pack_strings
from extraction.models import MODELS
from extraction.text.tagger import FEATURES_BY_DISTANCE, WINDOW, Tagger, lower_case, word_features
from extraction.text.tokens import PARAGRAPH_END
from extraction.text.vector_table import vector_table
from extraction.text.word_table import WordTable


class Word(NamedTuple):
    form: str
    tag: str  # Penn for English, else universal
    universal_tag: str
    space_after: bool


Sentences = list[list[Word]]
END = Word(PARAGRAPH_END, "", "", True)
CLOSED_CLASSES = {"ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ"}
# Adverbs are an open class, but the commonest ("also", "very", "how") work as function words.
COMMON_ADVERB = 1e-4
FOLDS = 10
OPEN_CLASSES = {"ADJ", "ADV", "NOUN", "PROPN", "VERB"}
NOMINAL = {"ADJ", "NOUN", "PROPN"}
HEADING_WORDS = 8
LINES_PER_VERB = 4
LEAST_WEIGHT = 8  # of 127; outside English, a feature with no weight as large is dropped to keep the files small


def read_treebank(folder: Path, language: str, split: str) -> list[list[Word]]:
    """Sentences cut as our tokeniser cuts them: English "do n't" in two, but French "du" in one."""
    sentences = []
    for path in folder.glob(f"{language}_*.{split}.conllu.gz"):
        for block in gzip.decompress(path.read_bytes()).decode().strip().split("\n\n"):
            rows = [line.split("\t") for line in block.split("\n") if not line.startswith("#")]
            sentences.append(_words(rows, english=language == "en"))
    return sentences


def _words(rows: list[list[str]], english: bool) -> list[Word]:
    words, covered = [], 0
    for index, row in enumerate(rows):
        first, _, last = row[0].partition("-")
        if "." in first or int(first) <= covered or (last and english):
            continue
        tagged = rows[index + 1] if last else row
        covered = int(last or first)
        words.append(Word(row[1], tagged[4 if english else 3], tagged[3], "SpaceAfter=No" not in row[9]))
    return words


def usual_tags(sentences: Sentences) -> dict[str, str]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for words in sentences:
        for word in words:
            counts[lower_case(word.form)][word.tag] += 1
    return {
        form: " ".join(sorted(tag for tag, n in tags.most_common(3) if n >= 0.1 * tags.total()))
        for form, tags in counts.items()
    }


def guessed_tags(known: dict[str, str], language: str) -> dict[str, str]:
    """A guess at the tag of each word in the language's word table, from its vector and its first and last letters.

    A small treebank lacks most common words. Guesses for those that it has are cross-validated, so that the tagger
    learns how far to trust a guess.
    """
    listed = WordTable.load(MODELS / "words" / f"{language}.npz").rows
    taught = [word for word, tags in known.items() if word.isalpha() and tags in OPEN_CLASSES]
    words = taught + [word for word in listed if word not in known]
    affixes = [{f"{n} {word[:n] if n > 0 else word[n:]}": 0.3 for n in (-4, -3, -2, -1, 2, 3)} for word in words]
    matrix = sparse.hstack([vector_table().vectors(words), DictVectorizer().fit_transform(affixes)], format="csr")
    tags, model = [known[word].replace("PROPN", "NOUN") for word in taught], LinearSVC(C=0.5, tol=0.05, random_state=0)
    guesses = [
        *cross_val_predict(model, matrix[: len(taught)], tags),
        *model.fit(matrix[: len(taught)], tags).predict(matrix)[len(taught) :],
    ]
    return {word: f"{tag}?" for word, tag in zip(words, guesses, strict=True) if word in listed}


def function_words(sentences: Sentences) -> list[str]:
    classes: dict[str, Counter[str]] = defaultdict(Counter)
    for words in sentences:
        for word, following in zip(words, [*words[1:], END], strict=True):
            if following.form.lower() not in ("n't", "n’t", "nt"):  # the "ai" of "ain't" is no word
                classes[lower_case(word.form)][word.universal_tag] += 1
    common = max(5, COMMON_ADVERB * sum(map(len, sentences)))

    def is_function_word(tags: Counter[str]) -> bool:
        closed = sum(tags[tag] for tag in CLOSED_CLASSES)
        adverbial = closed + tags["ADV"] >= max(common, 0.45 * tags.total()) and tags["NOUN"] < 2
        return closed >= max(3, 0.3 * tags.total()) or adverbial

    return sorted(form for form, tags in classes.items() if any(map(str.isalpha, form)) and is_function_word(tags))


def with_hyphens_joined(words: list[Word]) -> list[Word]:
    """The sentence with "well - known" as the one token that our tokeniser makes of it."""
    joined: list[Word] = []
    for word in words:
        if len(joined) > 1 and joined[-1].form == "-" and not (joined[-1].space_after or joined[-2].space_after):
            tag = "JJ" if word.tag in ("VBN", "RP", "IN", "RB") else word.tag
            joined[-2:] = [word._replace(form=f"{joined[-2].form}-{word.form}", tag=tag)]
        else:
            joined.append(word)
    return joined


def recased(words: list[Word], case: Callable[[str], str]) -> list[Word]:
    return [word._replace(form=case(word.form)) for word in words]


def capitalised(words: list[Word]) -> list[Word]:
    return recased(words[:1], lambda form: form[0].upper() + form[1:]) + words[1:]


def noun_runs(sentences: Sentences) -> Sentences:
    """The runs of nouns and adjectives that have a common noun."""
    runs = (list(run) for words in sentences for kept, run in groupby(words, lambda word: word.tag in NOMINAL) if kept)
    return [run for run in runs if any(word.tag == "NOUN" for word in run)]


def headings(sentences: Sentences) -> Sentences:
    """Lines like a website's menus and headings, made from sentences: bare noun phrases, title case and capitals."""
    runs, beginnings = noun_runs(sentences), [words[:HEADING_WORDS] for words in sentences]
    return [
        *map(capitalised, runs[::4]),
        *(recased(words, str.capitalize) for words in runs[1::12] + beginnings[::6]),
        *(recased(words, str.upper) for words in runs[2::24] + beginnings[1::12]),
    ]


def with_web_verbs(sentences: Sentences, language: str) -> Sentences:
    """The sentences, and among them lines such as "Discover old maps" for the verbs of web-verbs.toml."""
    listed = tomllib.loads(Path(__file__).with_name("web-verbs.toml").read_text(encoding="utf-8"))
    chooser, runs, mixed = random.Random(0), noun_runs(sentences), list(sentences)
    for verb in listed.get(language, "").split():
        # A verb's lines stay together, so that it is an unknown word in its own fold and its ending is learnt.
        lines = [[Word(verb, "VERB", "VERB", True), *run] for run in chooser.choices(runs, k=LINES_PER_VERB)]
        place = chooser.randrange(len(mixed))
        mixed[place:place] = [*map(capitalised, lines[1:]), chooser.choice(runs) + lines[0]]
    return mixed


def _tags_of(known: dict[str, str], words: Iterable[str]) -> list[str]:
    return [known.get(word, "") for word in words]


def examples(sentences: Sentences, language: str, guesses: dict[str, str]) -> tuple[list[tuple[str, ...]], list[str]]:
    """Features and tags of running text. Usual tags come from other folds, so that some words are unknown."""
    features, tags = list[tuple[str, ...]](), list[str]()
    size = len(sentences) // FOLDS + 1
    for start in range(0, len(sentences), size):
        known = guesses | usual_tags(sentences[:start] + sentences[start + size :])
        fold = sentences[start : start + size]
        fold += [joined for words in fold if len(joined := with_hyphens_joined(words)) < len(words)]
        if language != "en":  # whose treebank is web text already
            fold += headings(fold)
        text: list[Word] = []
        for index, words in enumerate(fold):
            runs_on = index % 2 and words[-1].form in ".!?"
            text += words if runs_on else [*words, END]
        columns = word_features([word.form for word in text], partial(_tags_of, known))
        features += zip(*([name + value for value in values] for name, values in columns.items()), strict=True)
        tags += [word.tag for word in text]
    return features, tags


def train(treebank: Sentences, language: str, path: Path) -> None:
    sentences = with_web_verbs(treebank, language)
    known = usual_tags(sentences)
    guesses = {} if language == "en" else guessed_tags(known, language)
    features, tags = examples(sentences, language, guesses)
    names = sorted(name for name, n in Counter(name for row in features for name in row).items() if n > 1)
    row_of = {name: row for row, name in enumerate(names, 1)}
    rows = np.array([[row_of.get(name, 0) for name in row] for row in features])
    columns = np.hstack(
        [
            np.roll(rows[:, : FEATURES_BY_DISTANCE[abs(offset)]], -offset, axis=0) * len(WINDOW) + position
            for position, offset in enumerate(WINDOW)
        ]
    )[np.array(tags) != END.tag]
    matrix = sparse.csr_matrix(
        ((columns >= len(WINDOW)).ravel(), columns.ravel(), np.arange(0, columns.size + 1, columns.shape[1])),
        shape=(len(columns), (len(names) + 1) * len(WINDOW)),
        dtype=float,
    )
    model = LinearSVC(C=0.04, multi_class="crammer_singer", tol=0.05, random_state=0)
    model.fit(matrix, [tag for tag in tags if tag != END.tag])

    scale = 127 / np.abs(model.coef_).max()
    weights = (model.coef_.T * scale).round().astype(np.int8).reshape(len(names) + 1, -1)
    is_kept = np.abs(weights[1:]).max(axis=1) >= (0 if language == "en" else LEAST_WEIGHT)
    known = dict(sorted((guesses | known).items()))  # sorted words compress better
    np.savez_compressed(
        path,
        tags=pack_strings(model.classes_),
        features=pack_strings(list(compress(names, is_kept))),
        weights=weights[np.append(True, is_kept)],
        bias=(model.intercept_ * scale).round().astype(np.int16),
        words=pack_strings(list(known)),
        usual_tags=pack_strings(list(known.values())),
        function_words=pack_strings(function_words(treebank)),
    )


def accuracy(tagger: Tagger, sentences: Sentences) -> float:
    tagged = tagger.tag_sentences([[word.form for word in words] for words in sentences])
    pairs = (zip(words, tags, strict=True) for words, tags in zip(sentences, tagged, strict=True))
    return float(np.mean([word.tag == tag for sentence in pairs for word, tag in sentence]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", type=Path, help="a folder of LANGUAGE_NAME.SPLIT.conllu.gz")
    parser.add_argument("language")
    args = parser.parse_args()

    training, development = (read_treebank(args.treebanks, args.language, split) for split in ("train", "dev"))
    path = MODELS / f"tagger-{args.language}.npz"
    train(training or development, args.language, path)
    if training and development:
        print(f"accuracy on the development split: {accuracy(Tagger(path), development):.4f}")


if __name__ == "__main__":
    main()
