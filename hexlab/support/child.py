"""A Python process that calls functions for its parent. Unlike a thread, it can be stopped."""

import os
import pickle
import sys
import weakref
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from subprocess import PIPE, Popen, TimeoutExpired
from threading import Thread
from typing import IO, Any, cast

import psutil

from hexlab.support.guard import (
    APART,
    Guard,
    keep_standard_output_free,
    put_under_guard,
    set_up_process,
    stop_guarded,
)

_ENDED = object()
_SECONDS_TO_FINISH = 2.0
#: In the child, the pipe to its parent.
_to_parent: IO[bytes]


class ChildEndedError(Exception):
    """The process ended before it had answered."""


class Child:
    """A subprocess that runs functions. It and its descendants end with `stop()` or its parent.

    What it prints goes to the file `output`, or else to standard error.
    """

    def __init__(self, output: IO[bytes] | None = None) -> None:
        guard = Guard()
        command = [sys.executable, "-P", "-u", "-c", f"import {__name__} as child; child.serve()"]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        self._process = Popen(
            command, stdin=PIPE, stdout=PIPE, stderr=output, env=environment, **APART
        )
        put_under_guard(guard.folder, self._process.pid)
        self.stop = weakref.finalize(self, stop_guarded, self._process, guard)
        self._replies: SimpleQueue[Any] = SimpleQueue()
        Thread(target=_listen, args=(self._process.stdout, self._replies), daemon=True).start()

    def ask(self, function: Callable[..., object], *arguments: object) -> None:
        """Have the function called. `reply` gives what it returns."""
        pipe = cast(IO[bytes], self._process.stdin)
        with suppress(OSError):  # a process that has gone shows when it does not reply
            pipe.write(pickle.dumps((function, arguments)))
            pipe.flush()

    def reply(self, timeout: float | None = None) -> Any:
        """The next message from the process. Raises `queue.Empty` if none comes in time."""
        if (message := self._replies.get(timeout=timeout)) is _ENDED:
            self.stop()
            raise ChildEndedError
        return message

    def finish(self) -> None:
        """End a process that is waiting. It gets a moment to close its files."""
        with suppress(OSError, TimeoutExpired):
            cast(IO[bytes], self._process.stdin).close()
            self._process.wait(_SECONDS_TO_FINISH)
        self.stop()

    def memory(self) -> int:
        """Measure the bytes that the process and its descendants hold.

        In a virtual environment on Windows, the process is only a launcher of the real Python.
        """
        with suppress(psutil.Error):
            process = psutil.Process(self._process.pid)
            family = process, *process.children(recursive=True)
            return sum(each.memory_info().rss for each in family)
        return 0


def tell_parent(message: object) -> None:
    _to_parent.write(pickle.dumps(message))
    _to_parent.flush()


def serve() -> None:
    global _to_parent
    requests, _to_parent = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # a player must not reach either pipe
    set_up_process()
    keep_standard_output_free()
    with suppress(EOFError):
        while True:
            function, arguments = pickle.load(requests)
            tell_parent(function(*arguments))


def _listen(pipe: IO[bytes], replies: SimpleQueue[Any]) -> None:
    with pipe, suppress(Exception):  # whatever ends the replies, the parent must hear of it
        while True:
            replies.put(pickle.load(pipe))
    replies.put(_ENDED)
