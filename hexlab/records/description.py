"""A record in words, as a diagram, and as plain data."""

from typing import Any

from hexlab.game.cells import SWAP
from hexlab.records.links import hexworld_link
from hexlab.records.record import Record

_HOW = {None: "", "resign": " by resignation", "timeout": " on time", "forfeit": " by forfeit"}


def printable(text: str) -> str:
    """Without line breaks or a terminal's control codes."""
    return "".join(character if character.isprintable() else " " for character in text)


def players(record: Record) -> str:
    names = {"Black": record.black_name, "White": record.white_name}
    return printable(
        " vs ".join(f"{name} ({side})" if name else side for side, name in names.items())
    )


def outcome(record: Record) -> str:
    """The number of moves, what the board shows, and what the file declares."""
    board, count = record.position(), len(record.moves)
    facts = [f"{record.size}x{record.size}", f"{count} move{'' if count == 1 else 's'}"]
    if record.swap_sides:
        when = "the set-up" if record.has_setup else "move 1"
        facts.append(f"the players changed colours after {when}")
    if SWAP in record.moves:
        facts.append("move 2 is the swap")
    if board.winner:
        facts.append(f"{board.winner.title()} has connected")
    if record.result and record.swap_sides:
        player = "first" if record.result == "black" else "second"
        facts.append(f"declared: the {player} player wins{_HOW[record.reason]}")
    elif record.result and record.result != board.winner:
        facts.append(f"declared: {record.result.title()} wins{_HOW[record.reason]}")
    elif not board.winner:
        facts.append(f"{board.to_move.title()} to move")
    return ", ".join(facts)


def as_text(record: Record) -> str:
    occasion = printable(", ".join(filter(None, [record.event, record.date, record.place])))
    lines = [players(record), occasion, outcome(record), str(record.position())]
    return "\n".join(filter(None, [*lines, " ".join(record.moves), hexworld_link(record)]))


def as_data(record: Record) -> dict[str, Any]:
    board = record.position()
    stones = {"black": board.stones("black"), "white": board.stones("white")}
    essentials = {"size": record.size, "moves": record.moves, **stones, "winner": board.winner}
    return essentials | vars(record)
