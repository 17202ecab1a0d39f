"""The record format of the Chinese University Computer Games Championship (CCGC).

    {[HEX][first R][second B][先手胜][2017.07.29 14:00 重庆][2017 CCGC];R(E,7);B(E,6)}

R (red) is hexlab's Black and B (blue) its White. Row 1 is at the bottom.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from hexlab.errors import HexlabError, coded
from hexlab.game.cells import SWAP, Colour, already_taken, cell_index, off_the_board
from hexlab.game.chains import shortest_chain
from hexlab.records.record import Record, Variation, at_move, cut_off, excerpt, not_hex

Rows = Literal["bottom", "top"]

SIZE = 11
RESULTS: dict[Colour | None, str] = {"black": "先手胜", "white": "后手胜", None: "未完成"}
TEXT_FIELDS = ("black_name", "white_name", "date", "place", "event")

_WINNERS: dict[str, Colour] = {"先手": "black", "后手": "white"}
_RESULT = re.compile("[先后]手胜|未完成|未结束")
MARK = "MARK"
_BRACKETS = str.maketrans("[]{}［］｛｝", "()()（）（）")
# Each delimiter may also be typed full-width.
_GAME_OR_DEBRIS = re.compile(r"[{｛\[［]")
_FIELD = re.compile(r"\s*+[\[［]([^\]］]*+)[\]］]")
_MOVE = re.compile(
    r"[\s;；]*+([RB])\s*+[(（]\s*+([A-Z])\s*+[,，]\s*+(\d{1,4})\s*+[)）]"
    r"(?:[\s;；]*+MARK\s*+[\[［]([^\]］]{0,9})[\]］])?",
    re.IGNORECASE,
)
_SEPARATORS = re.compile(r"[\s;；]*")
_CLOSE = re.compile(r"[}｝]")
_DATE = re.compile(
    r"(\d{4})[-./年](\d\d?)[-./月](\d\d?)(?!\d)日?(?:[-\sT]*+(\d\d?)[-:：](\d\d)(?:[-:：]\d\d)?)?"
)


def parse(text: str, rows: Rows) -> Iterator[Variation]:
    position = 0
    while start := _GAME_OR_DEBRIS.search(text, position):
        if start[0] not in "{｛":
            raise HexlabError(f"{excerpt(text, start.start())} stands outside a game's braces")
        game, position = _game(text, start.end(), rows)
        yield game


def _game(text: str, position: int, rows: Rows) -> tuple[Variation, int]:
    fields: list[str] = []
    while field := _FIELD.match(text, position):
        fields.append(" ".join(field[1].split()))
        position = field.end()
    if len(fields) == 1 and _RESULT.search(fields[0]):  # one team writes only the winner
        fields = ["HEX", "", "", *fields]
    if fields and fields[0].upper() not in ("HEX", "ＨＥＸ"):
        raise not_hex(f"the first field is {excerpt(fields[0])}")
    moves: list[str] = []
    colours: list[Colour] = []
    marks: dict[int, list[tuple[str, str]]] = {}
    while move := _MOVE.match(text, position):
        colour, column, row = move[1].upper(), move[2].lower(), int(move[3])
        cell = f"{column}{row if rows == 'top' else SIZE + 1 - row}"
        if not ("a" <= column <= "k" and 1 <= row <= SIZE):
            raise at_move(len(moves) + 1, off_the_board(_written(move), SIZE))
        if cell in moves:
            raise at_move(len(moves) + 1, already_taken(_written(move)))
        moves.append(cell)
        colours.append("black" if colour == "R" else "white")
        if move[4] is not None:
            marks[len(moves)] = [(MARK, move[4].strip())]
        position = move.end()
    close = _CLOSE.search(text, position)
    if not close:
        raise cut_off(len(moves))
    if not _SEPARATORS.fullmatch(text, position, close.start()):
        unread = excerpt(text[position : close.end()].lstrip("; \r\n"))
        cause = coded("notACcgcMove", "expected a move such as R(E,7), not {text}", text=unread)
        raise at_move(len(moves) + 1, HexlabError(cause))
    if not fields:
        raise HexlabError("the header is missing: a game starts with {[HEX]")
    _, first, second, result, when_and_where, event = [*fields, *[""] * 5][:6]
    first, second = _without_colours(first, second)
    date, place = _date_and_place(when_and_where)
    record = Record(
        tuple(moves),
        size=SIZE,
        colours=tuple(colours),
        black_name=first,
        white_name=second,
        result=_winner(result),
        date=date,
        place=place,
        event=event,
    )
    return Variation(record, {}, marks), close.end()


def _winner(result: str) -> Colour | None:
    """A result that names both sides, such as 先手/后手胜, is a form that was left unfilled."""
    named = [colour for word, colour in _WINNERS.items() if word in result]
    return named[0] if len(named) == 1 and "胜" in result else None


def _without_colours(first: str, second: str) -> tuple[str, str]:
    """The names end in " R" and " B". Some teams leave out the space, in both."""
    red, blue = (re.fullmatch(f"(.*[^A-Z ]){mark}", n) for mark, n in (("R", first), ("B", second)))
    if red and blue:
        return red[1], blue[1]
    return re.sub("(^| )R$", "", first), re.sub("(^| )B$", "", second)


def _written(move: re.Match[str]) -> str:
    return f"{move[1]}({move[2]},{move[3]})"


def _date_and_place(field: str) -> tuple[str, str]:
    found = _DATE.match(field)
    if not found:
        return "", field
    year, month, day, hour, minute = found.groups()
    time = f" {hour:0>2}:{minute}" if hour else ""
    return f"{year}-{month:0>2}-{day:0>2}{time}", field[found.end() :].strip()


def keeps_date(date: str) -> bool:
    """The date and the place share a field, so only a usual date can be told from the place."""
    return not _date_and_place(fitted(date.replace("-", ".")))[1]


def looks_upside_down(record: Record) -> bool:
    """Whether only the other way of counting rows ends the game on its last move."""
    if len(record.moves) < 2 * SIZE - 1:
        return False
    last = record.colours[-1]
    cells = [cell for cell, own in zip(record.moves, record.colours, strict=True) if own == last]
    flipped = [f"{cell[0]}{_other_row(cell)}" for cell in cells]
    return _last_stone_wins(flipped, last) and not _last_stone_wins(cells, last)


def _last_stone_wins(cells: list[str], colour: Colour) -> bool:
    *before, last = (1 << cell_index(cell, SIZE) for cell in cells)
    stones = sum(before)
    wins = bool(shortest_chain(stones | last, colour, SIZE))
    return wins and not shortest_chain(stones, colour, SIZE)


def _other_row(cell: str) -> int:
    return SIZE + 1 - int(cell[1:])


def obstacle(record: Record) -> str | None:
    """Name something in the game that this format cannot express."""
    if record.size != SIZE:
        return coded("otherSize", "a {size}x{size} board (only 11x11)", size=record.size)
    if record.swap_sides or SWAP in record.moves:
        return coded("swap", "a swap")
    if record.has_setup:
        return coded("setupStones", "set-up stones")
    return None if record.alternates else coded("outOfTurn", "moves out of turn")


def fitted(text: str) -> str:
    """Put the text on one line, with parentheses for brackets and _ for what GB2312 lacks."""
    return "".join(map(_fitted_character, " ".join(text.split()).translate(_BRACKETS)))


def _fitted_character(character: str) -> str:
    # Files are read as GB18030, which gives two of GB2312's codes to other characters (· and —).
    try:
        character.encode("gb18030").decode("gb2312")
    except UnicodeError:
        return "_"
    return character if character.isprintable() else "_"


def header_fields(record: Record) -> tuple[str, str, str, str, str]:
    """Return the first player, the second player, the result, the time and place, the event."""
    return (
        fitted(f"{record.black_name} R"),
        fitted(f"{record.white_name} B"),
        RESULTS[record.result],
        fitted(f"{record.date.replace('-', '.')} {record.place}"),
        fitted(record.event),
    )


def left_out(tree: Sequence[Variation]) -> list[str]:
    """Name the things that the game has and its file will not have."""
    main = tree[0]
    names = {name for extras in main.extras.values() for name, _ in extras} - {MARK}
    has = {
        coded("variations", "variations"): len(tree) > 1,
        coded("comments", "comments"): main.comments,
        coded("properties", "the SGF properties {names}", names=", ".join(sorted(names))): names,
        coded("howItEnded", "how the game ended"): main.record.reason,
    }
    return [words for words, is_there in has.items() if is_there]


def encode(game: Variation) -> bytes:
    """Return the file of a game that has no `obstacle`."""
    record = game.record
    text = "".join(f"[{field}]" for field in ("HEX", *header_fields(record)))
    for number, (colour, cell) in enumerate(zip(record.colours, record.moves, strict=True), 1):
        text += f";{'R' if colour == 'black' else 'B'}({cell[0].upper()},{_other_row(cell)})"
        if (mark := dict(game.extras.get(number, [])).get(MARK)) is not None:
            text += f"{MARK}[{fitted(mark)[:9]}]"
    return f"{{{text}}}".encode("gb18030")
