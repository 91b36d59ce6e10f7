"""Crawl many small loopback sites in one run, and report time and memory as the number of sites grows.

    python -m benchmarks.scale --sites 1000 10000

Each site has its own loopback address (so Linux only) and answers after 100 ms. The first site of a run has a page
of 50,000 links, and the second never answers. Memory is the sum of the resident sizes of all the run's processes.
"""

import argparse
import asyncio
import multiprocessing
import random
import socket
import tempfile
from contextlib import suppress
from ipaddress import IPv4Address
from pathlib import Path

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


def page(site: int, path: str) -> bytes:
    chance = random.Random(f"{site}{path}")

    def paragraph() -> str:
        goods = (f"{chance.choice(QUALITIES)} {chance.choice(GOODS)}" for _ in range(6))
        return "<p>" + " ".join(sentence.format(next(goods), next(goods)) for sentence in SENTENCES)

    links = [*PAGES, *(f"/item/{number}" for number in range(50_000 if (site, path) == (0, "/") else 0))]
    menu = "".join(f'<a href="{link}">{link[1:] or "home"}</a> ' for link in links)
    return f"<title>Firm {site}</title><nav>{menu}</nav><main>{''.join(paragraph() for _ in range(4))}</main>".encode()


async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, latency: float) -> None:
    site = int(IPv4Address(writer.get_extra_info("sockname")[0])) - int(FIRST_ADDRESS)
    with suppress(OSError, EOFError):
        while True:
            path = (await reader.readuntil(b"\r\n\r\n")).split()[1].decode()
            if site == 1:
                continue
            await asyncio.sleep(latency)
            status, body = (200, page(site, path)) if path in PAGES or path.startswith("/item/") else (404, b"")
            head = f"HTTP/1.1 {status} -\r\nContent-Type: text/html\r\nContent-Length: {len(body)}\r\n\r\n"
            writer.write(head.encode() + body)
    writer.close()


def serve(listener: socket.socket, latency: float) -> None:
    async def forever() -> None:
        server = await asyncio.start_server(lambda r, w: answer(r, w, latency), sock=listener, backlog=1024)
        await server.serve_forever()

    asyncio.run(forever())


def start_serving(latency: float) -> int:
    """Serve the sites until this process ends, and return their port."""
    # One socket takes every address of the loopback interface, and of no other.
    listener = socket.socket()
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, b"lo")
    listener.bind(("", 0))
    listener.listen(1024)
    multiprocessing.Process(target=serve, args=(listener, latency), daemon=True).start()
    return int(listener.getsockname()[1])


def crawl(sites: int, port: int, options: list[str]) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        seeds = Path(folder, "sites.txt")
        seeds.write_text("".join(f"http://{FIRST_ADDRESS + site}:{port}/\n" for site in range(sites)))
        command = [SITEGIST, "run", seeds, "--allow-private", "--db", f"{folder}/scale.db", "--format", "jsonl"]
        return measure([*command, "--max-pages", "10", "--timeout", "3", *options])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sites", type=int, nargs="+", default=[1000, 10_000])
    parser.add_argument("--latency", type=float, default=100, help="milliseconds before each reply")
    arguments, options_of_run = parser.parse_known_args()

    port = start_serving(arguments.latency / 1000)
    print("   sites  summarised  seconds  ms a site  CPU ms a site  cores busy  peak MB")
    for sites in arguments.sites:
        seconds, cpu, peak, _, rows = crawl(sites, port, options_of_run)
        summarised = rows.count('"status":"ok"')
        per_site = f"{1000 * seconds / sites:9.1f}  {1000 * cpu / sites:13.1f}"
        print(f"{sites:8}  {summarised:10}  {seconds:7.1f}  {per_site}  {cpu / seconds:10.2f}  {peak:7.0f}", flush=True)


if __name__ == "__main__":
    main()
