"""Crawl many loopback sites in one run, and report time and memory as the number of sites grows.

    python -m benchmarks.scale --sites 1000 10000

Each site has its own loopback address (so Linux only) and certificate, and answers over HTTPS after 100 ms with pages
of 100 kB. The crawl checks the certificates against the usual authorities and one made for the run. The first site has
a page of 50,000 links, and the second never answers. Memory is the sum of the resident sizes of the run's processes.
"""

import argparse
import asyncio
import json
import multiprocessing
import random
import socket
import ssl
import tempfile
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from ipaddress import IPv4Address
from pathlib import Path

import certifi
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from benchmarks.measuring import Cost, measure
from training.serving import SITEGIST

FIRST_ADDRESS = IPv4Address("127.64.0.1")
PAGES = ("/", "/about", "/services", "/news", "/contact")
QUALITIES = ("oak", "copper", "woollen", "solar", "marine", "organic", "vintage", "electric", "ceramic", "alpine")
GOODS = ("furniture", "roofing", "blankets", "panels", "engines", "cheese", "bicycles", "lamps", "tiles", "boots")
SENTENCES = (
    "We have made {} and {} for customers across the region since our founder opened the first workshop.",
    "Our team repairs {} on site, and it can advise you on the choice of {} for any budget.",
    "Every order of {} is checked by hand before it leaves, and {} carry a guarantee of five years.",
)


class Authority:
    """A root certificate, and an intermediate one that signs those of the sites. They share a key for simplicity."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._key = folder, ec.generate_private_key(ec.SECP256R1())
        self._intermediate = self._sign("Intermediate", "Root", x509.BasicConstraints(True, 0))
        self.bundle = folder / "trusted.pem"
        root = self._sign("Root", "Root", x509.BasicConstraints(True, None))
        self.bundle.write_bytes(Path(certifi.where()).read_bytes() + root)

    def server_context(self, address: IPv4Address) -> ssl.SSLContext:
        leaf = self._sign(str(address), "Intermediate", x509.SubjectAlternativeName([x509.IPAddress(address)]))
        key = self._key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
        (chain := self._folder / "server.pem").write_bytes(leaf + self._intermediate + key)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(chain)
        return context

    def _sign(self, subject: str, issuer: str, role: x509.ExtensionType) -> bytes:
        issuer_name, subject_name = (x509.Name.from_rfc4514_string(f"CN={name}") for name in (issuer, subject))
        now, serial = datetime.now(UTC), x509.random_serial_number()
        validity = now - timedelta(1), now + timedelta(7)
        builder = x509.CertificateBuilder(issuer_name, subject_name, self._key.public_key(), serial, *validity)
        return builder.add_extension(role, critical=False).sign(self._key, hashes.SHA256()).public_bytes(Encoding.PEM)


@lru_cache(maxsize=1000)
def theme(site: int, kilobytes: int) -> str:
    """The markup that a site's pages share, about a third each of styles, scripts and nested boxes."""
    names = random.Random(site).randbytes(12 * kilobytes).hex(" ", 4).split()
    styles = "".join(
        f".box-{name} > .inner {{margin: 0 auto; padding: 1em 2em; color: #{name[:6]}; display: flex; gap: 0.5rem; "
        "order: 1}"
        for name in names
    )
    script = "".join(
        f'widgets.push({{"id": "{name}", "source": "/assets/{name}.js", "lazy": true, "margins": [0, 12, 0, 12]}});'
        for name in names
    )
    boxes = "".join(
        f'<div class="box-{name} column"><div class="inner"><img src="/assets/{name}.jpg" alt="" width="640">'
        "</div></div>"
        for name in names
    )
    return f"<style>{styles}</style><script>{script}</script><header>{boxes}</header>" if names else ""


def page(site: int, path: str, kilobytes: int) -> bytes:
    chance = random.Random(f"{site}{path}")

    def paragraph() -> str:
        goods = (f"{chance.choice(QUALITIES)} {chance.choice(GOODS)}" for _ in range(6))
        return "<p>" + " ".join(sentence.format(next(goods), next(goods)) for sentence in SENTENCES)

    links = [*PAGES, *(f"/item/{number}" for number in range(50_000 if (site, path) == (0, "/") else 0))]
    menu = "".join(f'<a href="{link}">{link[1:] or "home"}</a> ' for link in links)
    text = "".join(paragraph() for _ in range(4))
    return f"<title>Firm {site}</title>{theme(site, kilobytes)}<nav>{menu}</nav><main>{text}</main>".encode()


async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, latency: float, kilobytes: int) -> None:
    site = int(IPv4Address(writer.get_extra_info("sockname")[0])) - int(FIRST_ADDRESS)
    with suppress(OSError, EOFError):
        while True:
            path = (await reader.readuntil(b"\r\n\r\n")).split()[1].decode()
            if site == 1:
                continue
            await asyncio.sleep(latency)
            exists = path in PAGES or path.startswith("/item/")
            status, body = (200, page(site, path, kilobytes)) if exists else (404, b"")
            head = f"HTTP/1.1 {status} -\r\nContent-Type: text/html\r\nContent-Length: {len(body)}\r\n\r\n"
            writer.write(head.encode() + body)
    writer.close()


async def serve(listener: socket.socket, latency: float, kilobytes: int, authority: Authority | None) -> None:
    loop = asyncio.get_running_loop()
    context_of = lru_cache(maxsize=1000)(authority.server_context) if authority else lambda _: None

    def new_protocol() -> asyncio.Protocol:
        return asyncio.StreamReaderProtocol(asyncio.StreamReader(), lambda r, w: answer(r, w, latency, kilobytes))

    async def accept(connection: socket.socket) -> None:
        # A client names no server when it dials an IP address, so the certificate is chosen before the handshake.
        with suppress(OSError):
            context = context_of(IPv4Address(connection.getsockname()[0]))
            await loop.connect_accepted_socket(new_protocol, connection, ssl=context)

    async with asyncio.TaskGroup() as tasks:
        while True:
            tasks.create_task(accept((await loop.sock_accept(listener))[0]))


def start_serving(latency: float, kilobytes: int = 0, authority: Authority | None = None) -> int:
    """Serve the sites until this process ends, and return their port. With an authority they are served over HTTPS."""
    # One socket takes every address of the loopback interface, and of no other.
    listener = socket.socket()
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, b"lo")
    listener.bind(("", 0))
    listener.listen(1024)
    listener.setblocking(False)
    context = multiprocessing.get_context("fork")
    context.Process(target=lambda: asyncio.run(serve(listener, latency, kilobytes, authority)), daemon=True).start()
    return int(listener.getsockname()[1])


def crawl(sites: int, port: int, authority: Authority, options: list[str]) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        seeds = Path(folder, "sites.txt")
        seeds.write_text("".join(f"https://{FIRST_ADDRESS + site}:{port}/\n" for site in range(sites)))
        command = [SITEGIST, "run", seeds, "--allow-private", "--db", f"{folder}/scale.db", "--format", "jsonl"]
        trust = {"SSL_CERT_FILE": str(authority.bundle)}
        return measure([*command, "--max-pages", "10", "--timeout", "3", *options], trust)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sites", type=int, nargs="+", default=[1000, 10_000])
    parser.add_argument("--latency", type=float, default=100, help="milliseconds before each reply")
    parser.add_argument("--kilobytes", type=int, default=100, help="the size of a page")
    arguments, options_of_run = parser.parse_known_args()

    with tempfile.TemporaryDirectory() as folder:
        authority = Authority(Path(folder))
        port = start_serving(arguments.latency / 1000, arguments.kilobytes, authority)
        print("   sites  summarised  seconds  ms a site  CPU ms a site  cores busy  peak MB  failed")
        for sites in arguments.sites:
            seconds, cpu, peak, _, rows = crawl(sites, port, authority, options_of_run)
            failed = Counter(json.loads(row)["status"] for row in rows.splitlines())
            summarised = failed.pop("ok", 0)
            times = f"{seconds:7.1f}  {1000 * seconds / sites:9.1f}  {1000 * cpu / sites:13.1f}  {cpu / seconds:10.2f}"
            print(f"{sites:8}  {summarised:10}  {times}  {peak:7.0f}  {dict(failed)}", flush=True)


if __name__ == "__main__":
    main()
