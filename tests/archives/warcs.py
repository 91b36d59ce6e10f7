"""WARC records, written out by hand so that they can be damaged."""

import gzip
import hashlib
from base64 import b32encode

from tests.crawl.web import answer


def sha1(data):
    return "sha1:" + b32encode(hashlib.sha1(data).digest()).decode()


def record(url, block, kind="response", date="2025-03-04", **more):
    """`block` is HTML as `str`, or all of the record's content as `bytes`."""
    block = answer(block) if isinstance(block, str) else block
    headers = {
        "WARC-Type": kind,
        "WARC-Target-URI": url,
        "WARC-Date": f"{date}T08:00:00Z",
        "WARC-Block-Digest": sha1(block),
        "WARC-Payload-Digest": sha1(block.partition(b"\r\n\r\n")[2]),
        "Content-Type": "application/http; msgtype=response",
        "Content-Length": len(block),
    } | {name.replace("_", "-"): value for name, value in more.items()}
    lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return f"WARC/1.1\r\n{lines}\r\n".encode() + block + b"\r\n\r\n"


def records(origin, routes):
    return [record(origin + path, block) for path, block in routes.items()]


def packed(record):
    return gzip.compress(record, mtime=0)


def write(path, records):
    path.write_bytes(b"".join(map(packed, records) if path.suffix == ".gz" else records))
    return path
