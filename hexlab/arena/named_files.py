"""Watching, during a run, the files that a player's settings name: are they logs or inputs?

hexlab cannot see what an engine does with a file. But a file that the player writes changes in its
first games, or only grows. One that is rewritten later, such as weights that a training replaces,
makes it another player.
"""

from collections.abc import Iterable
from pathlib import Path
from time import monotonic

from hexlab.inputs import OUTPUT, files_under
from hexlab.store.games import GameStore, changed_in_play
from hexlab.study.player import Entrant
from hexlab.support.digests import file_digest, start_digest
from hexlab.support.paths import short_path

_SECONDS_BETWEEN_LOOKS = 1.0


class NamedFiles:
    def __init__(self, player: Entrant, store: GameStore) -> None:
        self.player, self._store, self._watch = player, store, player.recipe.watch
        self._at_start = self._watch.named_now()
        #: The named files and folders that have not changed since the start.
        self._unchanged = {path: _snapshot(path) for path in self._watch.named}
        self._has_played, self._next_look = False, 0.0
        store.note_inputs(player, self._at_start)

    def before_storing(self, players: Iterable[str]) -> None:
        """To be called with the ids of those who played the new games. It may stop the run."""
        is_first = not self._has_played and self.player.id in players
        if is_first or monotonic() > self._next_look:
            if replaced := self.look():
                raise changed_in_play(replaced, self.player)
            self._next_look = monotonic() + _SECONDS_BETWEEN_LOOKS
        self._has_played |= is_first

    def look(self) -> str | None:
        """Note the player's own outputs, or else return the name of an input that was replaced."""
        now = self._watch.named_now()
        changed = [key for key in self._at_start | now if self._at_start.get(key) != now.get(key)]
        for path, before in list(self._unchanged.items()) if changed else ():
            if (after := _snapshot(path)) == before:
                continue
            for file, (size, was) in before.items() if self._has_played else ():
                if after.get(file) != (size, was) and start_digest(file, size) != was:
                    return short_path(file)
            del self._unchanged[path]
        self._store.note_inputs(self.player, dict.fromkeys(changed, OUTPUT))
        return None


def _snapshot(path: Path) -> dict[Path, tuple[int, str]]:
    """The size and the digest of each file."""
    return {file: (size, file_digest(file)) for file, size in (files_under(path) or {}).items()}
