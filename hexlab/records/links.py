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

_SIDES = re.compile(r"([0-9]{1,4})?(?:x([0-9]{1,4}))?")
# Without a comma, a link has only its size and display options, such as 11r9c1. Anything else
# after those is taken for moves.
_STRAY_MOVE = re.compile(
    r"^[0-9]*+(?:x[0-9]+)?+(?:r[0-9]+|c[01](?![0-9])|[a-z](?![0-9]))*+(.+)", re.I
)
_MOVE = re.compile(r"[a-zA-Z][0-9]{1,4}|:[sSp]|:[rf][bw]")


def parse(text: str, *, variations: bool) -> Iterator[list[Variation]]:
    """The main line ends at the position shown. The moves after a second comma are a variation."""
    for link in LINK.finditer(text):
        board, comma, moves = unquote(link[1]).partition(",")
        shown, _, later = moves.partition(",")
        later = later.replace(",", "")
        size = _size(board, has_comma=bool(comma))
        tree = [Variation(_record(size, shown), {})]
        if later and variations:
            tree.append(Variation(_record(size, shown + later), {}))
        elif later:
            logging.getLogger("hexlab").warning(
                "the moves after the link's second comma come after the position that it shows, "
                "and are left out; remove that comma to read them"
            )
        yield tree


def _size(board: str, *, has_comma: bool) -> int:
    sides = _SIDES.match(board)
    assert sides is not None, "both are optional"
    columns, rows = sides.groups("")
    if not has_comma and (stray := _STRAY_MOVE.search(board)):
        raise HexlabError(
            f"the link lacks the comma before its moves, as in #{columns or 11},{stray[1]}"
        )
    if rows not in ("", columns):
        raise HexlabError(f"the board must be square, not {columns}x{rows}")
    return int(columns or 11)


def _record(size: int, moves: str) -> Record:
    if unread := _MOVE.sub(" ", moves).split():
        raise HexlabError(f"cannot read {excerpt(unread[0])} among the link's moves")
    line = MainLine(size)
    for move in _MOVE.findall(moves):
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
        if colour != turn:
            words.append(":p")
        words.append(":s" if move == SWAP else move)
        turn = opponent(colour)
    if record.to_move != turn:
        words.append(":p")
    if record.swap_sides and not record.has_setup:
        words.insert(1, ":S")
    if record.result and record.reason:
        loser = record.result if record.swap_sides else opponent(record.result)
        words.append(f":{'r' if record.reason == 'resign' else 'f'}{loser[0]}")
    return f"https://hexworld.org/board/#{record.size}c1,{''.join(words)}"
