import json

import pytest
from click.testing import CliRunner

from sitegist.cli.main import main


class Commands:
    """The command line, in an empty folder."""

    def __call__(self, *arguments, status=0, stdin=None):
        result = CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    def json(self, *arguments, **more):
        return json.loads(self(*arguments, "--format", "json", **more).stdout)


@pytest.fixture
def cli(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SITEGIST_DB", raising=False)
    return Commands()
