"""Cut Japanese and Chinese into words, with the libraries of the `cjk` extra."""

from collections.abc import Callable, Iterable

Segmenter = Callable[[str], Iterable[str]]


def janome() -> Segmenter:
    from janome.tokenizer import Tokenizer

    tokenizer = Tokenizer(wakati=True)
    return lambda text: map(str, tokenizer.tokenize(text))


def rjieba() -> Segmenter:
    from rjieba import cut

    segment: Segmenter = cut
    return segment


SEGMENTERS = {"janome": janome, "rjieba": rjieba}
