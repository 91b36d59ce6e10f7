"""A throwaway PostgreSQL server on loopback, for benchmarks and tests."""

import os
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

LOGIN = "keeper:hunter2secret"


def server_programs() -> Path | None:
    on_path = [Path(found).resolve() for found in [shutil.which("initdb")] if found]
    return next((path.parent for path in [*on_path, *Path("/usr/lib/postgresql").glob("*/bin/initdb")]), None)


class Server:
    def __init__(self, folder: Path, *, fsync: bool) -> None:
        if (programs := server_programs()) is None:
            raise RuntimeError("no PostgreSQL server programs (initdb) on PATH or under /usr/lib/postgresql")
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.url = f"postgresql://{LOGIN}@127.0.0.1:{port}"  # without a database name
        self.folder, self._programs = folder, programs
        self._settings = f"-p {port} -c listen_addresses=127.0.0.1 -c unix_socket_directories='' -c fsync={fsync}"
        self._user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None  # it refuses to be root
        name, password = LOGIN.split(":")
        (folder / "password").write_text(password)
        if self._user:
            for path in (folder, folder / "password"):
                shutil.chown(path, self._user)
        login = "-U", name, "--pwfile=password", "--auth=scram-sha-256"
        self._run("initdb", *login, "-E", "UTF8", "--no-locale", "--no-sync")

    def start(self) -> None:
        self._run("pg_ctl", "-o", self._settings, "-l", "log", "--wait", "start")

    def stop(self) -> None:
        """As in a crash."""
        if (self.folder / "data/postmaster.pid").exists():
            self._run("pg_ctl", "-m", "immediate", "stop")

    def _run(self, program: str, *arguments: str) -> None:
        command = [str(self._programs / program), "-D", "data", *arguments]
        subprocess.run(command, cwd=self.folder, user=self._user, check=True, stdout=subprocess.DEVNULL)


@contextmanager
def running_server(*, fsync: bool = False) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(folder), fsync=fsync)
        server.start()
        try:
            yield server
        finally:
            server.stop()
