"""Fixtures that give a test a new database of each kind."""

from contextlib import contextmanager, nullcontext
from uuid import uuid4

import pytest

from benchmarks.postgres import running_server, server_programs
from storage import Store


def skip_without_postgres():
    pytest.importorskip("psycopg", reason="PostgreSQL tests need the postgres extra")
    if server_programs() is None:
        pytest.skip("no PostgreSQL server programs (initdb) on PATH or under /usr/lib/postgresql")


@pytest.fixture(scope="session")
def postgres_server():
    """A throwaway server on loopback; its URL, without a database name."""
    skip_without_postgres()
    with running_server() as server:
        yield server.url


@pytest.fixture
def postgres_db(postgres_server):
    with _postgres_db(postgres_server) as db:
        yield db


def new_database(request, folder):
    """For a fixture of wider scope, whose parameter is `sqlite` or `postgres`."""
    if request.param == "sqlite":
        return nullcontext(str(folder / "sites.db"))
    return _postgres_db(request.getfixturevalue("postgres_server"))


@contextmanager
def _postgres_db(postgres_server):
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
