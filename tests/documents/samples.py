"""Texts about an invented bell foundry."""

import json
from pathlib import Path

PROSE = (
    "The foundry casts church bells in a loam mould and tunes them on a lathe that stands in the old casting hall. "
    "Most of the church bells travel by road to the Ombrey Valley, where our hangers fit them into an oak frame. "
    "An oak frame lasts for centuries when the tower is dry and the church bells are rung with care."
)
PAGE = f"""<html><head><title>Ombrey Foundry</title></head><body>
<nav><ul><li><a href="/">Start page</a></li><li><a href="/shop">Gift shop</a></li><li><a href="/gift">Gift shop
vouchers</a></li></ul></nav>
<main><article><h1>Casting bells</h1><p>{PROSE}</p></article></main>
<footer><a href="/legal">Privacy policy</a></footer></body></html>"""
TERMS = ["church bell", "tower clock", "oak frame", "iron gate", "brass lamp", "stone arch", "slate roof", "lead pipe"]


def write(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def write_lines(name, records):
    return write(name, "".join(json.dumps(record) + "\n" for record in records))


def labelled():
    """Documents whose key phrase always comes last, which a model must learn."""
    return [
        {"id": number, "text": f"We saw the {first}, and then we saw a {last}.", "keyphrases": [last]}
        for number, (first, last) in enumerate((a, b) for a in TERMS for b in TERMS if a != b)
    ]
