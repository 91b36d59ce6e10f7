"""Passwords that a later crawl needs. They stay out of the database, in files that only their owner can read."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from tempfile import NamedTemporaryFile

import click

PROXY = "the proxy"  # its key in a file, which no site can have


class LoginsMissingError(Exception):
    """The file of passwords is not on this machine, or not for this user."""


def path_of(name: str) -> Path:
    folder = os.environ.get("SITEGIST_LOGINS") or Path(click.get_app_dir("sitegist"), "logins")
    return Path(folder, f"{name}.json")


def save(name: str, secrets: Mapping[str, str]) -> None:
    """Save texts that hold passwords, under keys of the caller's choice."""
    path = path_of(name)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with NamedTemporaryFile("w", dir=path.parent, delete=False) as file:  # made with mode 600
        json.dump(secrets, file)
    Path(file.name).replace(path)


def load(name: str, key: str) -> str:
    try:
        return str(json.loads(path_of(name).read_bytes())[key])
    except (OSError, ValueError, KeyError):
        raise LoginsMissingError(
            f"its password is not in {path_of(name)}; copy that file from the machine and user that added it"
        ) from None


def delete(name: str) -> None:
    path_of(name).unlink(missing_ok=True)
