"""Write SGF by its specification, with variations and comments."""

import re
from collections.abc import Sequence

from hexlab import __version__
from hexlab.errors import coded
from hexlab.game.cells import SWAP, Colour, opponent
from hexlab.records.record import Record, Variation
from hexlab.records.sgf import REASONS, TEXT_FIELDS
from hexlab.records.sgf_syntax import escape

_Branches = dict[str, "_Branches"]
_END = ""
#: The date of an SGF file has no time of day.
_TIME_OF_DAY = re.compile(r" (\d\d:\d\d)$")


def left_out(trees: Sequence[Sequence[Variation]]) -> list[str]:
    """Name the things that the games have and their files will not have."""
    times = (_TIME_OF_DAY.search(tree[0].record.date) for tree in trees)
    first = next(filter(None, times), None)
    return [coded("timeOfDay", "the time of day ({time})", time=first[1])] if first else []


def encode(tree: Sequence[Variation]) -> bytes:
    """Return the file of one game. `tree` has its lines, the main line first."""
    header, has_result = _header(tree[0].record), bool(tree[0].record.result)
    about_game = [e for e in tree[0].extras.get(0, []) if e[0] == "RE" and not has_result]
    first_notes = {_notes(each, 0) for each in tree}
    in_header = len(first_notes) == 1
    header += _properties(about_game) + (first_notes.pop() if in_header else "")
    root: _Branches = {}
    for number, line in enumerate(tree):
        branches, record = root, line.record
        for ply, nodes in enumerate(_nodes(record)):
            if (ply or not in_header) and (notes := _notes(line, ply)):
                nodes[:1] = [(nodes[0] if nodes else ";") + notes]
            for node in nodes:
                branches = branches.setdefault(node, {})
        if number and record.reason:
            branches = branches.setdefault(_giving_up(record), {})
        branches[_END] = {}
    text = "\n".join([header, *_rows(root)])
    return f"({text})\n".encode("utf-8", "replace")


def _notes(line: Variation, ply: int) -> str:
    extras = [each for each in line.extras.get(ply, []) if each[0] != "RE"]
    return _properties([*extras, ("C", text)] if (text := line.comments.get(ply)) else extras)


def _properties(properties: list[tuple[str, str]]) -> str:
    """SGF has each name once in a node, with all its values."""
    values = dict.fromkeys((name for name, _ in properties), "")
    for name, value in properties:
        values[name] += f"[{escape(value)}]"
    return "".join(name + text for name, text in values.items())


def _giving_up(record: Record) -> str:
    loser = opponent(record.declared_colour() or "black")
    return f";{_letter(loser)}[{'resign' if record.reason == 'resign' else 'forfeit'}]"


def _rows(branches: _Branches) -> list[str]:
    """Where a line ends and another goes on, an empty node keeps the two apart."""
    nodes = []
    while len(branches) == 1:
        ((node, branches),) = branches.items()
        nodes += [node] if node else []
    variations = (_rows({node or ";": later}) for node, later in branches.items())
    shared = ["".join(nodes[start : start + 10]) for start in range(0, len(nodes), 10)]
    return [*shared, *("(" + "\n".join(rows) + ")" for rows in variations)]


def _header(record: Record) -> str:
    header = f";FF[4]GM[11]CA[UTF-8]AP[hexlab:{__version__}]SZ[{record.size}]"
    for name, field in TEXT_FIELDS.items():
        text = getattr(record, field)
        if name == "DT":
            text = _TIME_OF_DAY.sub("", text)
        if text:
            header += f"{name}[{escape(text)}]"
    if record.result:
        header += f"RE[{_letter(record.result)}+{REASONS[record.reason] if record.reason else ''}]"
    return header


def _nodes(record: Record) -> list[list[str]]:
    """Return the nodes that set the game up, and then those of each move."""
    turns = (*record.colours, record.to_move or "black")
    is_set_up = record.has_setup or turns[0] == "white"
    nodes = [[f";{_setup(record)}PL[{_letter(turns[0])}]"] if is_set_up else []]
    nodes += ([f";{_letter(c)}[{move}]"] for c, move in zip(turns, record.moves, strict=False))
    if record.swap_sides:
        ply, swapper = (0, turns[0]) if record.has_setup else (1, "white")
        nodes[ply].append(f";{_letter(swapper)}[swap-sides]")
    if record.moves[1:2] == (SWAP,) and turns[2] == "white":
        nodes[2].append(";B[pass]")  # or the swap would be read as a change of sides
    if record.moves and turns[-1] == turns[-2]:
        nodes[-1].append(f";PL[{_letter(turns[-1])}]")
    return nodes


def _setup(record: Record) -> str:
    stones = {"AB": record.setup_black, "AW": record.setup_white}
    return "".join(f"{name}[{']['.join(cells)}]" for name, cells in stones.items() if cells)


def _letter(colour: Colour) -> str:
    return colour[0].upper()
