"""`hexlab report` and `hexlab compare`."""

from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from hexlab.cli.options import Commands
from hexlab.errors import HexlabError

if TYPE_CHECKING:
    from hexlab.analysis.results import Results


def register(commands: Commands) -> None:
    summary = "tables, plots and the page from stored games; several runs are pooled"
    report = commands.add_parser("report", help=summary, description=f"Write {summary}.")
    report.add_argument("words", nargs="+", metavar="RUN_DIR", help="and optionally anchor=LABEL")
    report.set_defaults(handler=_report)

    summary = "runs side by side, with each difference from the first"
    compare = commands.add_parser("compare", help=summary, description=f"Show {summary}.")
    compare.add_argument("words", nargs="+", metavar="RUN_DIR")
    compare.set_defaults(handler=_compare)

    for command in report, compare:
        command.add_argument("-o", "--output", type=Path, metavar="DIR", help="a folder to write")


def print_run(run: "Results", folder: Path) -> None:
    from hexlab.analysis.terminal import print_results

    print_results(run)
    print(folder)


def _report(arguments: Namespace) -> None:
    from hexlab.analysis.report import write_report
    from hexlab.analysis.run import load_run
    from hexlab.arena.storage import folder_named
    from hexlab.arena.study import digest

    anchors = [word for word in arguments.words if word.startswith("anchor=")]
    folders = [Path(word).expanduser() for word in arguments.words if word not in anchors]
    anchor = anchors[-1].removeprefix("anchor=") if anchors else None
    if not folders:
        raise HexlabError("name the run folder")
    if len(folders) == 1 and not arguments.output:
        run, (folder,) = load_run(folders[0], anchor=anchor), folders
        write_report(run, folder)
    else:
        name = digest([str(each.resolve()) for each in folders])[:8]
        run = load_run(folders, anchor=anchor)
        folder = run.save(arguments.output or folder_named("pooled", name))
    print_run(run, folder)


def _compare(arguments: Namespace) -> None:
    from hexlab.analysis.comparison import Comparison
    from hexlab.analysis.comparison_report import write_comparison
    from hexlab.analysis.run import load_run
    from hexlab.analysis.terminal import print_findings
    from hexlab.analysis.verdicts import heading
    from hexlab.arena.storage import folder_named
    from hexlab.arena.study import digest

    runs = [load_run(word) for word in arguments.words]
    comparison = Comparison(runs)
    name = digest([str(run.path) for run in runs])[:8]
    folder = (arguments.output or folder_named("comparison", name)).expanduser()
    write_comparison(comparison, folder)
    top = [
        (f"{name}: {heading(run)}", "bold")
        for name, run in zip(comparison.names, runs, strict=True)
    ]
    print_findings(top, [comparison.table()], comparison.verdicts(), comparison.caveats())
    print(folder)
