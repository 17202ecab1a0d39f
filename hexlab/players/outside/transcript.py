"""All that an engine hears and says, line by line."""

from threading import Lock
from time import monotonic

MAX_BYTES = 1_000_000  # for one game
#: The marks for a command, a line of standard output, and a line of standard error.
SENT, REPLIED, LOGGED = b">", b"<", b"!"


class Transcript:
    """Each line starts with the seconds since the engine's start, and with its mark."""

    def __init__(self) -> None:
        self._text, self._lock, self._started = bytearray(), Lock(), monotonic()

    def add(self, mark: bytes, line: bytes) -> None:
        if len(self._text) <= MAX_BYTES and line.strip():
            with self._lock:
                self._text += b"%9.3f %b %b\n" % (monotonic() - self._started, mark, line.rstrip())

    def take(self) -> str:
        """The lines since the last call."""
        with self._lock:
            text, self._text = self._text, bytearray()
        cut = f"\n(The rest is left out: the limit is {MAX_BYTES:,} bytes for a game.)\n"
        return text[:MAX_BYTES].decode(errors="replace") + cut * (len(text) > MAX_BYTES)
