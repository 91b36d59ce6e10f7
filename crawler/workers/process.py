"""A helper process that calls the functions it is sent. Run as a module, this is the helper's side.

`multiprocessing` would import the caller's main script again, and its pools lose every task when one worker dies.
"""

import faulthandler
import gc
import importlib
import os
import pickle
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import IO, Any, TypeVar, TypeVarTuple, cast

from extraction.blas import ONE_THREAD

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")

_CALLS_TO_A_FULL_COLLECTION = 1000
# For glibc: reuse the memory of ordinary arrays, and give that of a large site's arrays back as soon as they are freed.
_ALLOCATION = {"MALLOC_MMAP_THRESHOLD_": str(8 << 20), "MALLOC_TRIM_THRESHOLD_": str(32 << 20)}
_ALLOCATION["GLIBC_TUNABLES"] = "glibc.malloc.hugetlb=1"  # huge pages, which halve the page faults


class HelperLost(Exception):
    """A helper process ended without an answer."""


class Helper:
    def __init__(self, *modules: str) -> None:
        """Start a process that imports `modules` at once, while the caller goes on."""
        import_path = os.pathsep.join(path or os.curdir for path in sys.path)
        # Its own session keeps Ctrl-C from it: the parent decides when it ends.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(os.getpid()), *modules],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=_ALLOCATION | os.environ | ONE_THREAD | {"PYTHONPATH": import_path},
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # the same on Windows
            pipesize=2**18,
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)

    def call(self, function: Callable[[*Arguments], Result], *arguments: *Arguments, seconds: float = 0) -> Result:
        """Return what the function returns in the helper, or raise what it raises. `seconds` limits its time."""
        request = pickle.dumps((function, arguments, seconds), pickle.HIGHEST_PROTOCOL)
        try:
            _send(self._requests, request)
            del request  # it may be large, and the wait long
            reply = _receive(self._replies)
        except (EOFError, OSError, ValueError):
            self.stop()
            raise HelperLost("a helper process crashed, was killed or ran out of time") from None
        succeeded, result = pickle.loads(reply)
        if not succeeded:
            raise result
        return cast(Result, result)

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        for pipe in (self._requests, self._replies):
            with suppress(OSError):
                pipe.close()


def _send(pipe: IO[bytes], message: bytes) -> None:
    pipe.writelines([len(message).to_bytes(8), message])
    pipe.flush()


def _receive(pipe: IO[bytes]) -> bytes:
    size = int.from_bytes(pipe.read(8))
    message = pipe.read(size)
    if not size or len(message) < size:
        raise EOFError
    return message


def _serve(parent: int, modules: list[str]) -> None:
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a stray print must not reach the parent as a reply
    if os.name == "posix":
        threading.Thread(target=_die_with, args=(parent,), daemon=True).start()
    gc.disable()
    for module in modules:
        importlib.import_module(module)
    gc.freeze()
    nowhere = os.open(os.devnull, os.O_WRONLY)
    with suppress(EOFError, BrokenPipeError):
        for calls in count(1):
            _send(replies, _answer(_receive(sys.stdin.buffer), nowhere))
            # Garbage is collected between calls, when few objects are alive and it is quick.
            gc.collect(0 if calls % _CALLS_TO_A_FULL_COLLECTION else 2)
    os._exit(0)


def _answer(request: bytes, nowhere: int) -> bytes:
    try:
        function, arguments, seconds = pickle.loads(request)
        del request
        if seconds:  # this watchdog also fires inside C code, which a Python signal handler would wait for
            faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
        reply: tuple[bool, Any] = True, function(*arguments)
    except Exception as error:
        error.add_note(traceback.format_exc())
        reply = False, error
    faulthandler.cancel_dump_traceback_later()
    return pickle.dumps(reply, pickle.HIGHEST_PROTOCOL)


def _die_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


if __name__ == "__main__":
    _serve(int(sys.argv[1]), sys.argv[2:])
