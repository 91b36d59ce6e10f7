"""A crawl's progress on standard error: a bar on a screen, and a line now and then in a log."""

import sys
import threading
from contextlib import ExitStack
from typing import Self

from crawler.run.job import Job
from sitegist.messages import count, say

SECONDS_BETWEEN_LINES = 30
SECONDS_BETWEEN_FRAMES = 0.2


class ProgressBar(ExitStack):
    def __init__(self, job: Job) -> None:
        super().__init__()
        self._job = job
        self._ended = threading.Event()

    def __enter__(self) -> Self:
        return self

    def start(self) -> None:
        counts = self._job.counts
        if counts.resumed:
            say(f"Resuming: {counts.done:,} of {count(counts.sites, 'site')} done.")
        thread = threading.Thread(target=self._draw if sys.stderr.isatty() else self._write_lines, daemon=True)
        thread.start()
        self.callback(thread.join)
        self.callback(self._ended.set)

    def _draw(self) -> None:
        from rich import progress
        from rich.console import Console

        counts = self._job.counts
        is_one_site = counts.sites == 1
        clock = progress.TimeElapsedColumn() if is_one_site else progress.TimeRemainingColumn()
        columns = progress.SpinnerColumn(), progress.BarColumn(), "{task.description}", clock
        with progress.Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
            task = bar.add_task("", total=self._job.options.page_budget + 1 if is_one_site else counts.sites)
            while not self._ended.wait(SECONDS_BETWEEN_FRAMES):
                done = counts.pages if is_one_site else counts.done
                bar.update(task, completed=done, description=self._state(), refresh=True)

    def _write_lines(self) -> None:
        while not self._ended.wait(SECONDS_BETWEEN_LINES):
            say(self._state())

    def _state(self) -> str:
        counts = self._job.counts
        if counts.sites == 1:
            return count(counts.pages, "page")
        failed = f", {counts.done - counts.ok:,} without a summary" if counts.done > counts.ok else ""
        return f"{counts.done:,} of {count(counts.sites, 'site')}{failed}, {count(counts.pages, 'page')}"
