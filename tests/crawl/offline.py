"""Runs `sitegist`, `scrapy` or a line of `python` with the stub resolver, which its helper processes get too."""

import os
import runpy
import sys
from importlib.metadata import entry_points
from pathlib import Path

if __name__ == "__main__":
    folder = str(Path(__file__).with_name("stub_resolver"))
    runpy.run_path(f"{folder}/sitecustomize.py")
    sys.path.insert(0, folder)
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [folder, os.environ.get("PYTHONPATH")]))
    del sys.argv[0]
    if sys.argv[0] == "python":
        exec(sys.argv[1])
    else:
        sys.exit(entry_points(group="console_scripts")[sys.argv[0]].load()())
