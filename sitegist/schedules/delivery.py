"""Where the digest of a scheduled run goes: to standard output, a folder and a command.

These are options of `schedule run`. They are never stored, or anyone who may write to the database could run a command.
"""

import os
import shlex
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from io import StringIO
from pathlib import Path
from typing import NamedTuple, TextIO
from urllib.parse import quote

from msgspec import Struct

from sitegist.atomic import atomic_write
from sitegist.messages import plain
from sitegist.queries.digest import Event, events_since
from sitegist.report import ReportError, write_report
from sitegist.schedules.timetable import ScheduleError
from storage import Store
from storage.rows import EVERYTHING
from storage.schedules import Schedules
from storage.schema.types import now, text_digest

REPORT_FOLDER = "report"
LONGEST_FILE_NAME = 100
_SHELL_OPERATORS = {"|", "||", "&", "&&", ";", "<", ">", ">>", "2>", "2>&1"}

DigestWriter = Callable[[Sequence[Event], datetime, str, TextIO], None]  # takes the period's start and the format


class Destinations(Struct, frozen=True):
    folder: str = ""
    command: list[str] = []
    timeout: float = 60  # of the command, in seconds
    format: str = "table"
    skip_empty: bool = False


class EndedRun(NamedTuple):
    schedule: str
    heading: str  # its outcome in words
    crawl: int | None  # the run that listed its sites; None if it failed before that
    since: datetime  # where its digest starts


def split_command(typed: str) -> list[str]:
    """The words of a command, with quotes as in a shell. Raises `ScheduleError` if it could not be run."""
    try:
        words = shlex.split(typed.replace("\\", "\\\\") if sys.platform == "win32" else typed)
    except ValueError as error:
        raise ScheduleError(f"The command of --pipe cannot be read: {str(error).lower()}.") from None
    if operator := next((word for word in typed.split() if word in _SHELL_OPERATORS and word in words), None):
        raise ScheduleError(f"--pipe uses no shell, so {operator} would do nothing. Put such a command in a script.")
    if not words:
        raise ScheduleError("--pipe needs a command.")
    if not (program := shutil.which(Path(words[0]).expanduser() if words[0].startswith("~/") else words[0])):
        raise ScheduleError(f"--pipe names the program {words[0]}, which was not found or cannot be run.")
    return [os.fspath(program), *words[1:]]


def deliver(store: Store, run: EndedRun, to: Destinations, write_digest: DigestWriter) -> list[str]:
    """Send out the run's digest, and return what went wrong. Unless it arrived, its events are in the next one too."""
    until = now()
    events = [] if run.crawl is None else events_since(store, run.since, EVERYTHING, run=run.crawl)
    out = StringIO(newline="")
    write_digest(events, run.since, to.format, out)
    heading = plain(run.heading) + "\n" if to.format == "table" else ""
    body = out.getvalue().encode(errors="replace")
    digest, troubles = heading.encode(errors="replace") + body, list[str]()

    def attempt(what: str, step: Callable[[], object]) -> None:
        try:
            step()
        except (OSError, ReportError, subprocess.SubprocessError) as error:
            troubles.append(f"{what}: {error}")

    if to.folder:
        name = _file_name(run.schedule)
        files = [f"{name}-latest", f"{name}-{until:%Y%m%d-%H%M%S}"] if events else [f"{name}-latest"]
        attempt("the digest was not written", lambda: _save(digest, Path(to.folder), files, to.format))
    if events or run.crawl is None or not to.skip_empty:
        with suppress(OSError):  # the scheduler, and whatever read its output, may have gone
            sys.stdout.buffer.write(body if _prints_to_the_log() else digest)
            sys.stdout.flush()
        if to.command:
            attempt("the digest was not piped", lambda: _pipe(digest, to.command, to.timeout))
    if run.crawl is not None and not troubles:
        Schedules(store.database).set_reported(run.schedule, until)
    if to.folder and run.crawl is not None:
        attempt("the report was not written", lambda: write_report(store, Path(to.folder, REPORT_FOLDER)))
    return troubles


def _prints_to_the_log() -> bool:
    """Whether output goes where messages do, as on a terminal, so that the log has just given a digest's heading."""
    output, log = (os.fstat(stream.fileno()) for stream in (sys.stdout, sys.stderr))
    return bool(output.st_ino) and os.path.samestat(output, log)  # Windows gives every pipe the number 0


def _file_name(schedule: str) -> str:
    """A schedule's name may hold any character, and must not lead out of the folder."""
    name = "".join(letter if letter.isalnum() else quote(letter, safe="").replace(".", "%2E") for letter in schedule)
    return name if len(name.encode()) <= LONGEST_FILE_NAME else f"{name[:20]}-{text_digest(schedule).hex()}"


def _save(digest: bytes, folder: Path, names: Sequence[str], format: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        with atomic_write(folder / f"{name}.{'txt' if format == 'table' else format}") as draft:
            draft.write_bytes(digest)


def _pipe(digest: bytes, command: list[str], timeout: float) -> None:
    """Errors name only the program, as its arguments may hold a password."""
    program = Path(command[0]).name
    with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as process:
        try:
            process.communicate(digest, timeout)
        except subprocess.TimeoutExpired:
            raise subprocess.SubprocessError(f"{program} was stopped after {timeout:g} seconds") from None
        finally:
            if process.poll() is None:
                _kill_with_children(process)
    if process.returncode:
        raise subprocess.SubprocessError(f"{program} ended with status {process.returncode}")


def _kill_with_children(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        process.kill()
    else:
        os.killpg(process.pid, signal.SIGKILL)
