"""A run's moves as arrays to train on."""

from collections.abc import Iterator
from contextlib import ExitStack
from itertools import accumulate
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from numpy.lib.format import write_array_header_1_0
from numpy.typing import NDArray

from hexlab.analysis.results import Results
from hexlab.errors import HexlabError
from hexlab.game.board import Board
from hexlab.game.cells import STONE, SWAP, cell_index
from hexlab.study.game import Game


def export_arrays(run: Results, destination: Path, size: int | None = None) -> int:
    """Write a row for each stone that a player chose, in the order of the schedule; count them."""
    size = _the_size(run, size)
    lengths = {game.place: _count_rows(game) for game in run.counted_games() if game.size == size}
    places = sorted(lengths)
    *firsts, count = accumulate(map(lengths.__getitem__, places), initial=0)
    if not count:
        raise HexlabError(f"{run.path} has no moves to export yet")
    starts, layout = dict(zip(places, firsts, strict=True)), _layout(size)
    # A large run's arrays would not fit in memory. A memory map would crash on a full disk, so
    # they are put together in plain files.
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(dir=destination.parent)))
        files = {name: stack.enter_context((folder / name).open("w+b")) for name in layout}
        for game in (each for each in run.counted_games() if lengths.get(each.place)):
            columns = zip(*_rows(game), strict=True)
            for (name, kind), column in zip(layout.items(), columns, strict=True):
                files[name].seek(starts[game.place] * kind.itemsize)
                files[name].write(np.array(column, kind.base).tobytes())
        with ZipFile(folder / "all.npz", "w", ZIP_DEFLATED) as archive:
            for name, kind in layout.items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    shape = {"shape": (count, *kind.shape), "fortran_order": False}
                    write_array_header_1_0(member, shape | {"descr": kind.base.str})
                    files[name].seek(0)
                    copyfileobj(files[name], member)
        (folder / "all.npz").replace(destination)
    return count


def network_examples(run: Results, size: int | None = None) -> dict[str, NDArray[np.float32]]:
    """Return the planes, policy and result of each chosen move, from the mover's side."""
    from hexlab.evaluation.network import network_inputs  # Numba is slow to import

    size = _the_size(run, size)
    games = sorted(
        (game for game in run.counted_games() if game.size == size), key=lambda g: g.place
    )
    if not (rows := [row for game in games for row in _rows(game)]):
        raise HexlabError("the run has no moves to learn from yet")
    cells, movers, _, policy, _, won = map(np.array, zip(*rows, strict=True))
    by_white = movers == STONE["white"]
    policy[by_white] = policy[by_white].transpose(0, 2, 1)
    planes = network_inputs(cells, movers)
    return {"planes": planes, "policy": policy.astype(np.float32), "value": won.astype(np.float32)}


def _layout(size: int) -> dict[str, np.dtype[Any]]:
    """Return the type and shape of one row of each array."""
    return {
        "cells": np.dtype((np.int8, (size, size))),
        "mover": np.dtype(np.int8),
        "move": np.dtype(np.int16),
        "policy": np.dtype((np.float32, (size, size))),
        "value": np.dtype(np.float32),
        "won": np.dtype(bool),
    }


def _the_size(run: Results, size: int | None) -> int:
    sizes = sorted({pairing.size for pairing in run.study.pairings})
    if size in sizes or (size is None and len(sizes) == 1):
        return size or sizes[0]
    raise HexlabError(
        f"{run.path} has games of size {', '.join(map(str, sizes))}; pick one with --size"
    )


def _count_rows(game: Game) -> int:
    """An opening's stones and a swap get no row."""
    plies = zip(game.moves, game.decisions, strict=True)
    return sum(notes is not None and move != SWAP for move, notes in plies)


def _rows(game: Game) -> Iterator[tuple[Any, ...]]:
    board = Board(game.size, game.swap)
    for move, notes in zip(game.moves, game.decisions, strict=True):
        if notes is not None and move != SWAP:
            visits = {cell: n for cell, n in notes.get("visits", {}).items() if cell != SWAP}
            policy = np.zeros((game.size, game.size))
            for cell, count in (visits or {move: 1}).items():
                policy.flat[cell_index(cell, game.size)] = count
            value, won = notes.get("value"), game.winner == board.to_move
            played = board.cells, STONE[board.to_move], cell_index(move, game.size)
            yield *played, policy / policy.sum(), np.nan if value is None else value, won
        board = board.play(move)
