"""SGF with its variations and comments. A tree is a list of its lines, the main line first."""

import logging
from collections.abc import Iterator, Sequence
from itertools import islice

from hexlab.errors import HexlabError
from hexlab.game.cells import opponent
from hexlab.records import sgf
from hexlab.records.record import Record, Variation
from hexlab.records.sgf_syntax import all_lines, escape, games, main_line

#: In all the variations of a file, each counted from the start of its game.
MAX_VALUES = 1_000_000

_Branches = dict[str, "_Branches"]
_END = ""
_log = logging.getLogger("hexlab")


def parse(text: str) -> Iterator[list[Variation]]:
    """A fault in a variation costs only that variation, with a warning."""
    values, faults = 0, []
    for game in games(text):
        tree = [sgf.read_line(main_line(game))]
        for line in islice(all_lines(game), 1, None):
            values += len(line)
            if values > MAX_VALUES:
                break
            try:  # the game's result is the main line's
                tree.append(sgf.read_line([each for each in line if each[0] != "RE"]))
            except HexlabError as error:
                faults.append(str(error))
        yield tree
    if faults:
        _log.warning(f"variations that are left out: {len(faults):,} (the first has {faults[0]})")
    if values > MAX_VALUES:
        _log.warning(f"variations past the limit of {MAX_VALUES:,} values are left out")


def encode(tree: Sequence[Variation]) -> bytes:
    header, has_result = sgf.header_of(tree[0].record), bool(tree[0].record.result)
    about_game = [e for e in tree[0].extras.get(0, []) if e[0] == "RE" and not has_result]
    first_notes = {_notes(each, 0) for each in tree}
    in_header = len(first_notes) == 1
    header += _properties(about_game) + (first_notes.pop() if in_header else "")
    root: _Branches = {}
    for number, line in enumerate(tree):
        branches, record = root, line.record
        for ply, nodes in enumerate(sgf.nodes_of(record)):
            if (ply or not in_header) and (notes := _notes(line, ply)):
                nodes[:1] = [(nodes[0] if nodes else ";") + notes]
            for node in nodes:
                branches = branches.setdefault(node, {})
        if number and record.reason:
            branches = branches.setdefault(_giving_up(record), {})
        branches[_END] = {}
    return sgf.file_of([header, *_rows(root)])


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
    return f";{sgf.letter(loser)}[{'resign' if record.reason == 'resign' else 'forfeit'}]"


def _rows(branches: _Branches) -> list[str]:
    """Where a line ends and another goes on, an empty node keeps the two apart."""
    nodes = []
    while len(branches) == 1:
        ((node, branches),) = branches.items()
        nodes += [node] if node else []
    variations = (_rows({node or ";": later}) for node, later in branches.items())
    return [*sgf.in_rows(nodes), *("(" + "\n".join(rows) + ")" for rows in variations)]
