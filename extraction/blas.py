"""Keeping NumPy's matrix products to one thread.

The matrices here are too small to gain from more, and between two products the idle threads spin on the other cores.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")

_lock, _limit, _blocks = threading.Lock(), ExitStack(), 0


def default_to_one_thread() -> None:
    """For a process of our own, before it imports NumPy. A number that the user has set is kept."""
    if ONE_THREAD.keys().isdisjoint(os.environ):
        os.environ.update(ONE_THREAD)


@contextmanager
def one_thread() -> Iterator[None]:
    """For a call from the user's program. The limit holds for the whole process, until the last such block ends."""
    global _blocks
    with _lock:
        if not _blocks:
            _limit.enter_context(_libraries().limit(limits=1))
        _blocks += 1
    try:
        yield
    finally:
        with _lock:
            _blocks -= 1
            if not _blocks:
                _limit.close()


@cache
def _libraries() -> Any:
    import numpy  # noqa: F401  # only libraries that are loaded are found
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
