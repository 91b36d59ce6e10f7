import pytest
from click.testing import CliRunner

from sitegist.cli.main import main
from storage import Store
from tests.report.browsers import chromium, firefox, tab, visit  # noqa: F401


@pytest.fixture
def store(tmp_path):
    with Store.open(tmp_path / "sites.db") as store:
        yield store


@pytest.fixture
def report(store, tmp_path):
    """Run `sitegist report` into `tmp_path/out`."""
    arguments = ["report", str(tmp_path / "out"), "--db", str(tmp_path / "sites.db")]
    return lambda *more: CliRunner().invoke(main, [*arguments, *more], catch_exceptions=False)
