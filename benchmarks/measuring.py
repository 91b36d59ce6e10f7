"""What a command costs, over all of its processes. Linux only."""

import os
import subprocess
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from tempfile import TemporaryFile
from typing import NamedTuple

import psutil

SAMPLING_SECONDS = 0.2
_SOME_SITES_FAILED = 3


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_megabytes: float  # of the resident sizes' sum
    output: str


def measure(command: Sequence[object], environment: Mapping[str, str] | None = None) -> Cost:
    """Run a command to its end. Raises `RuntimeError` if it fails."""
    with TemporaryFile("w+") as output, TemporaryFile("w+") as errors, ThreadPoolExecutor(1) as waiter:
        before, started, peak = _children_cpu(), time.perf_counter(), 0
        env = os.environ | dict(environment or {})
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=errors, env=env)
        ended = waiter.submit(lambda: (process.wait(), time.perf_counter()))
        while not wait([ended], SAMPLING_SECONDS).done:
            with suppress(psutil.Error):
                parent = psutil.Process(process.pid)
                peak = max(peak, sum(member.memory_info().rss for member in (parent, *parent.children(True))))
        status, finished = ended.result()
        output.seek(0)
        errors.seek(0)
        if status not in (0, _SOME_SITES_FAILED):
            raise RuntimeError(f"{process.args!r} failed:\n{errors.read()}")
        return Cost(finished - started, _children_cpu() - before, peak / 2**20, output.read())


def _children_cpu() -> float:
    """This counts the children that have been waited for, and those that they waited for."""
    times = os.times()
    return times.children_user + times.children_system
