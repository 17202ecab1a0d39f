"""Finding out, once, which form of a command an engine understands."""

import time
from collections.abc import Sequence
from contextlib import suppress

from hexlab.errors import HexlabError
from hexlab.players.outside.process import EngineProcess
from hexlab.players.protocol import EngineCrashError

#: After so long without an answer, hexlab checks whether the engine has skipped the command.
_PATIENCE_SECONDS = 0.5
_SECOND_REPLY_SECONDS = 2.0


class Dialect:
    """Set `deadline` before use. Past it, the methods raise `TimeoutError`."""

    def __init__(self, process: EngineProcess) -> None:
        self._process, self.deadline = process, 0.0
        #: For each first form's command: the place of the form that the engine takes, if any.
        self._forms: dict[str, int | None] = {}
        self._boardsize = ""

    def require(self, command: str, refusal: type[HexlabError] = HexlabError) -> str:
        """The text of the reply. If the engine refuses, it is stopped."""
        reply = self._process.ask(command, self.deadline)
        if not reply.ok:
            raise refusal(self._process.fail(f"refused {command!r}: {reply.text}"))
        return reply.text

    def new_board(self, size: int) -> None:
        """To be called before `say`."""
        both, one = f"boardsize {size} {size}", f"boardsize {size}"
        if self._boardsize:
            self._boardsize = both if self._boardsize.count(" ") == 2 else one
            self.require(self._boardsize)
        elif (reply := self._process.ask(both, self.deadline)).ok:
            self._boardsize = both
        elif self._process.ask(one, self.deadline).ok:
            self._boardsize = one
        else:
            raise HexlabError(self._process.fail(f"refused {both!r} and {one!r}: {reply.text}"))
        is_first = "clear_board" not in self._forms
        if not self.say("clear_board") and is_first:
            self._check_that_boardsize_clears()

    def say(self, *forms: str) -> int:
        """Send the first of the forms that the engine takes, and return its number, from 1.

        Returns 0 if it takes none. The first call for a command may clear the board.
        """
        name = forms[0].split()[0]
        if name not in self._forms:
            self._forms[name] = self._first_taken(forms)
        elif (place := self._forms[name]) is not None:
            self.require(forms[place], EngineCrashError)
        return 0 if (place := self._forms[name]) is None else place + 1

    def _first_taken(self, forms: Sequence[str]) -> int | None:
        return next((place for place, form in enumerate(forms) if self._takes(form)), None)

    def _takes(self, command: str) -> bool:
        """Some engines do not answer a command that they do not know.

        To tell those from slow ones, a command follows that they do know. If only one reply comes,
        it is to that second command.
        """
        try:
            return self._process.ask(command, time.monotonic() + _PATIENCE_SECONDS).ok
        except TimeoutError:
            self._process.send(self._boardsize)
        try:
            first = self._process.next_reply(self.deadline)
        except TimeoutError:
            raise TimeoutError(command) from None
        with suppress(TimeoutError):
            self._process.next_reply(time.monotonic() + _SECOND_REPLY_SECONDS)
            return first.ok
        return False

    def _check_that_boardsize_clears(self) -> None:
        for _ in range(2):
            if not self._process.ask("play black a1", self.deadline).ok:
                fault = "has no 'clear_board', and 'boardsize' does not clear its board"
                raise HexlabError(self._process.fail(fault))
            self.require(self._boardsize)
