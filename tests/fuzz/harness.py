"""Running a parser in a child process, under a cap on memory and CPU time."""

import resource
import signal
import traceback
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import psutil

from crawler.workers.process import Helper, HelperLost
from tests.fuzz.cases import make_case

MEMORY = 300 * 2**20  # bytes that one case may add
SECONDS = 5.0  # of CPU time for one case
_BLOCKED_SECONDS = 300  # by the clock, for a case that waits without using the CPU


@dataclass(frozen=True)
class Parser:
    """`read` takes a file. It may return anything, or raise one of `refusals`, the errors meant for users."""

    read: Callable[[Path], object]
    samples: list[bytes]
    refusals: tuple[type[Exception], ...] = ()


@dataclass(frozen=True)
class Finding:
    number: int
    data: bytes
    fault: str


def fuzz(parser, folder, seed, count, seconds=SECONDS):
    """Yield a finding for each case that ends in neither a result nor a refusal."""
    file, child = folder / "case", None
    try:
        for number in range(count):
            child = child or _warm_child(parser, file)
            file.write_bytes(data := make_case(parser.samples, f"{seed} {number}"))
            try:
                fault = child.call(_try, parser.read, parser.refusals, file, seconds, seconds=_BLOCKED_SECONDS)
            except HelperLost:
                child, fault = None, f"the process crashed, or was killed after {seconds:g} s of CPU time"
            if fault:
                yield Finding(number, data, fault)
    finally:
        if child:
            child.stop()


def _warm_child(parser, file):
    """The samples must be read without error. That also loads modules and models before any cap is set."""
    child = Helper()
    for sample in parser.samples:
        file.write_bytes(sample)
        child.call(_read, parser.read, file)
    return child


def _read(read, file):
    warnings.simplefilter("ignore", UserWarning)
    read(file)  # the result stays in the child


def _try(read, refusals, file, seconds):
    """In the child: what went wrong, or nothing."""
    _, hard_limit = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + MEMORY, hard_limit))
    signal.setitimer(signal.ITIMER_PROF, seconds)  # its signal has no handler, so it kills even inside C code
    try:
        read(file)
    except refusals:
        pass
    except BaseException:  # a panic in a Rust library is not an Exception
        return traceback.format_exc(limit=-3)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return ""
