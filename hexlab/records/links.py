"""Links to HexWorld and TRMPH, which hold a board's size and its moves."""

import logging
import re
from collections.abc import Iterator
from urllib.parse import unquote

from hexlab.errors import HexlabError
from hexlab.game.cells import SWAP, Colour, opponent
from hexlab.records.main_line import MainLine
from hexlab.records.record import Record, Variation, excerpt

SITE = r"(?:hexworld\.org/board|trmph\.com/hex/board)/?"
LINK = re.compile(rf"{SITE}#([\w:,%]*)", re.I)

_PARTS = re.compile(r"([0-9]{1,4})?(?:x([0-9]{1,4}))?[^,]*(?:,([^,]*))?(?:,(.*))?")
# Without a comma, a link has only its size and display options, such as 11r9c1. Anything else
# after those is taken for moves.
_STRAY_MOVE = re.compile(
    r"^[0-9]*+(?:x[0-9]+)?+(?:r[0-9]+|c[01](?![0-9])|[a-z](?![0-9]))*+(.+)", re.I
)
_MOVE = re.compile(r"[a-zA-Z][0-9]{1,4}|:[sSp]|:[rf][bw]")


def parse(text: str) -> Iterator[Record]:
    return (_record(unquote(link[1])) for link in LINK.finditer(text))


def parse_trees(text: str) -> Iterator[list[Variation]]:
    """The main line ends at the position shown. The moves after a second comma are a variation."""
    for link in LINK.finditer(text):
        board, *parts = unquote(link[1]).split(",")
        lines = dict.fromkeys([",".join([board, *parts[:1]]), f"{board},{''.join(parts)}"])
        yield [Variation(_record(line), {}) for line in list(lines)[: 1 + bool(parts)]]


def _record(fragment: str) -> Record:
    parts = _PARTS.match(fragment)
    assert parts is not None, "every part is optional"
    columns, rows, shown, later = parts.groups("")
    if "," not in fragment and (stray := _STRAY_MOVE.search(fragment)):
        raise HexlabError(
            f"the link lacks the comma before its moves, as in #{columns or 11},{stray[1]}"
        )
    if rows not in ("", columns):
        raise HexlabError(f"the board must be square, not {columns}x{rows}")
    if unread := _MOVE.sub(" ", shown).split():
        raise HexlabError(f"cannot read {excerpt(unread[0])} among the link's moves")
    if later.strip(","):
        logging.getLogger("hexlab").warning(
            "the moves after the link's second comma come after the position that it shows, "
            "and are left out; remove that comma to read them"
        )
    line = MainLine(int(columns or 11))
    for move in _MOVE.findall(shown):
        if move in (":s", ":S"):
            line.swap(line.next_in_turn, moves_the_stones=move == ":s")
        elif move[:2] in (":r", ":f"):
            loser: Colour = "black" if move[2] == "b" else "white"
            line.play(loser, "resign" if move[1] == "r" else "forfeit")
        else:
            line.play(line.next_in_turn, "pass" if move == ":p" else move.lower())
    return line.record(result=line.winner_by_giving_up, reason=line.given_up and line.given_up[1])


def hexworld_link(record: Record) -> str:
    """A link has no set-up stones and no moves out of turn, so passes stand in for them."""
    stones: list[tuple[Colour, str]] = [("black", cell) for cell in record.setup_black]
    stones += [("white", cell) for cell in record.setup_white]
    stones += zip(record.colours, record.moves, strict=True)
    words: list[str] = []
    turn: Colour = "black"
    for colour, move in stones:
        words += [":p"] * (colour != turn) + [":s" if move == SWAP else move]
        turn = opponent(colour)
    words += [":p"] * (record.to_move != turn)
    changed_sides = record.swap_sides and not record.has_setup
    if changed_sides:
        words.insert(1, ":S")
    if record.result and record.reason:
        loser = record.result if record.swap_sides else opponent(record.result)
        words.append(f":{'r' if record.reason == 'resign' else 'f'}{loser[0]}")
    return f"https://hexworld.org/board/#{record.size}c1,{''.join(words)}"
