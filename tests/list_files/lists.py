"""Writing lists, running them, and reading back which rows each has."""

from collections import defaultdict
from itertools import dropwhile

from storage import Store
from storage.schema.tables import sites
from storage.schema.views import detach_views


def write(path, text, encoding="utf-8"):
    """`@ash` stands for the address of a site that fails at once, for tests that need no summary."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.replace("@", "http://missing.test/").encode(encoding))
    return path


def run(sitegist, *arguments):
    finished = sitegist.run("run", *arguments, "--allow-private", "--delay", "0")
    assert "Error" not in finished.err
    return finished


def ids_by_list(sitegist, *filters):
    found = defaultdict(list)
    for row in sitegist.json("export", *filters):
        found[row["list"]].append(row["id"].removeprefix("http://missing.test/"))
    return {name: " ".join(sorted(ids)) for name, ids in found.items()}


def forget_paths(db):
    """Put the database as it was before it had a table of lists."""
    with Store.open(db) as store, store.database.write() as connection:
        detach_views(connection)
        connection.exec_driver_sql("DROP TABLE lists")
        connection.exec_driver_sql("DROP TABLE outcomes")
        connection.exec_driver_sql("ALTER TABLE schedules DROP COLUMN reported_at")
        for column in dropwhile("topics".__ne__, sites.c.keys()):  # those of later migrations
            connection.exec_driver_sql(f"ALTER TABLE sites DROP COLUMN {column}")
        connection.exec_driver_sql("UPDATE entries SET file = NULL WHERE list = 'crawl.warc'")
        connection.exec_driver_sql("UPDATE sitegist_version SET version_num = '0002'")
