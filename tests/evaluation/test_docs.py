import re
import shlex
from pathlib import Path

import sitegist
from tests.documents.samples import PAGE, PROSE, labelled, write, write_lines

DOCS = Path(__file__).parents[2] / "docs"


def test_the_documented_commands_and_python_run(stored):
    write("report.txt", PROSE), write("page.html", PAGE), write("stop.txt", "oak")
    write_lines("labelled.jsonl", labelled()[::5])
    blocks = re.findall(r"```(sh|python)\n(.*?)```", (DOCS / "methods.md").read_text("utf-8"), re.DOTALL)
    assert len(blocks) > 1
    names = {"sitegist": sitegist}
    for language, block in blocks:
        block = block.replace("example.org", "bells")
        if language == "python":
            exec(block, names)
            continue
        for line in block.splitlines():
            command, _, target = line.partition(" > ")
            write(target or "output", stored(*shlex.split(command, comments=True)[1:]).stdout)
