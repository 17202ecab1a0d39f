"""`hexlab review` and `hexlab puzzles`."""

import json
from argparse import Namespace
from os.path import isdir
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hexlab.cli.options import (
    Commands,
    add_config_dir,
    add_language,
    add_record_options,
    check_seed,
    named_player,
)
from hexlab.cli.overview import add_command
from hexlab.cli.stopping import hear_ctrl_c_in_compiled_code
from hexlab.errors import HexlabError
from hexlab.support.outputs import Outputs

if TYPE_CHECKING:
    from pandas import DataFrame


def register(commands: Commands) -> None:
    review = add_command(commands, "review", example="game.sgf")
    review.add_argument("source", metavar="SOURCE", help="a run folder, record, link or move list")
    add_record_options(review)
    review.add_argument("--json", action="store_true", help="print a line of JSON for each mistake")
    review.add_argument(
        "--jobs", type=int, metavar="N", help="the number of worker processes (default: all cores)"
    )
    review.add_argument(
        "-o", "--output", type=Path, metavar="DIR", help="the folder for the tables and the plot"
    )
    add_language(review)
    review.set_defaults(handler=_review)

    puzzles = add_command(commands, "puzzles", example="zero")
    puzzles.add_argument(
        "words", nargs="+", metavar="PLAYER KEY=VALUE", help="a player and its settings"
    )
    add_config_dir(puzzles)
    puzzles.add_argument(
        "--file", type=Path, metavar="F", help="a file of custom puzzles, as JSON lines"
    )
    puzzles.add_argument(
        "--seed", type=int, default=0, metavar="N", help="the player's random seed (default: 0)"
    )
    puzzles.set_defaults(handler=_puzzles)


def _review(arguments: Namespace) -> None:
    from hexlab.records import read_records
    from hexlab.report.language import speaking
    from hexlab.reviewing.games import games_of, judge_moves, mistakes_in
    from hexlab.runs.run import load_run
    from hexlab.store.folder import MANIFEST
    from hexlab.store.places import folder_named

    source, folder = arguments.source, arguments.output and arguments.output.expanduser()
    if folder and (folder / MANIFEST).exists():
        raise HexlabError(f"{folder} holds a run, whose table would be lost; choose another folder")
    is_run = isdir(source)  # noqa: PTH112 (Path raises for a long link)
    if is_run and not folder and not arguments.json:
        folder = folder_named(f"review {Path(source).resolve().name}", str(Path(source).resolve()))
    if folder:
        Outputs(folder).check_free("mistakes.csv", "table.md", "table.tex")
    run = load_run(source) if is_run else None
    games = games_of(run or read_records(source, rows=arguments.rows, size=arguments.size))
    moves = judge_moves(games, jobs=arguments.jobs, progress=True)
    with speaking(arguments.language or (run.study.language if run else "en")):
        if folder and len(moves):
            sizes = sorted({game.record.size for game in games})
            _write(moves, ", ".join(f"{size}×{size}" for size in sizes), Outputs(folder))
        if arguments.json:
            for row in _rows(mistakes_in(moves)):
                print(json.dumps(row))
        else:
            _print(moves, len(games), with_sums=is_run)
            if folder and len(moves):
                print(folder)


def _rows(frame: "DataFrame") -> list[dict[str, Any]]:
    """In plain Python values, with None for a missing one."""
    return list(json.loads(frame.to_json(orient="records", double_precision=4)))


def _print(moves: "DataFrame", games: int, *, with_sums: bool) -> None:
    from hexlab.report.formatting import counted
    from hexlab.report.language import tr
    from hexlab.report.terminal import print_findings
    from hexlab.reviewing.games import mistakes_in
    from hexlab.reviewing.judge import MISTAKE
    from hexlab.reviewing.summary import costliest_table, sum_tables

    mistakes = mistakes_in(moves)
    tables = [costliest_table(mistakes)] if len(mistakes) else []
    counts = {"mistakes": counted(len(mistakes), "mistake"), "games": counted(games, "game")}
    top = tr("{mistakes} in {games}", **counts)
    note = tr(
        "A mistake loses {points} points or more of the chance to win. "
        "Unless it is proved, that is the opinion of zero's network.",
        points=f"{100 * MISTAKE:.0f}",
    )
    sums = sum_tables(moves) if with_sums and len(moves) else []
    print_findings([(top, "bold")], tables + sums, [], [note])


def _write(moves: "DataFrame", sizes: str, outputs: Outputs) -> None:
    from hexlab.analysis.summary import as_csv
    from hexlab.report.files import write_plots, write_tables
    from hexlab.report.formatting import keys_in_words
    from hexlab.reviewing.games import mistakes_in
    from hexlab.reviewing.summary import plots, sum_tables

    mistakes = mistakes_in(moves)
    outputs.write("mistakes.csv", as_csv(_rows(mistakes), mistakes.columns))
    with keys_in_words():
        printed = sum_tables(moves)
    write_tables(sum_tables(moves), printed, outputs, "review", sizes)
    write_plots(plots(moves, sizes), outputs)


def _puzzles(arguments: Namespace) -> None:
    from hexlab.arena.workers import release_players
    from hexlab.config.players import resolve_player
    from hexlab.report.formatting import percent, percent_range
    from hexlab.report.table import Column, Table
    from hexlab.report.terminal import print_findings
    from hexlab.reviewing.puzzles import SHIPPED, Attempt, attempts, read_puzzles, share_interval
    from hexlab.support.progress import status_line

    check_seed(arguments.seed)
    spec = resolve_player(*named_player(arguments.words), arguments.config_dir)
    if spec.factory.has_jitted_parts:
        hear_ctrl_c_in_compiled_code()
    puzzles = read_puzzles(arguments.file.expanduser() if arguments.file else SHIPPED)
    made: list[Attempt] = []
    try:
        with status_line(lambda: f"{len(made):,}/{len(puzzles):,} puzzles") as report:
            for attempt in attempts(spec, puzzles, arguments.seed):
                made.append(attempt)
                report()
    finally:
        release_players()
    missed = [each for each in made if not each.is_right]
    columns = [
        Column("line", [str(each.puzzle.line) for each in missed]),
        Column("size", [str(each.puzzle.board.size) for each in missed]),
        Column("played", [each.answer for each in missed], is_text=True),
        Column(
            "wins", [" ".join(each.puzzle.winning_moves or ()) for each in missed], is_text=True
        ),
        Column(
            "position", [" ".join(e.puzzle.board.moves) for e in missed], is_text=True, detail=True
        ),
    ]
    right = len(made) - len(missed)
    verdict = (
        f"{spec.label} solved {right:,} of {len(made):,} puzzles: {percent(right / len(made))}, "
        f"95% interval {percent_range(share_interval(made))}."
    )
    tables = [Table("", columns)] if missed else []
    print_findings([("Missed" if missed else None, "bold")], tables, [verdict], [])
