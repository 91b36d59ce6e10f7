"""Follow the guide on a copy of its example. `python -m tests.install.guide` renews the output that it shows."""

import os
import re
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from tempfile import TemporaryDirectory

DOCS = Path(__file__).parents[2] / "docs"
GUIDE = DOCS / "guide.md"
SHOWN_HOST, SHOWN_FOLDER, WIDTH = "127.0.0.1:8000", "/tmp/town", 118
STEP = re.compile(r"^\$ (.*)\n((?:(?!\$ |```).*\n)*)", re.MULTILINE)  # a command, and the output below it


def environment():
    """That of a user who has activated this Python, and has named no database."""
    variables = {name: value for name, value in os.environ.items() if name != "SITEGIST_DB"}
    return variables | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@contextmanager
def town(folder):
    """Copies the example to `folder` and serves it. Gives a function from a command to its exit status and output."""
    shutil.copytree(DOCS / "town", folder)
    for path in folder.rglob("*.html"):
        os.utime(path, (0, 0))  # so that the server tells the guide's edit from the original
    with ThreadingTCPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder / "www")) as server:
        host = f"127.0.0.1:{server.server_address[1]}"
        for path in (folder / "town.csv", folder / "example.py"):
            path.write_text(path.read_text("utf-8").replace(SHOWN_HOST, host), "utf-8")

        def run(command):
            line = f"({command.replace(SHOWN_HOST, host)}) 2>&1"
            done = subprocess.run(
                line, shell=True, cwd=folder, env=environment(), capture_output=True, encoding="utf-8"
            )
            return done.returncode, done.stdout.replace(host, SHOWN_HOST).replace(str(folder), SHOWN_FOLDER)

        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield run
        finally:
            server.shutdown()


def as_shown(output, shown):
    """Long lines are cut. If the guide's output ends in "…", so does this one, after as many lines."""
    lines = [line if len(line) <= WIDTH else line[: WIDTH - 1] + "…" for line in output.rstrip().splitlines()]
    if shown.splitlines()[-1:] == ["…"]:
        lines[shown.count("\n") - 1 :] = ["…"]
    return "".join(f"{line}\n" for line in lines)


if __name__ == "__main__":
    with TemporaryDirectory() as parent, town(Path(parent, "town")) as run:
        text = STEP.sub(lambda step: f"$ {step[1]}\n{as_shown(run(step[1])[1], step[2])}", GUIDE.read_text("utf-8"))
    GUIDE.write_text(text, "utf-8")
