"""`hexlab solve`."""

import json
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from hexlab.cli.options import Commands, add_record_options
from hexlab.cli.overview import add_command

if TYPE_CHECKING:
    from hexlab.game.board import Board
    from hexlab.search.solving import Solution


def register(commands: Commands) -> None:
    solve = add_command(commands, "solve", example='"a2 c3" --size 5')
    solve.add_argument(
        "position",
        metavar="POSITION",
        help="moves such as 'a2 f6', a link, a record or a .jsonl file",
    )
    add_record_options(solve)
    solve.add_argument("--move", type=int, metavar="N", help="solve the position after N moves")
    solve.add_argument(
        "--time", type=float, default=60, metavar="S", help="CPU seconds per position (default: 60)"
    )
    solve.add_argument(
        "--memory",
        type=float,
        default=500,
        metavar="MB",
        help="the size of the transposition table (default: 500)",
    )
    solve.add_argument("--all", action="store_true", help="find every winning move")
    solve.add_argument("--json", action="store_true", help="print a line of JSON for each position")
    solve.set_defaults(handler=_solve)


def _solve(arguments: Namespace) -> None:
    from hexlab.search.solving import solve

    boards = _boards(arguments)
    for number, board in enumerate(boards, 1):
        found = solve(board, arguments.time, all_moves=arguments.all, memory=arguments.memory)
        if arguments.json:
            print(json.dumps(_as_data(board, found, with_all=arguments.all)), flush=True)
        else:
            prefix = f"{number}: " if len(boards) > 1 else ""
            print(prefix + _in_words(board, found, with_all=arguments.all), flush=True)


def _boards(arguments: Namespace) -> "list[Board]":
    from hexlab.errors import HexlabError
    from hexlab.game.board import Board
    from hexlab.game.cells import SWAP
    from hexlab.records import Record, read_records
    from hexlab.records.position_lists import read_positions
    from hexlab.report.formatting import counted

    text, size, after = arguments.position, arguments.size, arguments.move
    if text.lower().endswith(".jsonl"):
        boards = (each.board for each in read_positions(Path(text).expanduser(), size))
        records = [Record(board.moves, size=board.size) for board in boards]
    else:
        records = (
            read_records(text, rows=arguments.rows, size=size)
            if text.strip()
            else [Record(size=size)]
        )
    found = []
    for record in records:
        if after is not None and not 0 <= after <= len(record.moves):
            raise HexlabError(f"--move {after}: the game has {counted(len(record.moves), 'move')}")
        board, moves = record.position(after), record.moves[:after]
        is_plain = record.alternates and not board.winner
        found.append(Board.from_moves(moves, record.size, SWAP in moves) if is_plain else board)
    return found


def _as_data(board: "Board", found: "Solution", *, with_all: bool) -> dict[str, object]:
    has_history = bool(board.moves) or not board.cells.any()
    return {
        "size": board.size,
        **({"moves": board.moves} if has_history else {}),
        "to_move": board.to_move,
        "winner": found.winner,
        "move": found.move,
        "seconds": round(found.seconds, 4),
        **({"winning_moves": found.winning_moves} if with_all else {}),
    }


def _in_words(board: "Board", found: "Solution", *, with_all: bool) -> str:
    if board.winner:
        return f"{board.winner.title()} has already won."
    mover, work = board.to_move.title(), f"({found.positions:,} positions, {found.seconds:.2f} s)"
    if found.winner is None:
        return f"Unknown: the time ran out {work}. --time gives it more."
    if found.move is None:
        return f"{mover} to move loses: {found.winner.title()} wins {work}."
    if with_all and found.winning_moves is None:
        return f"{mover} to move wins with {found.move}; the time ran out on other moves {work}."
    return f"{mover} to move wins with {' '.join(found.winning_moves or [found.move])} {work}."
