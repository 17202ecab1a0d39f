"""Connections between stones. A set of cells is an int whose bit i is cell i."""

from functools import cache
from typing import NamedTuple

from hexlab.game.cells import Colour


class _Edges(NamedTuple):
    top: int
    bottom: int
    left: int
    right: int


@cache
def _edges(size: int) -> _Edges:
    top = (1 << size) - 1
    left = sum(1 << (row * size) for row in range(size))
    return _Edges(top, top << (size * (size - 1)), left, left << (size - 1))


def _borders(colour: Colour, size: int) -> tuple[int, int]:
    edges = _edges(size)
    return (edges.top, edges.bottom) if colour == "black" else (edges.left, edges.right)


def _neighbours(cells: int, size: int) -> int:
    edges = _edges(size)
    eastward, westward = (cells & ~edges.right) << 1, (cells & ~edges.left) >> 1
    return eastward | westward | (cells | eastward) >> size | (cells | westward) << size


def _waves(start: int, stones: int, size: int) -> list[int]:
    """The stones 0, 1, 2, ... steps away from `start`."""
    waves, wave = [], start & stones
    while wave:
        waves.append(wave)
        stones &= ~wave
        wave = _neighbours(wave, size) & stones
    return waves


def joins_borders(through: int, stones: int, colour: Colour, size: int) -> bool:
    """Whether the group of `stones` that holds the cell `through` wins."""
    first, last = _borders(colour, size)
    if not (stones & first and stones & last):
        return False
    group = sum(_waves(1 << through, stones, size))
    return bool(group & first and group & last)


def completing_cells(stones: int, colour: Colour, size: int) -> int:
    """The cells, free or not, that touch both borders, directly or through `stones`."""
    first, last = _borders(colour, size)
    return _touching(first, stones, size) & _touching(last, stones, size)


def _touching(border: int, stones: int, size: int) -> int:
    """The cells of the border, and the neighbours of the stones that are joined to it."""
    touching, wave = border, border & stones
    while wave:
        stones ^= wave
        touching |= _neighbours(wave, size)
        wave = touching & stones
    return touching


def shortest_chain(stones: int, colour: Colour, size: int) -> list[int]:
    """The cells of a shortest path between the colour's borders; empty if there is none."""
    first, last = _borders(colour, size)
    chain: list[int] = []
    waves = _waves(last, stones, size)
    arrival = next((step for step, wave in enumerate(waves) if wave & first), -1)
    reachable = first
    for wave in reversed(waves[: arrival + 1]):
        chain.append((wave & reachable).bit_length() - 1)
        reachable = _neighbours(1 << chain[-1], size)
    return chain
