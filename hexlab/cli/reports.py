"""`hexlab report` and `hexlab compare`."""

from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hexlab.cli.options import Commands, add_language
from hexlab.cli.overview import add_command
from hexlab.errors import HexlabError

if TYPE_CHECKING:
    from hexlab.analysis.results import Results


def register(commands: Commands) -> None:
    report = add_command(commands, "report", example="results/my-run --language zh")
    report.add_argument(
        "words", nargs="+", metavar="RUN_DIR", help="run folders, and optionally anchor=LABEL"
    )
    report.set_defaults(handler=_report)

    compare = add_command(commands, "compare", example="results/before results/after")
    compare.add_argument(
        "words", nargs="+", metavar="RUN_DIR", help="run folders; the first is the baseline"
    )
    compare.add_argument("--by", metavar="KEY", help="in one sweep, compare along this key")
    compare.set_defaults(handler=_compare)

    for command in report, compare:
        command.add_argument(
            "-o", "--output", type=Path, metavar="DIR", help="the folder to write into"
        )
        add_language(command)

    runs = add_command(commands, "runs")
    runs.add_argument(
        "folder",
        nargs="?",
        default="results",
        metavar="DIR",
        help="the folder to search (default: results)",
    )
    add_language(runs)
    runs.set_defaults(handler=_list_runs)


def print_run(run: "Results") -> None:
    from hexlab.report.findings import print_results

    print_results(run)
    assert run.path
    print(run.path.relative_to(Path.cwd()) if run.path.is_relative_to(Path.cwd()) else run.path)


def _report(arguments: Namespace) -> None:
    from hexlab.config.overrides import anchor_with_rating
    from hexlab.report.files import write_report
    from hexlab.runs.run import load_run
    from hexlab.store.places import folder_named

    anchors = [word for word in arguments.words if word.startswith("anchor=")]
    folders = [Path(word).expanduser() for word in arguments.words if word not in anchors]
    anchor = anchors[-1].removeprefix("anchor=") if anchors else None
    if not folders:
        raise HexlabError("name the run folder")
    source = folders if len(folders) > 1 else folders[0]
    run = load_run(
        source, anchor=anchor_with_rating(anchor or "") or anchor, language=arguments.language
    )
    if arguments.output or not run.path:
        default = folder_named("pooled", [str(each.resolve()) for each in folders])
        run.path = run.save(arguments.output or default).absolute()
    else:
        write_report(run, run.path)
    print_run(run)


def _compare(arguments: Namespace) -> None:
    from hexlab.analysis.comparison import Comparison
    from hexlab.report import comparison_words as words
    from hexlab.report.comparison_report import write_comparison
    from hexlab.report.formatting import about
    from hexlab.report.language import speaking
    from hexlab.report.terminal import print_findings
    from hexlab.report.verdicts import heading
    from hexlab.runs.run import load_run
    from hexlab.store.places import folder_named

    runs = [load_run(word) for word in arguments.words]
    comparison = Comparison(runs, arguments.by)
    name = f"comparison {' '.join(comparison.names)}"
    default = folder_named(name, [*(str(run.path) for run in runs), arguments.by])
    with speaking(arguments.language or runs[0].study.language):
        write_comparison(comparison, folder := (arguments.output or default).expanduser())
        named = zip(comparison.names, runs, strict=True)
        top = [(about(name, heading(run)), "bold") for name, run in named]
        table, verdict = words.comparison_table(comparison), words.comparison_verdict(comparison)
        print_findings(top, [table], [verdict], words.comparison_caveats(comparison))
    print(folder)


def _list_runs(arguments: Namespace) -> None:
    from hexlab.report.language import speaking, tr
    from hexlab.report.listing import COLUMNS, run_rows
    from hexlab.report.terminal import print_rows

    rows = run_rows(Path(arguments.folder).expanduser())
    languages = ["en", *(row["language"] for row in rows), arguments.language]
    language: Any = next(filter(None, reversed(languages)))  # the option's, or the latest run's
    with speaking(language):
        for row in rows:
            row |= {"games": f"{row['games']:,}", "date": row["date"][:10]}
            row |= row["zh"] if language == "zh" else {}
        if rows:
            print_rows([list(map(tr, COLUMNS)), *([row[name] for name in COLUMNS] for row in rows)])
        else:
            print(tr("There are no runs under {folder}.", folder=arguments.folder))
