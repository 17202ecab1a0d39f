"""A study with its games and their scores: what tables, plots and reports are made from."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice

from hexlab.analysis.scores import score_games
from hexlab.analysis.standings import Standings, standings_by_condition
from hexlab.arena.crashes import Crash
from hexlab.arena.folder import RunFolder
from hexlab.arena.journal import Game, Origin, game_id
from hexlab.arena.study import Pairing, Study, digest
from hexlab.errors import HexlabError
from hexlab.game.cells import Colour, opponent

Journal = Callable[[], Iterable[Game]]


class Results:
    """`path` is the run folder, or None if nothing was written."""

    def __init__(
        self,
        study: Study,
        journal: Journal,
        folder: RunFolder | None = None,
        crashes: Iterable[Crash] = (),
    ) -> None:
        self.study, self.crashes = study, list(crashes)
        self.path = folder.path if folder else None
        self.provenance = folder.provenance if folder else {}
        self._journal = journal
        self._lines = 0
        self.scores = score_games(study, self._first_reading(), self.crashes)

    @property
    def name(self) -> str:
        return self.path.name if self.path else self.study.name

    @cached_property
    def standings(self) -> list[Standings]:
        """Raises `HexlabError` if the players cannot be rated."""
        return standings_by_condition(self.scores, self.study.anchor)

    @cached_property
    def why_unrated(self) -> str | None:
        try:
            self.standings  # noqa: B018
        except HexlabError as error:
            return str(error)
        return None

    def counted_games(self) -> Iterator[Game]:
        """The scores' games, though the journal may have grown or run past an early stop."""
        due = {score.pairing.key: score.games_due for score in self.scores}
        games = islice(self._journal(), self._lines)
        return (game for game in games if 2 * game.pair < due[game.pairing])

    def _first_reading(self) -> Iterator[Game]:
        for game in self._journal():
            self._lines += 1
            yield game


def identity_of(game: Game, players: tuple[str, str], salt: int) -> str:
    """`players` are the fingerprints of a and b. It is the same for the same game in any run."""
    if game.origin:
        return game.origin.identity
    return digest([players, game.a_colour, game.size, game.swap, game.opening, game.pair, salt])


def moved(game: Game, to: Pairing, pair: int, origin: Origin, *, turned: bool) -> Game:
    """The game as one of another pairing. In a `turned` one, a and b have changed places."""
    colour: Colour = opponent(game.a_colour) if turned else game.a_colour
    new_id = game_id(to.key, pair, colour)
    return replace(game, id=new_id, pair=pair, a_colour=colour, origin=origin).relabelled(to)


def moved_crash(crash: Crash, to: Pairing, pair: int, *, turned: bool) -> Crash:
    was_black = crash.game.endswith("black")
    colour: Colour = "black" if was_black != turned else "white"
    side = crash.side and ("a" if (crash.side == "a") != turned else "b")
    return Crash(game_id(to.key, pair, colour), side, crash.detail)


def with_gauntlet_first(folder: RunFolder) -> tuple[Study, Journal, list[Crash]]:
    """A tournament that has got another gauntlet stores some pairings the other way round."""
    study = folder.study
    turned = {
        each.key: each.changed(a=each.b, b=each.a, stored_key=each.key)
        for each in study.pairings
        if each.b.label == study.gauntlet
    }
    if not turned:
        return study, folder.games, folder.crashes()

    def games() -> Iterator[Game]:
        for game in folder.games():
            if to := turned.get(game.pairing):
                stored = study.by_key[game.pairing]
                players = stored.a.fingerprint, stored.b.fingerprint
                origin = Origin("", game.id, identity_of(game, players, study.salt(stored)))
                game = moved(game, to, game.pair, origin, turned=True)
            yield game

    crashes = [
        moved_crash(each, to, each.pair, turned=True) if (to := turned.get(each.pairing)) else each
        for each in folder.crashes()
    ]
    pairings = tuple(turned.get(each.key, each) for each in study.pairings)
    return study.changed(pairings=pairings), games, crashes
