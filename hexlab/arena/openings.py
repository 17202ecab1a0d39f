"""The moves that games start with: none, random, balanced, or a file's."""

import logging
import math
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from numpy.random import Generator, default_rng

from hexlab.arena.study import Opening, OpeningsOrder, Pairing, digest
from hexlab.errors import HexlabError
from hexlab.game.board import Board
from hexlab.game.cells import cell_index, cell_names
from hexlab.game.position import Position, position_after
from hexlab.records import parse_records
from hexlab.records.formats import format_of
from hexlab.records.links import LINK, SITE
from hexlab.text import decode, read_bytes

BUILT_IN = ("none", "random", "balanced")
MAX_FILE_BYTES = 10_000_000
_COMMENT = re.compile(rf"({SITE}#)|#.*", re.I)  # the # of a link starts none

#: Increase this whenever a built-in kind would give other openings for the same seed.
_VERSION = "1"
#: How far from even a balanced opening may be, in units of the best move's gain.
_TOLERANCE = 0.1
#: The supply of balanced openings has run out after so many draws in a row without a new one.
_PATIENCE = 500


class OpeningBook:
    """`book[pair]` depends only on the arguments here. Openings are made when first needed."""

    def __init__(
        self, source: str, size: int, swap: bool, seed: int, order: OpeningsOrder = "file"
    ) -> None:
        self._source, self._size = source, size
        self._made: list[Opening] = []
        self._supply: Iterator[Opening] | None = _supply(
            source, size, swap, order, default_rng(seed)
        )

    def __getitem__(self, pair: int) -> Opening:
        while self._supply is not None and pair >= len(self._made):
            opening = next(self._supply, None)
            if opening is not None:
                self._made.append(opening)
                continue
            self._supply = None
            if self._source != "none":
                logging.getLogger("hexlab").warning(
                    f"openings={self._source} has run out after {len(self._made):,} openings on "
                    f"{self._size}x{self._size}; they now repeat"
                )
        return self._made[pair % len(self._made)]


def describe_openings(source: str, size: int, swap: bool) -> tuple[str, int | None]:
    """A version that changes whenever the openings do, and a file's number of them."""
    if source in BUILT_IN:
        return _VERSION, None
    openings = _read(source, size, swap)
    return digest(openings), len(openings)


def partial_use(pairing: Pairing, games: int) -> str | None:
    """A warning if so many games reach only the top of a file, which may well be sorted."""
    used, count = (games + 1) // 2, pairing.openings_count or 0
    if pairing.openings_order != "file" or used >= count:
        return None
    return (
        f"The games use only the first {used:,} of the file's {count:,} openings. "
        "If the file is sorted, that is a biased sample: openings_order=shuffled draws from all."
    )


def _supply(
    source: str, size: int, swap: bool, order: OpeningsOrder, rng: Generator
) -> Iterator[Opening]:
    names = cell_names(size)
    if source not in BUILT_IN:
        listed = _read(source, size, swap)
        places = range(len(listed)) if order == "file" else rng.permutation(len(listed))
        yield from (listed[place] for place in places)
    elif source == "none":
        yield ()
    elif swap:
        yield from ((names[cell],) for cell in rng.permutation(len(names)))
    elif source == "random":
        pairs = (divmod(draw, len(names)) for draw in rng.permutation(len(names) ** 2))
        yield from ((names[black], names[white]) for black, white in pairs if black != white)
    else:
        yield from _balanced(size, rng)


def _balanced(size: int, rng: Generator) -> Iterator[Opening]:
    """One to three random stones, and a last one that evens the position.

    No position comes twice, in another order of moves or turned by half a circle.
    """
    names = cell_names(size)
    seen: set[Position] = set()
    misses = 0
    while misses < _PATIENCE:
        misses += 1
        drawn = rng.choice(len(names), rng.integers(1, 4), replace=False)
        board = Board.from_moves([names[cell] for cell in drawn], size)
        moves = _balancing_moves(board)
        for index in rng.permutation(len(moves)):
            opening = (*board.moves, moves[index])
            turned = [names[-1 - cell_index(name, size)] for name in opening]
            position = min(position_after(opening, size), position_after(turned, size))
            if position not in seen:
                seen.add(position)
                misses = 0
                yield opening
                break


def _balancing_moves(board: Board) -> list[str]:
    """Moves that put the mover ahead by half the best gain: the worth of the turn that it gives up.

    A lead is ln(R_opponent / R_mover).
    """
    from hexlab.evaluation.resistance import evaluate, evaluate_moves  # Numba is slow to import

    sign = -1 if board.to_move == "black" else 1
    ratios = evaluate_moves(board)
    if not ratios or not all(0 < ratio < math.inf for ratio in ratios.values()):
        return []
    leads = {move: sign * math.log(ratio) for move, ratio in ratios.items()}
    best_gain = max(leads.values()) - sign * math.log(evaluate(board))
    # On the smallest boards every stone is decisive, and nothing is close to even.
    slack = (_TOLERANCE if board.size > 3 else 1) * best_gain + 1e-9
    return [move for move, lead in leads.items() if abs(lead - best_gain / 2) <= slack]


def _read(source: str, size: int, swap: bool) -> list[Opening]:
    data = read_bytes(Path(source).expanduser(), max_bytes=MAX_FILE_BYTES)
    text = decode(data, source)
    lines = [_COMMENT.sub(r"\1", line) for line in unicodedata.normalize("NFKC", text).splitlines()]
    is_record = format_of("\n".join(lines)) in ("sgf", "ccgc")
    listed = _from_records(data, source, size) if is_record else _from_lines(lines, source, size)
    openings = []
    for place, moves in listed:
        try:
            board = Board.from_moves(moves, size, swap)
        except HexlabError as error:
            raise HexlabError(f"{source}, {place}: {error}") from error
        if board.winner:
            raise HexlabError(f"{source}, {place}: {board.winner} has already won")
        openings.append(board.moves)
    if not openings:
        raise HexlabError(f"{source} has no openings; write one a line, such as `a2 f6`")
    return openings


def _from_lines(lines: list[str], source: str, size: int) -> Iterator[tuple[str, Opening]]:
    for number, line in enumerate(lines, start=1):
        if LINK.search(line):
            linked = _from_records(line.encode(), f"{source}, line {number}", size)
            yield from ((f"line {number}", moves) for _, moves in linked)
        elif moves := re.findall(r"[a-zA-Z][0-9]+|[^\s,;、\"\ufeff\u200b]+", line):
            yield f"line {number}", tuple(moves)


def _from_records(data: bytes, source: str, size: int) -> Iterator[tuple[str, Opening]]:
    for number, record in enumerate(parse_records(data, source), start=1):
        if record.size != size:
            raise HexlabError(f"{source}, game {number}: its size is {record.size}, not {size}")
        if not record.alternates:
            raise HexlabError(
                f"{source}, game {number}: an opening has no set-up stones, "
                "and its moves alternate from Black"
            )
        yield f"game {number}", record.moves
