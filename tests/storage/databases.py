"""Fixtures that give a test a new database of each kind."""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path
from uuid import uuid4

import pytest

from storage import Store

LOGIN = "keeper:hunter2secret"


def _server_programs():
    on_path = [Path(found).resolve() for found in [shutil.which("initdb")] if found]
    return next((path.parent for path in [*on_path, *Path("/usr/lib/postgresql").glob("*/bin/initdb")]), None)


@pytest.fixture(scope="session")
def postgres_server():
    """A throwaway server on loopback; its URL, without a database name."""
    pytest.importorskip("psycopg", reason="PostgreSQL tests need the postgres extra")
    if (programs := _server_programs()) is None:
        pytest.skip("no PostgreSQL server programs (initdb) on PATH or under /usr/lib/postgresql")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None  # the server refuses to be root
    name, password = LOGIN.split(":")
    with tempfile.TemporaryDirectory() as folder:

        def run(program, *arguments):
            command = [programs / program, "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        Path(folder, "password").write_text(password)
        if user:
            for path in (folder, Path(folder, "password")):
                shutil.chown(path, user)
        run("initdb", "-U", name, "--pwfile=password", "--auth=scram-sha-256", "-E", "UTF8", "--no-locale", "--no-sync")
        settings = f"-p {port} -c listen_addresses=127.0.0.1 -c unix_socket_directories='' -c fsync=off"
        run("pg_ctl", "-o", settings, "-l", "log", "--wait", "start")
        try:
            yield f"postgresql://{LOGIN}@127.0.0.1:{port}"
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


@pytest.fixture
def postgres_db(postgres_server):
    import psycopg

    name = f"test_{uuid4().hex}"
    with psycopg.connect(f"{postgres_server}/postgres", autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        yield f"{postgres_server}/{name}"
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def sqlite_db(tmp_path):
    return str(tmp_path / "sites.db")


@pytest.fixture(params=["sqlite", "postgres"])
def db(request):
    return request.getfixturevalue(f"{request.param}_db")


@pytest.fixture
def store(db):
    with Store.open(db) as opened:
        yield opened
