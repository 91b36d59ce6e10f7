"""Printing and timing."""

import time
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from benchmarks.measuring import children_cpu

Result = TypeVar("Result")


def print_table(title: str, header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n{title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def timed(work: Callable[..., Result], *arguments: object) -> tuple[Result, float]:
    """The result, and the seconds of processor time that it took, with that of any processes that it ran."""
    start = time.process_time() + children_cpu()
    return work(*arguments), time.process_time() + children_cpu() - start


def run_yake(texts: Sequence[str]) -> None:
    from yake import KeywordExtractor

    extractor = KeywordExtractor(n=3, top=30)
    for text in texts:
        extractor.extract_keywords(text)
