"""Time and peak memory of summarising WARC files, beside warcio + trafilatura + YAKE on the same pages.

python -m benchmarks.archives DATA_FOLDER [--sites NAME...] [--copies 10]
"""

import argparse
import io
import json
import os
import subprocess
import sys
import tarfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NamedTuple
from urllib.parse import quote, urlsplit

import psutil
from warcio.archiveiterator import ArchiveIterator
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from training.serving import SITEGIST


class Cost(NamedTuple):
    pages: int
    wall: float
    cpu: float
    megabytes: float


def saved_pages(archive: Path) -> Iterator[tuple[str, bytes]]:
    with tarfile.open(archive) as tar:
        for member in tar:
            if member.name.endswith(".html") and (file := tar.extractfile(member)):
                yield quote(member.name.removeprefix("./").removesuffix("index.html")), file.read()


def write_warc(path: Path, archives: Sequence[Path], copy: int) -> None:
    with path.open("wb") as file:
        writer = WARCWriter(file)
        for number, archive in enumerate(archives):
            for page, html in saved_pages(archive):
                headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html")], protocol="HTTP/1.1")
                url = f"https://site{number}-{copy}.example/{page}"
                writer.write_record(
                    writer.create_warc_record(url, "response", io.BytesIO(html), len(html), http_headers=headers)
                )


def peer(paths: Sequence[Path]) -> None:
    import trafilatura
    import yake

    texts = defaultdict(list)
    for path in paths:
        with path.open("rb") as file:
            for record in ArchiveIterator(file):
                host = urlsplit(record.rec_headers["WARC-Target-URI"]).hostname
                texts[host].append(trafilatura.extract(record.content_stream().read()) or "")
    for pages in texts.values():
        phrases = yake.KeywordExtractor(top=25).extract_keywords("\n".join(pages))
        print(json.dumps({"pages": len(pages), "phrases": [phrase for phrase, _ in phrases]}))


def measure(command: Sequence[str | Path]) -> Cost:
    """CPU time and memory are those of the command and its helpers together."""
    before, start, peak = os.times(), time.perf_counter(), 0
    with TemporaryFile() as out, psutil.Popen(command, stdout=out, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            try:
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))
            except psutil.NoSuchProcess:
                continue
            time.sleep(0.1)
        wall, after = time.perf_counter() - start, os.times()
        if process.returncode not in (0, 3):
            raise RuntimeError(f"{command[0]} ended with status {process.returncode}")
        out.seek(0)
        pages = sum(json.loads(line)["pages"] for line in out)
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return Cost(pages, wall, cpu, peak / 2**20)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--sites", nargs="+", default=["*"])
    parser.add_argument("--copies", type=int, default=1, help="also time sitegist on this many times the input")
    parser.add_argument("--peer", type=Path, nargs="+", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.peer:
        peer(arguments.peer)
        return
    if not arguments.data:
        parser.error("name the data folder")
    archives = sorted(path for name in arguments.sites for path in (arguments.data / "sites").glob(f"{name}.tar.xz"))
    with TemporaryDirectory() as folder:
        warcs = [Path(folder, f"{copy}.warc.gz") for copy in range(arguments.copies)]
        for copy, path in enumerate(warcs):
            write_warc(path, archives, copy)
        run = [SITEGIST, "run", "--max-pages", "5000", "--format", "jsonl", "--db"]
        commands: dict[str, list[str | Path]] = {
            "warcio + trafilatura + YAKE": [sys.executable, "-m", __spec__.name, "--peer", warcs[0]],
            "sitegist": [*run, Path(folder, "once.db"), warcs[0]],
        }
        if arguments.copies > 1:
            commands[f"sitegist, {arguments.copies} x the input"] = [*run, Path(folder, "many.db"), *warcs]
        print(f"{'':<30}{'pages':>7}{'wall ms/page':>14}{'x peer':>8}{'CPU ms/page':>13}{'x peer':>8}{'peak MB':>9}")
        first = None
        for label, command in commands.items():
            cost = measure(command)
            wall, cpu = 1000 * cost.wall / cost.pages, 1000 * cost.cpu / cost.pages
            first = first or (wall, cpu)
            figures = f"{wall:>14.2f}{first[0] / wall:>8.1f}{cpu:>13.2f}{first[1] / cpu:>8.1f}{cost.megabytes:>9.0f}"
            print(f"{label:<30}{cost.pages:>7,}{figures}", flush=True)


if __name__ == "__main__":
    main()
