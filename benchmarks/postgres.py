"""A throwaway PostgreSQL server on loopback, and PgBouncer in front of it, for benchmarks and tests."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

LOGIN = "keeper:hunter2secret"
_USER = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None  # neither program will run as root


def server_programs() -> Path | None:
    on_path = [Path(found).resolve() for found in [shutil.which("initdb")] if found]
    return next((path.parent for path in [*on_path, *Path("/usr/lib/postgresql").glob("*/bin/initdb")]), None)


def pgbouncer_program() -> str | None:
    return shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


class Server:
    def __init__(self, folder: Path, *, fsync: bool) -> None:
        if (programs := server_programs()) is None:
            raise RuntimeError("no PostgreSQL server programs (initdb) on PATH or under /usr/lib/postgresql")
        port = _free_port()
        self.url = f"postgresql://{LOGIN}@127.0.0.1:{port}"  # without a database name
        self.folder, self._programs = folder, programs
        self._settings = f"-p {port} -c listen_addresses=127.0.0.1 -c unix_socket_directories='' -c fsync={fsync}"
        name, password = LOGIN.split(":")
        (folder / "password").write_text(password)
        if _USER:
            for path in (folder, folder / "password"):
                shutil.chown(path, _USER)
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
        subprocess.run(command, cwd=self.folder, user=_USER, check=True, stdout=subprocess.DEVNULL)


@contextmanager
def running_server(*, fsync: bool = False) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(folder), fsync=fsync)
        server.start()
        try:
            yield server
        finally:
            server.stop()


@contextmanager
def running_pgbouncer(url: str, **settings: object) -> Iterator[str]:
    """Gives the URL that leads to the same database through PgBouncer, which is in transaction mode by default."""
    if (program := pgbouncer_program()) is None:
        raise RuntimeError("no pgbouncer on PATH or in /usr/sbin")
    server, port = urlsplit(url), _free_port()
    settings = {
        "listen_addr": "127.0.0.1",
        "listen_port": port,
        "unix_socket_dir": "",
        "auth_type": "scram-sha-256",
        "auth_file": "users",
        "pool_mode": "transaction",
    } | settings
    lines = ["[databases]", f"* = host=127.0.0.1 port={server.port}", "[pgbouncer]"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "ini").write_text("\n".join([*lines, *(f"{name} = {value}" for name, value in settings.items())]))
        Path(folder, "users").write_text(f'"{server.username}" "{server.password}"\n')
        if _USER:
            for path in (Path(folder), *Path(folder).iterdir()):
                shutil.chown(path, _USER)
        with subprocess.Popen([program, "--quiet", "ini"], cwd=folder, user=_USER) as process:
            try:
                while not _is_listening(port):
                    if process.poll() is not None:
                        raise RuntimeError("pgbouncer did not start")
                    time.sleep(0.02)
                yield url.replace(f":{server.port}", f":{port}")
            finally:
                process.kill()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
