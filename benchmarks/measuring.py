"""What a command costs, over all of its processes. Linux only."""

import os
import subprocess
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from statistics import median
from tempfile import TemporaryFile
from typing import NamedTuple

import psutil

SAMPLING_SECONDS = 0.2
_SOME_SITES_FAILED = 3


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_megabytes: float  # of the resident sizes' sum
    usual_cores: float  # the median number that it kept busy
    output: str


class CommandFailed(RuntimeError):
    """It has what the command had cost by then."""

    def __init__(self, message: str, cost: Cost) -> None:
        super().__init__(message)
        self.cost = cost


def measure(command: Sequence[object], environment: Mapping[str, str] | None = None) -> Cost:
    """Run a command to its end. Raises `CommandFailed` if it fails."""
    with TemporaryFile("w+") as output, TemporaryFile("w+") as errors, ThreadPoolExecutor(1) as waiter:
        before, started, peak, busy = children_cpu(), time.perf_counter(), 0, list[float]()
        family: dict[int, psutil.Process] = {}  # each remembers its last reading
        env = os.environ | dict(environment or {})
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=errors, env=env)
        ended = waiter.submit(lambda: (process.wait(), time.perf_counter()))
        while not wait([ended], SAMPLING_SECONDS).done:
            with suppress(psutil.Error):
                parent = psutil.Process(process.pid)
                family = {each.pid: family.get(each.pid, each) for each in (parent, *parent.children(recursive=True))}
                peak = max(peak, sum(member.memory_info().rss for member in family.values()))
                busy.append(sum(member.cpu_percent() for member in family.values()) / 100)
        status, finished = ended.result()
        output.seek(0)
        errors.seek(0)
        cost = Cost(finished - started, children_cpu() - before, peak / 2**20, median(busy or [0]), output.read())
        if status not in (0, _SOME_SITES_FAILED):
            raise CommandFailed(f"{process.args!r} failed:\n{errors.read()}", cost)
        return cost


def children_cpu() -> float:
    """This counts the children that have been waited for, and those that they waited for."""
    times = os.times()
    return times.children_user + times.children_system
