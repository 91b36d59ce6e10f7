"""Chromium for a crawl that runs as root, where it has no sandbox: a script starts it as `nobody` instead.

That script runs this module. Playwright has no option for the user.
"""

import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

USER = "nobody"


@contextmanager
def without_root(browser: str) -> Iterator[str]:
    """Yield the program to start in place of the browser."""
    if sys.platform == "win32" or os.geteuid() != 0:
        yield browser
        return
    # Root's own folder for temporary files may be closed to others.
    with TemporaryDirectory(prefix="sitegist-", dir="/tmp", ignore_cleanup_errors=True) as folder:
        Path(folder).chmod(0o711)
        script, command = Path(folder, "start"), [sys.executable, "-I", __file__, f"{folder}/home", browser]
        script.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n', encoding="utf-8")
        script.chmod(0o700)
        yield str(script)


def _give_up_root(home: str) -> None:
    if sys.platform != "win32":
        import pwd

        user = pwd.getpwnam(USER)
        Path(home).mkdir(mode=0o700)
        os.chown(home, user.pw_uid, user.pw_gid)
        os.chdir(home)
        os.setgroups([])
        os.setgid(user.pw_gid)
        os.setuid(user.pw_uid)


def _start(home: str, browser: str, *arguments: str) -> None:
    _give_up_root(home)
    environment = {"PATH": os.environ.get("PATH", os.defpath), "HOME": home, "TMPDIR": home}
    command = [browser, *(each for each in arguments if not each.startswith("--user-data-dir="))]
    command.append(f"--user-data-dir={home}/profile")
    os.execve(browser, command, environment)


if __name__ == "__main__":
    _start(*sys.argv[1:])
