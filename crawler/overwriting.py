"""Refusing an output file that is one of the inputs."""

from collections.abc import Iterable
from pathlib import Path

from crawler.outcomes import WRONG_CALL
from storage.lists.files import is_same_file
from userfiles import with_home


class OutputError(ValueError):
    """Writing the file would destroy an input."""

    exit_status = WRONG_CALL

    def __init__(self, output: str | Path, what: str) -> None:
        super().__init__(f"{output} is {what}; write to another file.")


def refuse_inputs(output: str | Path, inputs: Iterable[str | Path], what: str = "an input of this command") -> None:
    if any(is_same_file(output, with_home(path)) for path in inputs):
        raise OutputError(output, what)
