"""How often a player finds a winning move in solved positions."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from numpy.random import default_rng

from hexlab.errors import HexlabError
from hexlab.players.protocol import ForfeitError
from hexlab.players.remote import seat_for
from hexlab.records.position_lists import ListedPosition, read_positions
from hexlab.stats.sample import Tally, sample_of
from hexlab.stats.win_rate import Interval, interval
from hexlab.study.player import Entrant

SHIPPED = Path(__file__).with_name("puzzles.jsonl")


class Attempt(NamedTuple):
    """`answer` is the player's move, or how it failed to give one."""

    puzzle: ListedPosition
    answer: str

    @property
    def is_right(self) -> bool:
        return self.answer in (self.puzzle.winning_moves or ())


def read_puzzles(path: Path = SHIPPED) -> list[ListedPosition]:
    """The won positions of the file. Lost ones have no right answer."""
    positions = read_positions(path)
    for each in positions:
        if each.winning_moves is None:
            raise HexlabError(
                f"{path}, line {each.line}: no winning_moves. "
                f"`hexlab solve {path} --all --json` writes a file that has them."
            )
    if puzzles := [each for each in positions if each.winning_moves]:
        return puzzles
    raise HexlabError(f"{path}: the side to move loses in every position")


def attempts(player: Entrant, puzzles: Sequence[ListedPosition], seed: int) -> Iterator[Attempt]:
    """A fresh player takes each puzzle."""
    for puzzle in puzzles:
        with seat_for(player, puzzle.board.size, default_rng([seed, puzzle.line])) as seat:
            try:
                answer = seat.play(puzzle.board).move
            except ForfeitError as forfeit:
                answer = forfeit.reason
        yield Attempt(puzzle, answer)


def share_interval(made: Sequence[Attempt]) -> Interval:
    """Clopper and Pearson's, with each puzzle as one trial."""
    tallies = (Tally(n, True, each.is_right, 1, identical=False) for n, each in enumerate(made))
    return interval(sample_of(tallies, paired=False))
