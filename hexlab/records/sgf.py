"""Read SGF for Hex, as HexGui, Benzene, PlayHex and Little Golem write it."""

import logging
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, takewhile
from string import ascii_lowercase

from hexlab.errors import HexlabError, coded
from hexlab.game.cells import SWAP, Colour, cell_index, cell_name, check_size, opponent
from hexlab.records.main_line import MainLine
from hexlab.records.record import Reason, Variation, excerpt, not_hex
from hexlab.records.sgf_syntax import Property, all_lines, games, main_line, unescape

#: In all the variations of a file, each counted from the start of its game.
MAX_VALUES = 1_000_000
TEXT_FIELDS = {"PB": "black_name", "PW": "white_name", "DT": "date", "PC": "place", "EV": "event"}
REASONS: dict[Reason, str] = {"resign": "Resign", "timeout": "Time", "forfeit": "Forfeit"}

_COLOURS: dict[str, Colour] = {"B": "black", "W": "white"}
_SETUP = ("AB", "AW", "AE")
_KNOWN = {"GM", "FF", "SZ", "PL", "RE", *_COLOURS, *_SETUP, *TEXT_FIELDS}
_REWRITTEN = {*_KNOWN, "C", "CA", "AP"}
_MARKS = {"LB", "MA", "CR", "SQ", "TR", "SL", "DD", "AR", "LN"}
_OLD_HEXGUI = re.compile(r"\s*HexGui:0\.[0-9](?![0-9])", re.I)  # a swap never moved its stone
_SWAPS = (SWAP, "swap-sides", "swap")
_LETTER_PAIRS = {
    across + down: cell_name(column, row)
    for column, across in enumerate(ascii_lowercase)
    for row, down in enumerate(ascii_lowercase)
}
# Little Golem names the game only in the event.
_OTHER_EVENTS = re.compile(r"(go|gomoku|havannah|twixt|reversi|connect|amazons|dots)\d*\.", re.I)
_log = logging.getLogger("hexlab")


def parse(text: str, *, variations: bool) -> Iterator[list[Variation]]:
    """Yield each game's lines, the main line first. Skip a faulty variation, with a warning."""
    values, faults = 0, []
    for game in games(text):
        tree = [_read_line(main_line(game))]
        others = islice(all_lines(game), 1, None) if variations else ()
        for line in others:
            values += len(line)
            if values > MAX_VALUES:
                break
            try:  # the game's result is the main line's
                tree.append(_read_line([each for each in line if each[0] != "RE"]))
            except HexlabError as error:
                faults.append(error.args[0])
        yield tree
    if faults:
        english = "variations that are left out: {count:,} (the first has {cause})"
        _log.warning(coded("variationsLeftOut", english, count=len(faults), cause=faults[0]))
    if values > MAX_VALUES:
        _log.warning(f"variations past the limit of {MAX_VALUES:,} values are left out")


def _read_line(properties: list[Property]) -> Variation:
    header = dict(reversed(properties))
    if not header.keys() & _KNOWN:
        raise HexlabError("not a game record: it has no SGF property such as GM, SZ or a move")
    exchanged = _colours_are_exchanged(header, properties)
    colours = {letter: opponent(each) if exchanged else each for letter, each in _COLOURS.items()}
    is_old_hexgui = bool(_OLD_HEXGUI.match(header.get("AP", "")))
    line = MainLine(_size(header.get("SZ", "11")))
    for place, (name, value) in enumerate(properties):
        if name in colours and (word := _point(value)) in _SWAPS:
            # Old files write `swap-pieces` for a change of sides. Who moves next tells them apart.
            after = _next_colour(properties[place + 1 :], colours)
            is_true_swap = after == "black" if after else word == SWAP or exchanged
            is_true_swap &= word != "swap-sides" and not is_old_hexgui
            line.swap(colours[name], moves_the_stones=is_true_swap)
        elif name in colours:
            line.play(colours[name], _point(value))
        elif name in _SETUP:
            for cell in _points(value, line.size):
                line.set_up(_COLOURS.get(name[1]), cell)
        elif name == "PL":
            line.to_move = _COLOURS.get(value.strip()[:1].upper())
        elif name == "C" and value.strip():
            line.comment(unescape(value, line_break="\n"))
        elif name not in (*_REWRITTEN, "(", ")"):
            line.keep(name, _extra_value(name, unescape(value, line_break="\n")))
    result, reason = _result(header.get("RE", ""))
    if not result and header.get("RE", "").strip():  # such as Void
        line.extras.setdefault(0, []).append(("RE", unescape(header["RE"])))
    if line.given_up:
        if "RE" not in header and not exchanged:
            result = line.winner_by_giving_up
        reason = reason or line.given_up[1]
    if header.get("EV") == "null":  # Little Golem's word for no event
        del header["EV"]
    texts = {field: unescape(header[name]) for name, field in TEXT_FIELDS.items() if name in header}
    record = line.record(result=result, reason=reason if result else None, **texts)
    comments = {ply: "\n".join(each) for ply, each in line.comments.items() if each}
    return Variation(record, comments, line.extras, tuple(line.simplified))


def _extra_value(name: str, value: str) -> str:
    """A mark's cells are written as `a1`, like the moves."""
    if name not in _MARKS:
        return value
    first, colon, rest = value.partition(":")
    return _point(first) + colon + (rest if name == "LB" else _point(rest))


def _next_colour(properties: list[Property], colours: dict[str, Colour]) -> Colour | None:
    """Find who moves or passes next. If nobody does, take the turn that `PL` gives."""
    told = None
    for name, value in takewhile(lambda each: each[0] not in _SETUP, properties):
        if name in colours and _point(value) not in ("resign", "forfeit"):
            return colours[name]
        told = _COLOURS.get(value.strip()[:1].upper()) if name == "PL" else told
    return told


def _colours_are_exchanged(header: dict[str, str], properties: list[Property]) -> bool:
    """Whether W is the first player, as on Little Golem. Refuses the records of other games."""
    if header.get("GM", "11").strip() != "11":
        raise not_hex(f"GM is {excerpt(header['GM'])}, and Hex is 11")
    first, move = next((pair for pair in properties if pair[0] in _COLOURS), ("", ""))
    little_golem = "littlegolem" in header.get("SO", "").lower()
    letter_pairs = move.strip().lower() in _LETTER_PAIRS
    if "GM" in header:
        return first == "W" and letter_pairs and little_golem
    if _OTHER_EVENTS.match(header.get("EV", "")):
        raise not_hex(f"the event is {excerpt(header['EV'])}")
    if "KM" in header or "HA" in header or (letter_pairs and first == "B"):
        raise not_hex("it has no GM[11] and is written like Go")
    return first == "W" and (letter_pairs or little_golem)


def _size(value: str) -> int:
    sides = re.fullmatch(r"([0-9]{1,4})(?::\1)?", "".join(value.split()))
    if not sides:
        raise HexlabError(f"SZ must be the side of a square board, not {excerpt(value)}")
    return int(sides[1])


@lru_cache(maxsize=2048)
def _point(value: str) -> str:
    word = "".join(value[:40].split()).lower()
    return _LETTER_PAIRS.get(word, word)


def _points(value: str, size: int) -> list[str]:
    """List no cell, one cell, or the rectangle between two corners, as in `a1:b2`."""
    first, colon, last = value.partition(":")
    if not colon:
        return [_point(value)] if value.strip() else []
    corners = [divmod(cell_index(_point(each), check_size(size)), size) for each in (first, last)]
    rows, columns = (range(min(ends), max(ends) + 1) for ends in zip(*corners, strict=True))
    return [cell_name(column, row) for row in rows for column in columns]


def _result(value: str) -> tuple[Colour | None, Reason | None]:
    declared = re.match(r"\s*+([BW])(?:LACK|HITE)?\b\s*+\+?\s*+(.?)", value.upper())
    if not declared:
        return None, None
    reason = next((reason for reason, word in REASONS.items() if word[0] == declared[2]), None)
    return _COLOURS[declared[1]], reason
