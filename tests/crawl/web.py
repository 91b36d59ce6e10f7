"""Loopback web servers that can misbehave in any way, and that remember what they were asked."""

import asyncio
import inspect
import socket
import threading
import time
import zlib
from contextlib import suppress
from dataclasses import dataclass

TRADES = ["willow baskets", "rush seats", "cane chairs", "hazel hurdles", "straw skeps", "garden trugs", "log carriers"]


def prose(name):
    """A paragraph about a basket maker, which differs with `name`."""
    number = zlib.crc32(name.encode())
    first, second = TRADES[number % 7], TRADES[number // 7 % 7]
    return (
        f"Our workshop weaves {first} from rods that we grow beside the river, and in batch {number % 9973} "
        f"the apprentices also learned to repair {second} for the farms and households of the valley."
    )


def page(name, *links, head="", body=""):
    anchors = "".join(f'<li><a href="{link}">more</a></li>' for link in links)
    start = f"<html><head><title>Osier Works</title>{head}</head>"
    return f"{start}<body><p>{prose(name)}</p>{body}<nav><ul>{anchors}</ul></nav>"


def linked_pages(count, prefix="/p"):
    """The routes of a site whose home page links to all its other pages."""
    paths = [f"{prefix}{number}" for number in range(1, count)]
    return {"/": page("home", *paths)} | {path: page(path) for path in paths}


def answer(body="", status=200, content_type="text/html; charset=utf-8", **headers):
    body = body.encode() if isinstance(body, str) else body
    headers = {"Content-Length": len(body)} | ({"Content-Type": content_type} if content_type else {}) | headers
    lines = "".join(f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items())
    return f"HTTP/1.1 {status} Status\r\n{lines}\r\n".encode() + body


def redirect(location, status=302, **headers):
    return answer(status=status, Location=location, **headers)


def text(body, status=200):
    return answer(body, status, "text/plain")


def closing_after(body, status=200, content_type="text/html; charset=utf-8", **headers):
    """A route that states no length, unless its headers do, and closes the connection after the body."""
    body = body.encode() if isinstance(body, str) else body
    response = answer(body, status, content_type, **headers)
    response = response.replace(b"Content-Length: %d" % len(body), b"Connection: close", 1)
    return lambda request: request.writer.write(response)


def endless(start, piece):
    async def flood(request):
        request.writer.write(start)
        while True:
            request.writer.write(piece * 10_000)
            await request.writer.drain()
            await asyncio.sleep(0)

    return flood


def in_turn(*answers):
    """A route that gives these answers one after another, and then stays with the last."""
    waiting = list(answers)

    def respond(request):
        route = waiting.pop(0) if len(waiting) > 1 else waiting[0]
        return route(request) if callable(route) else route

    return respond


@dataclass
class Request:
    path: str
    headers: dict
    time: float
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter
    status: int = 0


class Server:
    """A route is HTML as `str`, a whole response as `bytes`, or a function of the request. `*` takes all others."""

    def __init__(self, routes, latency):
        self.routes, self.latency = routes, latency
        self.requests = []
        self.in_flight = self.most_in_flight = 0
        self.port, self.url = 0, ""

    @property
    def paths(self):
        return [request.path for request in self.requests]

    async def serve(self, reader, writer):
        with suppress(OSError, EOFError, asyncio.LimitOverrunError, asyncio.CancelledError):
            while (first := await reader.readexactly(1)).isalpha():  # anything else is TLS, sent to a plain port
                start, *lines = (first + await reader.readuntil(b"\r\n\r\n")).strip().decode("latin-1").split("\r\n")
                headers = {name.lower(): value for name, _, value in (line.partition(": ") for line in lines)}
                self.requests.append(request := Request(start.split()[1], headers, time.monotonic(), reader, writer))
                if (response := await self._respond(request)) is None:
                    break
                request.status = int(response[9:12]) if response[9:12].isdigit() else 0
                writer.write(response)
            else:
                writer.write(answer("plain HTTP only", 400))
        writer.close()

    async def _respond(self, request):
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        try:
            await asyncio.sleep(self.latency() if callable(self.latency) else self.latency)
            choices = (request.path, request.path.partition("?")[0], "*")
            route = next((self.routes[key] for key in choices if key in self.routes), answer("gone", 404))
            route = route(request) if callable(route) else route
            route = await route if inspect.isawaitable(route) else route
            return answer(route) if isinstance(route, str) else route
        finally:
            self.in_flight -= 1


class Web:
    def __init__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._listeners = []

    def site(self, routes=None, *, latency=0, tls=None):
        server = Server({} if routes is None else routes, latency)
        listener = self._run(asyncio.start_server(server.serve, "127.0.0.1", 0, ssl=tls))
        server.port = listener.sockets[0].getsockname()[1]
        server.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.port}/"
        self._listeners.append(listener)
        return server

    def refusing_url(self):
        """The address of a port that is ours, and on which nothing listens."""
        self._listeners.append(bound := socket.socket())
        bound.bind(("127.0.0.1", 0))
        return f"http://127.0.0.1:{bound.getsockname()[1]}/"

    def close(self):
        self._run(self._stop())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _stop(self):
        for listener in self._listeners:
            listener.close()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)

    def _run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()
