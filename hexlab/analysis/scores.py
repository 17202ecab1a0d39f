"""One pass over the journal, which keeps a few numbers for each game and none for each move."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from math import fsum, nan
from typing import TYPE_CHECKING

from hexlab.game.cells import Colour
from hexlab.stats import win_rate
from hexlab.stats.ratings import Rating, elo_of
from hexlab.stats.sample import Observation, Sample, Tally, sample_of, tally
from hexlab.study.game import Crash, Game, pair_of
from hexlab.study.pairing import Pairing
from hexlab.study.player import Entrant
from hexlab.study.symptoms import joined_wrong_borders, played_on_opening_stone

if TYPE_CHECKING:
    from hexlab.stats.sprt import Sprt


@dataclass
class Side:
    """What one player of a pairing did. Opening stones are nobody's moves."""

    spec: Entrant
    has_clock: bool = False
    game_seconds: list[float] = field(default_factory=list)
    game_moves: list[int] = field(default_factory=list)
    game_playouts: list[int] = field(default_factory=list)
    phases: Counter[str | None] = field(default_factory=Counter)
    forfeits: Counter[str] = field(default_factory=Counter)
    #: The first of its illegal answers, in alphabetical order.
    illegal_answer: str | None = None
    #: Its forfeits by a move on a stone of the opening.
    moves_on_opening: int = 0
    #: For a user's player or an engine: its colour in each distinct game, and which borders it
    #: joined first there: its "own", the "wrong" ones or "none".
    borders: dict[int, tuple[Colour, str]] = field(default_factory=dict)
    crashes: int = 0
    #: Seconds by the wall clock and by the process's CPU clock, where the journal has them.
    elapsed: Counter[str] = field(default_factory=Counter)
    #: For `playouts` and `depth`: the sum over the moves that report it, and their number.
    work: Counter[str] = field(default_factory=Counter)
    reports: Counter[str] = field(default_factory=Counter)
    #: The same two for each name in its `Decision.stats`.
    stat_sums: Counter[str] = field(default_factory=Counter)
    stat_counts: Counter[str] = field(default_factory=Counter)
    #: The moves that it searched to a depth, and without playouts.
    moves_by_depth: int = 0
    #: How often each (move number, phase, number of candidates) came. A run of one row keeps it.
    profile: Counter[tuple[int, str | None, int | None]] | None = None

    @property
    def label(self) -> str:
        return self.spec.label

    @property
    def moves(self) -> int:
        return self.phases.total()

    @property
    def seconds_per_move(self) -> float:
        return seconds_per_move([self])

    @property
    def allowed_seconds(self) -> float:
        """The CPU time that its setting `time` allows for a move, or NaN if it has none."""
        time = self.spec.settings.get("time")
        return time * self.spec.threads if isinstance(time, int | float) and time > 0 else nan

    def mean(self, measure: str) -> float:
        """Return the mean `playouts` or `depth` of the moves that report one."""
        return mean_of([self], measure)

    def share(self, phase: str) -> float:
        return self.phases[phase] / self.moves if self.moves else nan

    def add(self, game: Game, *, as_black: bool) -> None:
        first = 0 if as_black else 1
        own = game.decisions[first::2]
        made = [notes for notes in own if notes is not None]
        self.game_seconds.append(sum([notes.get("seconds", 0.0) for notes in made]))
        self.game_moves.append(len(made))
        self.game_playouts.append(sum([notes.get("playouts") or 0 for notes in made]))
        self.phases.update([notes.get("phase") for notes in made])
        for notes in made:
            self.moves_by_depth += bool(notes.get("depth")) and not notes.get("playouts")
            counts = {"playouts": notes.get("playouts"), "depth": notes.get("depth")}
            for measure, count in counts.items():
                if count is not None:
                    self.work[measure] += count
                    self.reports[measure] += 1
            if stats := notes.get("stats"):
                self.stat_sums.update(stats)
                self.stat_counts.update(stats.keys())
        if game.reason != "connected" and as_black != (game.winner == "black"):
            self.forfeits[game.reason] += 1
            if game.reason == "illegal" and game.detail:
                self.illegal_answer = min(self.illegal_answer or game.detail, game.detail)
                self.moves_on_opening += played_on_opening_stone(game)
        if self.spec.code:
            self._note_borders(game, "black" if as_black else "white")
        self.elapsed.update((game.elapsed or {}).get("black" if as_black else "white"))
        if self.profile is not None:
            self.profile.update(
                (first + 2 * turn + 1, notes.get("phase"), notes.get("candidates"))
                for turn, notes in enumerate(own)
                if notes is not None
            )

    def _note_borders(self, game: Game, colour: Colour) -> None:
        joined = "own" if game.reason == "connected" and game.winner == colour else "none"
        joined = "wrong" if joined_wrong_borders(game, colour) else joined
        self.borders[hash((colour, game.moves))] = colour, joined


def seconds_per_move(sides: list[Side]) -> float:
    moves = sum(side.moves for side in sides)
    return fsum(time for side in sides for time in side.game_seconds) / moves if moves else nan


def mean_of(sides: list[Side], measure: str) -> float:
    reports = sum(side.reports[measure] for side in sides)
    return sum(side.work[measure] for side in sides) / reports if reports else nan


class Score:
    """The result of one pairing. Without a game, its rates and limits are NaN."""

    def __init__(
        self, pairing: Pairing, line_up: tuple[str, ...] = (), *, profiled: bool = False
    ) -> None:
        self.pairing, self.line_up = pairing, line_up
        self.a = Side(pairing.a, bool(pairing.clocks[0]), profile=Counter() if profiled else None)
        self.b = Side(pairing.b, bool(pairing.clocks[1]), profile=Counter() if profiled else None)
        self.outcomes: list[Observation] = []
        self._pair_numbers: list[int] = []
        self.sprt: Sprt | None = None
        #: The games that it has when it is finished. An early stop makes them fewer.
        self.games_due = pairing.games
        #: An earlier row with the same players and rules, whose games this row shows again.
        self.same_as: Score | None = None
        self.worker_deaths = 0
        #: Who crashed first in a game, by the game's id.
        self._crashed: dict[str, str] = {}
        #: The outcomes if that player had lost the game then.
        self._strict_outcomes: list[Observation] = []

    def add_crash(self, crash: Crash) -> None:
        """Count a crash. All crashes must be added before the first game."""
        if crash.colour is None:
            self.worker_deaths += 1
        elif 2 * pair_of(crash.game) < self.games_due:
            side = "a" if crash.colour == self.pairing.a_colour_in(crash.game) else "b"
            (self.a if side == "a" else self.b).crashes += 1
            self._crashed.setdefault(crash.game, side)

    def add(self, game: Game) -> None:
        as_black = game.a_colour == "black"
        outcome = Observation(
            game.start, as_black, game.a_won, hash(game.moves[len(game.opening) :])
        )
        self.outcomes.append(outcome)
        self._pair_numbers.append(game.pair)
        if self._crashed:
            side = self._crashed.get(game.id)
            self._strict_outcomes.append(outcome._replace(won=side == "b") if side else outcome)
        self.a.add(game, as_black=as_black)
        self.b.add(game, as_black=not as_black)

    @property
    def games(self) -> int:
        return len(self.outcomes)

    @property
    def decided_by_sprt(self) -> bool:
        is_decided = self.sprt is not None and self.sprt.accepted is not None
        return is_decided or self.pairing.has_early_stop

    @property
    def paired(self) -> bool:
        return self.pairing.openings != "none"

    @cached_property
    def tallies(self) -> list[Tally]:
        return sorted(tally(self.outcomes))  # the order in which games ended must not show

    @cached_property
    def tallies_for_ratings(self) -> list[Tally]:
        """The pair's number stands for the opening if all games have the same start.

        Games with the same number share their random numbers, in all pairings. So they may go the
        same way, as games from one opening do.
        """
        return self._tallies_by_start(set(self._pair_numbers))

    @cached_property
    def whole_pairs(self) -> list[int]:
        """The numbers of the pairs that have both of their games, in rising order."""
        return sorted(pair for pair, games in Counter(self._pair_numbers).items() if games == 2)

    def tallies_of_first(self, pairs: int) -> list[Tally]:
        """Return the same as `tallies_for_ratings`, for this many whole pairs."""
        return self._tallies_by_start(set(self.whole_pairs[:pairs]))

    def _tallies_by_start(self, pairs: set[int]) -> list[Tally]:
        numbered = zip(self.outcomes, self._pair_numbers, strict=True)
        games = [(game, number) for game, number in numbered if number in pairs]
        if len({group.opening for group in self.tallies}) > 1:
            return sorted(tally(game for game, _ in games))
        repeated = {group.as_black for group in self.tallies if group.identical}
        return sorted(
            tally(
                game._replace(opening=0 if game.as_black in repeated else number)
                for game, number in games
            )
        )

    @cached_property
    def sample(self) -> Sample:
        return sample_of(self.tallies, paired=self.paired)

    @cached_property
    def wins(self) -> int:
        return sum(group.wins for group in self.tallies)

    @property
    def rate(self) -> float:
        return self.wins / self.games if self.games else nan

    @cached_property
    def interval(self) -> win_rate.Interval:
        return win_rate.interval(self.sample) if self.games else win_rate.Interval(nan, nan)

    @property
    def elo(self) -> Rating:
        """a's lead. If one side has won every game, only a bound is known."""
        return elo_of(self.rate, self.interval)

    @cached_property
    def p_value(self) -> float:
        return win_rate.p_value(self.sample) if self.games else nan

    @property
    def wins_if_crashes_lose(self) -> int:
        return sum(each.won for each in self._strict_outcomes) if self._crashed else self.wins

    @cached_property
    def verdict(self) -> win_rate.Verdict:
        """A verdict must also hold if each game that was replayed after a crash counts as lost."""
        as_played = win_rate.verdict(self.interval, self.p_value)
        if not self._strict_outcomes:
            return as_played
        sample = sample_of(sorted(tally(self._strict_outcomes)), paired=self.paired)
        both = {as_played, win_rate.verdict(win_rate.interval(sample), win_rate.p_value(sample))}
        if both == {"stronger", "wide margin"}:
            return "stronger"
        return as_played if len(both) == 1 else "undecided"

    @cached_property
    def has_same_moves(self) -> bool:
        """Whether the two games of each pair were one game, so that both players moved alike."""
        courses = defaultdict(list)
        for game, pair in zip(self.outcomes, self._pair_numbers, strict=True):
            courses[pair].append(game.fingerprint)
        pairs = [each for each in courses.values() if len(each) == 2]
        has_moved = self.a.moves and not (self.a.forfeits or self.b.forfeits)
        return bool(pairs and has_moved) and all(first == second for first, second in pairs)

    @cached_property
    def distinct_games(self) -> int:
        return len(set(self.outcomes))

    def with_colour(self, *, as_black: bool) -> tuple[int, int]:
        """Count a's wins and games with one colour."""
        groups = [group for group in self.tallies if group.as_black == as_black]
        return sum(group.wins for group in groups), sum(group.games for group in groups)
