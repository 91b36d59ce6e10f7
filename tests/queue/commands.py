"""The real command on a test's database: in this process where that will do, else in one of its own."""

import asyncio
import json
import time
from contextlib import chdir

import pytest
from click.testing import CliRunner
from sqlalchemy import text

from sitegist.cli.main import main
from storage import Store
from tests.crawl.running import Finished, start


class Sitegist:
    def __init__(self, folder, db):
        self.folder, self.db = folder, db
        self.env = {"SITEGIST_DB": db, "SITEGIST_LOGINS": str(folder / "logins")}
        self.processes = []

    def call(self, *arguments, status=0, stdin=None):
        with chdir(self.folder):
            result = CliRunner().invoke(main, list(map(str, arguments)), stdin, self.env, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    def json(self, *arguments):
        return json.loads(self.call(*arguments, "--format", "json").stdout)

    def start(self, *arguments, folder=None):
        self.processes.append(process := start("sitegist", *arguments, folder=folder or self.folder, env=self.env))
        return process

    def finish(self, process):
        return Finished(process, self.folder)

    def run(self, *arguments, **options):
        return self.finish(self.start(*arguments, **options))

    def sql(self, statement):
        with Store.open(self.db) as store, store.database.write() as connection:
            result = connection.execute(text(statement))
            return [tuple(row) for row in result] if result.returns_rows else None

    def close(self):
        for process in self.processes:
            if process.poll() is None:
                process.terminate()
                self.finish(process)


@pytest.fixture
def sitegist(tmp_path, db):
    commands = Sitegist(tmp_path, db)
    yield commands
    commands.close()


class Gate:
    """A route that keeps its requests waiting until it is opened."""

    def __init__(self, answer):
        self.answer, self.requests, self.is_open = answer, 0, False

    async def __call__(self, request):
        self.requests += 1
        while not self.is_open:
            await asyncio.sleep(0.02)
        return self.answer


def eventually(condition, seconds=90):
    """As `wait_until`, for conditions that cost something to check."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.1)
