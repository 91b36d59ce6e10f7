"""Cut Japanese and Chinese into words, with the libraries of the `cjk` extra."""

from collections.abc import Callable, Iterable

Segmenter = Callable[[str], Iterable[str]]


def janome() -> Segmenter:
    from janome.tokenizer import Tokenizer

    segment: Segmenter = Tokenizer(wakati=True).tokenize
    return segment


def rjieba() -> Segmenter:
    from rjieba import cut

    segment: Segmenter = cut
    return segment


SEGMENTERS = {"janome": janome, "rjieba": rjieba}
