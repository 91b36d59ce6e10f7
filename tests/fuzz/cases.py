"""Seeded inputs: valid samples with a few mutations, and samples grown in ways that expose quadratic time."""

import random
import re

GROWN_SHARE = 0.2
GROWN_SIZES = (2_000, 60_000, 300_000)  # bytes: just within the limits of an address and of a line, and far past them

# What parsers tend to stumble over, whatever their format.
AWKWARD = [
    *(bytes([byte]) for byte in b"\"'<>&;,|#@:/\\.-[]{}()%=?+*~_ \t\r\n\0\x1b\x7f\x80\xe9\xff0aZ"),
    *(text.encode() for text in "\ufeff\u00a0\u200b\u2028\u0301\u0085\uffff²٣ßİ’語😀"),
    *(b"-1", b"1e999", b"9" * 30, b"http://", b"://a:b@", b"a.b", b"%00", b"&#0;", b"&#xd800;", b"\\ud800", b'""'),
    *(b"<!--", b"-->", b"<![CDATA[", b"]]>", b"\r\n\r\n", b"\xed\xa0\x80", b"\x1f\x8b\x08"),
]
_TOKEN = re.compile(rb"</?\w+>|\w+|\W", re.DOTALL)


def make_case(samples, seed):
    """The same samples and seed always give the same bytes."""
    chance = random.Random(seed)
    data = chance.choice(samples)
    for _ in range(chance.choice([0, 1, 1, 2, 4, 8])):
        data = _mutated(data, _fragment(chance, samples), chance)
    if chance.random() < GROWN_SHARE:
        return _grown(data, samples, chance)
    return _mutated(data, _fragment(chance, samples), chance)


def _fragment(chance, samples):
    """An awkward piece, a few tokens of a sample, or one of its lines."""
    sample, kind = chance.choice(samples), chance.random()
    if kind < 0.5:
        return chance.choice(AWKWARD)
    if kind < 0.9:
        tokens = _TOKEN.findall(sample)
        start = chance.randrange(len(tokens))
        return b"".join(tokens[start : start + chance.randint(1, 8)])
    return chance.choice(sample.splitlines(keepends=True))


def _place(data, chance):
    """Mostly where a token starts, since that is where syntax changes."""
    starts = [token.start() for token in _TOKEN.finditer(data)]
    return chance.choice([*starts, len(data)]) if chance.random() < 0.8 else chance.randint(0, len(data))


def _mutated(data, fragment, chance):
    start = _place(data, chance)
    end = start + chance.choice([0, 0, 0, 1, 1, 4, 40, len(data)])
    return data[:start] + chance.choice([fragment, fragment, fragment, b"", chance.randbytes(1)]) + data[end:]


def _grown(data, samples, chance):
    at, size = _place(data, chance), chance.choice(GROWN_SIZES)
    first, second = _fragment(chance, samples), _fragment(chance, samples)
    pairs = size // len(first + second) + 1
    match chance.choice(["stretched", "stretched", "repeated", "alternating", "nested", "numbered"]):
        case "stretched":  # what already stands here: a long number, name or run of attributes
            piece = data[at : at + chance.choice([1, 1, 2, chance.randint(3, 40)])] or first
            growth = piece * (size // len(piece))
        case "repeated":
            growth = first * (size // len(first))
        case "alternating":
            growth = (first + second) * pairs
        case "nested":
            growth = first * pairs + second * pairs
        case _:
            growth = b"".join(b"%s%d%s" % (first, number, second) for number in range(pairs // 3))
    return data[:at] + growth + data[at:]
