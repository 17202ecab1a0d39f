"""A run's moves as arrays to train on."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from hexlab.analysis.results import Results
from hexlab.arena.journal import Game
from hexlab.errors import HexlabError
from hexlab.game.board import Board
from hexlab.game.cells import STONE, SWAP, cell_index


def export_arrays(run: Results, destination: Path, size: int | None = None) -> int:
    """Write a row for each stone that a player chose, in the order of the schedule; count them."""
    size = _the_size(run, size)
    places = {pairing.key: place for place, pairing in enumerate(run.study.pairings)}
    lengths = {
        game.id: (places[game.pairing], game.pair, game.a_colour, len(_chosen(game)))
        for game in run.counted_games()
        if game.size == size
    }
    starts, count = {}, 0
    for game_id in sorted(lengths, key=lengths.__getitem__):
        starts[game_id], count = count, count + lengths[game_id][-1]
    if not count:
        raise HexlabError(f"{run.path} has no moves to export yet")
    board = count, size, size
    layout: dict[str, Any] = {
        "cells": (np.int8, board),
        "mover": (np.int8, count),
        "move": (np.int16, count),
        "policy": (np.float32, board),
        "value": (np.float32, count),
        "won": (bool, count),
    }
    # The arrays are filled on disk, since a large run's would not fit in memory.
    with TemporaryDirectory(dir=destination.parent, ignore_cleanup_errors=True) as folder:
        arrays: dict[str, Any] = {
            name: np.memmap(Path(folder, name), kind, "w+", shape=shape)
            for name, (kind, shape) in layout.items()
        }
        for game in run.counted_games():
            for place, row in enumerate(_rows(game), starts[game.id]) if game.id in starts else ():
                for array, value in zip(arrays.values(), row, strict=True):
                    array[place] = value
        np.savez_compressed(Path(folder, "all.npz"), **arrays)
        Path(folder, "all.npz").replace(destination)
    return count


def _the_size(run: Results, size: int | None) -> int:
    sizes = sorted({pairing.size for pairing in run.study.pairings})
    if size in sizes or (size is None and len(sizes) == 1):
        return size or sizes[0]
    raise HexlabError(
        f"{run.path} has games of size {', '.join(map(str, sizes))}; pick one with --size"
    )


def _chosen(game: Game) -> set[int]:
    """The plies that are neither part of the opening nor a swap."""
    plies = enumerate(zip(game.moves, game.decisions, strict=True))
    return {ply for ply, (move, notes) in plies if notes is not None and move != SWAP}


def _rows(game: Game) -> Iterator[tuple[Any, ...]]:
    board, chosen = Board(game.size, game.swap), _chosen(game)
    for ply, (move, notes) in enumerate(zip(game.moves, game.decisions, strict=True)):
        if ply in chosen and notes is not None:
            visits = {cell: n for cell, n in notes.get("visits", {}).items() if cell != SWAP}
            policy = np.zeros((game.size, game.size))
            for cell, count in (visits or {move: 1}).items():
                policy.flat[cell_index(cell, game.size)] = count
            value, won = notes.get("value"), game.winner == board.to_move
            played = board.cells, STONE[board.to_move], cell_index(move, game.size)
            yield *played, policy / policy.sum(), np.nan if value is None else value, won
        board = board.play(move)
