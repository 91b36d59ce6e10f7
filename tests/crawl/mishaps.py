"""A step for worker processes that goes wrong on request."""

import os
import re
import signal


def shout(words):
    for word in words:
        if word == "crash":
            os.kill(os.getpid(), signal.SIGKILL)
        if word == "hang":
            re.fullmatch("(a+)+b", "a" * 100)  # stays in C code
        if word == "raise":
            raise LookupError("no such word")
        print(word)
    return [word.upper() for word in words]
