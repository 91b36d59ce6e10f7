"""Fuzz for longer than the suite does: `python -m tests.fuzz --seed 7 --count 20000 [PARSER...]`."""

import sys
import tempfile
from pathlib import Path

import click

from tests.fuzz.harness import SECONDS, fuzz
from tests.fuzz.parsers import PARSERS


@click.command(context_settings={"show_default": True})
@click.argument("names", metavar="[PARSER]...", nargs=-1, type=click.Choice(list(PARSERS)))
@click.option("--seed", default=0)
@click.option("--count", default=2000, help="Cases for each parser.")
@click.option("--seconds", default=SECONDS, help="CPU time for one case.")
def main(names, seed, count, seconds):
    """Fuzz these parsers, or all. Each input that fails is kept in a file."""
    folder = Path(tempfile.mkdtemp(prefix="sitegist-fuzz-"))
    failed = False
    for name in names or PARSERS:
        findings = 0
        for finding in fuzz(PARSERS[name], folder, seed, count, seconds):
            kept = folder / f"{name}-{seed}-{finding.number}"
            kept.write_bytes(finding.data)
            click.echo(f"{kept} ({len(finding.data):,} bytes): {finding.fault[-1000:]}")
            findings, failed = findings + 1, True
        click.echo(f"{name}: {count:,} cases, {findings:,} failed")
    sys.exit(failed)


if __name__ == "__main__":
    main()
