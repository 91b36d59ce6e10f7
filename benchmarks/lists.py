"""Time and peak memory of reading long site lists, beside Python's own `csv` reader.

python -m benchmarks.lists [--rows 1000000]
"""

import argparse
import csv
import gzip
import multiprocessing
import resource
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

from crawler.lists import Selection, read_list


def table(rows: int) -> Iterator[str]:
    yield "id,name,url,category\n"
    yield from (f'{n},"Firm {n}, Ltd",https://site{n}.example.org/,Trade/Kind_{n % 500}\n' for n in range(rows))


def dmoz(rows: int) -> Iterator[str]:
    yield "<RDF>\n"
    for n in range(rows):
        yield f'<ExternalPage about="http://site{n}.example.org/">\n<d:Title>Firm {n} &amp; Co</d:Title>\n'
        yield f"<topic>Top/Trade/Kind_{n % 500}</topic>\n</ExternalPage>\n"
    yield "</RDF>\n"


def write_lists(folder: Path, rows: int) -> None:
    files = {
        "table.csv": table(rows),
        "content.rdf.u8.gz": dmoz(rows),
        "rdf-Top-c.tsv": (f"http://site{n}.example.org/\tFirm {n}\tA firm.\t{n // 4}\n" for n in range(rows)),
        "rdf-Top-s.tsv": (f"{n}\tTrade/Kind_{n}\t4\t\t\t\n" for n in range(rows // 4 + 1)),
    }
    for name, lines in files.items():
        with gzip.open(folder / name, "wt", 1) if name.endswith(".gz") else (folder / name).open("w") as file:
            file.writelines(lines)


def measure(path: Path, selection: Selection | None) -> tuple[int, float, float]:
    """Rows, CPU seconds and peak megabytes. With no selection, the peer: `csv` and `urlsplit`, checking nothing."""
    start = time.process_time()
    if selection:
        count = sum(1 for _ in read_list(path, selection))
    else:
        with path.open() as file:
            count = sum(1 for row in csv.DictReader(file) if urlsplit(row["url"]).hostname)
    return count, time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    most = parser.parse_args().rows
    print(f"{'list':<22}{'rows':>10}{'read':>10}{'CPU s':>8}{'x peer':>8}{'peak MB':>9}")
    for rows in (most // 10, most):
        cases = {
            "peer: csv + urlsplit": ("table.csv", None),
            "CSV": ("table.csv", Selection()),
            "CSV, half sampled": ("table.csv", Selection(sample=rows // 2)),
            "DMOZ, gzipped": ("content.rdf.u8.gz", Selection()),
            "Curlie + categories": ("rdf-Top-c.tsv", Selection()),
        }
        with tempfile.TemporaryDirectory() as folder:
            write_lists(Path(folder), rows)
            peer = 0.0
            for label, (name, selection) in cases.items():
                with multiprocessing.get_context("spawn").Pool(1) as fresh:
                    count, seconds, peak = fresh.apply(measure, (Path(folder, name), selection))
                peer = peer or seconds
                print(
                    f"{label:<22}{rows:>10,}{count:>10,}{seconds:>8.1f}{seconds / peer:>8.1f}{peak:>9.0f}", flush=True
                )


if __name__ == "__main__":
    main()
