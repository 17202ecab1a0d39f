"""`hexlab show` and `hexlab convert`."""

import json
import logging
from argparse import ArgumentParser, Namespace
from os.path import isdir
from pathlib import Path
from typing import TYPE_CHECKING

from hexlab.cli.options import Commands, add_record_options
from hexlab.cli.overview import add_command
from hexlab.errors import HexlabError

if TYPE_CHECKING:
    from hexlab.records.record import Record, Variation

_PICTURES = ("png", "svg", "pdf")


def register(commands: Commands) -> None:
    show = add_command(commands, "show", example="game.sgf -o board.png")
    _add_source(show, "FILE")
    show.add_argument("--json", action="store_true", help="print a line of JSON for each game")
    show.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="PICTURE",
        help="draw the game into a PNG, SVG or PDF file",
    )
    show.set_defaults(handler=_show)

    convert = add_command(commands, "convert", example="game.txt game.sgf --to sgf")
    _add_source(convert, "SOURCE")
    convert.add_argument(
        "destination", metavar="DEST", help="a file, or a folder that gets a file for each game"
    )
    convert.add_argument("--to", choices=("sgf", "ccgc"), required=True, help="the format to write")
    convert.set_defaults(handler=_convert)

    for command in (show, convert):
        command.add_argument("--force", action="store_true", help="overwrite existing files")


def _add_source(command: ArgumentParser, name: str) -> None:
    command.add_argument(
        "source", metavar=name, help="a record file, link, move list or run folder"
    )
    command.add_argument(
        "--game", type=int, metavar="N", help="take only this game, counted from 1"
    )
    add_record_options(command)


def _chosen_games(arguments: Namespace, *, variations: bool) -> "list[list[Variation]]":
    from hexlab.records.formats import content_of, parse_trees
    from hexlab.records.record import Variation

    source, number = arguments.source, arguments.game
    if isdir(source):  # noqa: PTH112 (Path raises for a long link)
        from hexlab.cli.run_records import run_records

        games = [[Variation(record, {})] for record in run_records(Path(source))]
    else:
        games = parse_trees(
            *content_of(source), arguments.rows, arguments.size, variations=variations
        )
    if number is None:
        return games
    if not 1 <= number <= len(games):
        raise HexlabError(f"{source} has no game {number}: its last is game {len(games)}")
    return [games[number - 1]]


def _show(arguments: Namespace) -> None:
    from hexlab.records.description import as_data, as_text

    games = [tree[0].record for tree in _chosen_games(arguments, variations=False)]
    if arguments.output:
        _save_picture(games, arguments.output, force=arguments.force)
    if arguments.json:
        for game in games:
            print(json.dumps(as_data(game)))
    elif arguments.output:
        print(arguments.output)
    elif len(games) == 1:
        print(as_text(games[0]))
    else:
        for number, game in enumerate(games, 1):
            print(f"Game {number}: {as_text(game)}\n")


def _save_picture(games: "list[Record]", path: Path, *, force: bool) -> None:
    file_format = path.suffix.lower().removeprefix(".")
    if file_format not in _PICTURES:
        raise HexlabError(f"{path}: a picture's name must end in .png, .svg or .pdf")

    from hexlab.records.files import write_file
    from hexlab.report.board_picture import picture

    write_file(path, picture(games[0], file_format), force=force)
    if len(games) > 1:
        logging.getLogger("hexlab").warning(
            f"the picture shows game 1 of {len(games):,}; choose another with --game N"
        )


def _convert(arguments: Namespace) -> None:
    from hexlab.records.files import write_trees

    games = _chosen_games(arguments, variations=True)
    files = write_trees(games, arguments.destination, to=arguments.to, force=arguments.force)
    count = "1 game" if len(games) == 1 else f"{len(games):,} games"
    print(f"{count} written to {files[0] if len(files) == 1 else files[0].parent}")
