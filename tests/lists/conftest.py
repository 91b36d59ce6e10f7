from dataclasses import dataclass

import pytest

from crawler.lists import Selection, read_list


@dataclass
class Reading:
    entries: list
    bad: list

    @property
    def urls(self):
        return [entry.url for entry in self.entries]

    @property
    def bad_lines(self):
        return [bad.line for bad in self.bad]


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Save text or bytes as a list, and read it back."""
    folder = tmp_path_factory.mktemp("lists")

    def read(content, name="sites.csv", id_column="", category_column="", **selection):
        path = folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        bad = []
        return Reading(list(read_list(path, Selection(**selection), bad.append, id_column, category_column)), bad)

    return read
