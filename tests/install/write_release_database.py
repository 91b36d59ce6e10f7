"""Write this release's database for `test_release_databases.py`: python -m tests.install.write_release_database"""

import sqlite3
import subprocess
import sys
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from sitegist.demo import serve_site

if __name__ == "__main__":
    target = Path(__file__).with_name("databases") / f"{version('sitegist')}.db"
    with serve_site() as url, TemporaryDirectory() as folder:

        def sitegist(*arguments, stdin=""):
            command = [sys.executable, "-c", "from sitegist.cli.main import main; main()", *arguments, "--db", "new.db"]
            assert subprocess.run(command, cwd=folder, input=stdin, text=True).returncode in (0, 3)

        rows = f"id,url,category,owner\ntollowmere,{url},Trade/Plants,Åsa\ntypo,http://[oops,Trade,\n"
        for pages in ("4", "100", "100"):  # only crawls with like options are compared
            sitegist("run", "-", "--allow-private", "--delay", "0", "--max-pages", pages, stdin=rows)
        sitegist("schedule", "add", "weekly", url, "--cron", "0 3 * * 1", "--timezone", "Europe/Berlin")
        with closing(sqlite3.connect(Path(folder, "new.db"))) as connection:
            connection.execute("VACUUM INTO ?", [str(target)])  # refuses to replace a file
