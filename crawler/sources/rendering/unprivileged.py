"""Chromium for a crawl that runs as root, where it has no sandbox: a script starts it as `nobody` instead.

Run as a program, this module is that script's work. Playwright has no option for the user.
"""

import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

USER = "nobody"
_TRIAL_SECONDS = 60
_SANDBOX_REFUSED = re.compile(rb"sandbox|namespace", re.IGNORECASE)
_WAITS_FOR_PLAYWRIGHT = ("--remote-debugging-pipe", "--no-startup-window")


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
    # Many containers forbid the namespaces that the sandbox is made of.
    trial = [*(each for each in command if each not in _WAITS_FOR_PLAYWRIGHT), "--dump-dom", "about:blank"]
    tried = subprocess.run(trial, env=environment, capture_output=True, timeout=_TRIAL_SECONDS, check=False)
    if tried.returncode and _SANDBOX_REFUSED.search(tried.stderr):
        command.append("--no-sandbox")
    os.execve(browser, command, environment)


if __name__ == "__main__":
    _start(*sys.argv[1:])
