"""An engine's process: commands in, replies out, and nothing left behind."""

import os
import subprocess
import time
import weakref
from codecs import BOM_UTF8
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from subprocess import PIPE, Popen
from threading import Thread
from typing import IO, NamedTuple, cast

import psutil

from hexlab.errors import HexlabError
from hexlab.players.outside.transcript import LOGGED, REPLIED, SENT, Transcript
from hexlab.players.protocol import EngineCrashError
from hexlab.support.guard import APART, Guard, put_under_guard, stop_guarded

_MAX_REPLY_BYTES = 1_000_000
_MAX_UNREAD_REPLIES = 10
_LOG_LINES, _LOG_LINE_BYTES = 8, 300
_EXIT_SECONDS = 1.0


class Reply(NamedTuple):
    ok: bool
    text: str


class _Broken(NamedTuple):
    """The end of an engine's replies. `fault` is None if it closed its output."""

    fault: str | None


class EngineProcess:
    """Stopped by `stop`, when it is garbage, at exit, or else by its guard."""

    def __init__(self, command: Sequence[str], folder: str | None = None) -> None:
        self.name, self.transcript = Path(command[0]).name, Transcript()
        self._program, guard = Path(command[0]), Guard()
        try:
            # Apart, so that the terminal's Ctrl-C does not look like a crash.
            self._process = Popen(
                command, stdin=PIPE, stdout=PIPE, stderr=PIPE, cwd=folder, **APART
            )
        except OSError as error:
            guard.kill_all()
            cause = _script_fault(self._program) or error.strerror
            raise HexlabError(f"cannot start {command[0]}: {cause}") from error
        put_under_guard(guard.folder, self._process.pid)
        self.stop = weakref.finalize(self, stop_guarded, self._process, guard)
        self._replies: SimpleQueue[Reply | _Broken] = SimpleQueue()
        self._last_command = "its start"
        self._log: deque[bytes] = deque(maxlen=_LOG_LINES)
        self._paused: list[psutil.Process] = []
        logging = self._process.stderr, self._log, self.transcript
        self._drain = Thread(target=_drain, args=logging, daemon=True)
        self._drain.start()
        self._reply_so_far = bytearray()
        listening = self._process.stdout, self._replies, self.transcript, self._reply_so_far
        Thread(target=_listen, args=listening, daemon=True).start()

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def ask(self, command: str, deadline: float) -> Reply:
        """Raises `TimeoutError` at the `time.monotonic` deadline, or `EngineCrashError`."""
        self.expect_silence(0)
        self.send(command)
        return self.next_reply(deadline)

    def send(self, command: str) -> None:
        """A process that has gone shows when it does not reply."""
        while self._paused:
            with suppress(psutil.Error):
                self._paused.pop().resume()
        self._last_command, pipe = command, cast(IO[bytes], self._process.stdin)
        self.transcript.add(SENT, command.encode())
        with suppress(OSError):
            pipe.write(f"{command}\n".encode())
            pipe.flush()

    def next_reply(self, deadline: float) -> Reply:
        while True:
            # A dead engine's children may hold its output open, so look at the process too.
            was_running = self.is_running
            try:
                reply = self._replies.get(timeout=min(1, max(0, deadline - time.monotonic())))
            except Empty:
                if was_running and time.monotonic() < deadline:
                    continue
                if self.is_running:
                    raise TimeoutError(self._last_command) from None
                reply = _Broken(None)
            if isinstance(reply, Reply):
                return reply
            fault = f"{reply.fault or self._ending()} at {self._last_command!r}"
            raise EngineCrashError(self.fail(fault))

    def unended_reply(self) -> str:
        """The end of a message about a reply that did not come, if a part of it did."""
        if not (start := _printable(bytes(self._reply_so_far))):
            return ""
        return f". It wrote {start!r}, but a reply must end with an empty line"

    def pause(self) -> None:
        """Stop the engine and its children from running, until the next command."""
        for process in () if self._paused else self._family():
            with suppress(psutil.Error):
                process.suspend()
                self._paused.append(process)

    def expect_silence(self, seconds: float) -> None:
        """Raises `EngineCrashError` if a reply comes although every command has had its own."""
        with suppress(Empty):
            reply = self._replies.get(timeout=seconds)
            if isinstance(reply, Reply):
                raise EngineCrashError(
                    self.fail(f"answered twice, at {self._last_command!r} or before")
                )
            self._replies.put(reply)  # the next command finds that the engine has ended

    def fail(self, what_it_did: str) -> str:
        """Stop the engine, and describe its fault with the end of its standard error."""
        self.stop()
        self._drain.join(_EXIT_SECONDS)
        lines = [f"  {_printable(line)}" for line in self._log.copy()]
        heading = "; the end of its standard error:" if lines else ""
        return "\n".join([f"the engine {self.name} {what_it_did}{heading}", *lines])

    def cpu_seconds(self) -> float:
        """Used so far by the engine, its threads and its children. Only Linux counts ended ones."""
        total = 0.0
        for process in self._family():
            with suppress(psutil.Error):
                total += sum(process.cpu_times()[:4])
        return total

    def _family(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            engine = psutil.Process(self._process.pid)
            return [engine, *engine.children(recursive=True)]
        return []

    def _ending(self) -> str:
        try:
            status = self._process.wait(_EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            return "closed its output"
        if status in (126, 127) and (fault := _script_fault(self._program)):  # from `env`
            return f"did not start, since {fault},"
        return f"exited with status {status}" if status >= 0 else f"was killed by signal {-status}"


def _script_fault(program: Path) -> str | None:
    """The system blames a script for a fault of its first line, which names its interpreter."""
    with suppress(OSError), program.open("rb") as file:
        first = file.readline(_LOG_LINE_BYTES)
        if first.startswith(BOM_UTF8 + b"#!"):
            return "it starts with a byte-order mark; save it as UTF-8 without one"
        if first.startswith(b"#!") and first.endswith(b"\r\n"):
            return "it has Windows line ends (CRLF); save it with LF"
        interpreter = first[2:].split()[:1] if first.startswith(b"#!") else []
        if interpreter and not os.path.lexists(interpreter[0]):
            return f"its first line names {_printable(interpreter[0])}, which does not exist"
    return None


def _drain(pipe: IO[bytes], log: deque[bytes], transcript: Transcript) -> None:
    """An engine blocks when nobody reads its standard error."""
    with pipe:
        while line := pipe.readline(_LOG_LINE_BYTES):
            if line.strip():
                log.append(line)
                transcript.add(LOGGED, line)


def _listen(
    pipe: IO[bytes],
    replies: SimpleQueue[Reply | _Broken],
    transcript: Transcript,
    so_far: bytearray,
) -> None:
    with pipe:
        while isinstance(reply := _read_reply(pipe, transcript, so_far), Reply):
            so_far.clear()
            if replies.qsize() > _MAX_UNREAD_REPLIES:
                reply = _Broken("replied without being asked")
                break
            replies.put(reply)
        replies.put(reply)
        while pipe.readline(_MAX_REPLY_BYTES):
            pass  # or the engine's last words would be about a broken pipe


def _read_reply(pipe: IO[bytes], transcript: Transcript, reply: bytearray) -> Reply | _Broken:
    """A reply starts with = or ? and ends at an empty line; a line of one space is not empty."""
    room = _MAX_REPLY_BYTES
    while line := pipe.readline(room):
        room -= len(line)
        transcript.add(REPLIED, line)
        if reply and not line.strip(b"\r\n"):
            return Reply(reply.startswith(b"="), _printable(bytes(reply[1:])))
        if reply or line.strip():
            reply += line
            if not reply.startswith((b"=", b"?")):
                return _Broken(f"wrote {_printable(line)!r}, which is not an HTP reply,")
    return _Broken(None if room else f"wrote a reply of over {_MAX_REPLY_BYTES:,} bytes")


def _printable(output: bytes) -> str:
    """The start of an engine's output, on one line and without a terminal's control codes."""
    text = output.strip()[:_LOG_LINE_BYTES].decode(errors="replace")
    return "".join(character if character.isprintable() else " " for character in text)
