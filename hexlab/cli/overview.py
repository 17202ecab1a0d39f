"""The commands in groups, with what each one does. `hexlab --help` and the manual show this."""

from argparse import ArgumentParser, RawDescriptionHelpFormatter
from textwrap import fill

from hexlab.cli.options import Commands

GROUPS = {
    "Play games": {
        "run": "play a study: a built-in one such as paper, or your YAML file",
        "sweep": "play a match for each value of one or more settings",
        "match": "play two players against each other",
        "tournament": "play a round robin or a gauntlet, and rate the players",
        "scale": "compare two players at equal playouts and at equal time",
        "tune": "search for a player's best settings, and test them again",
    },
    "Read the results": {
        "report": "write the tables, plots and HTML page of a run, or pool runs",
        "compare": "show how the win rates of runs differ from those of the first",
        "runs": "list the runs that have been played",
        "export": "write a run's positions as NumPy arrays to train a network on",
    },
    "Work on players": {
        "list": "list the players and studies, or explain one of them",
        "new": "copy a search for you to edit, with a study that tests the copy",
        "train": "train a network for the player zero by self-play",
        "htp": "run a player as an engine for HexGui or another HTP program",
        "puzzles": "measure how often a player finds a winning move",
        "bench": "measure speed and memory, beside OpenSpiel and SciPy",
    },
    "Look at games": {
        "play": "play, watch and analyse games in the browser",
        "show": "show a game record as text, as JSON or as a picture",
        "review": "find the mistakes in games",
        "solve": "prove who wins a position",
        "convert": "convert game records to SGF or to the championship format",
    },
}
SUMMARIES = {name: text for group in GROUPS.values() for name, text in group.items()}

_INTRODUCTION = """\
Find out whether one Hex player is really stronger than another.

Start with the paper's experiment:
  hexlab run paper                       play its 50 games of phased against UCT
  hexlab sweep a.threshold=0,30,60,122   sweep its threshold of 30 candidates
  hexlab report FOLDER                   redraw the tables and plots of a run"""


def overview() -> str:
    sections = [
        "\n".join([f"{title}:", *(f"  {name:12}{text}" for name, text in group.items())])
        for title, group in GROUPS.items()
    ]
    return "\n\n".join([_INTRODUCTION, *sections, "`hexlab COMMAND --help` explains one command."])


def as_sentence(name: str) -> str:
    summary = SUMMARIES[name]
    return f"{summary[0].upper()}{summary[1:]}."


def add_command(
    commands: Commands, name: str, *, example: str = "", epilog: str | None = None
) -> ArgumentParser:
    """Add the command's parser. `example` has the arguments of a typical call."""
    description = fill(as_sentence(name), 80)
    if example:
        description += f"\nFor example:\n\n  hexlab {name} {example}"
    return commands.add_parser(
        name, description=description, epilog=epilog, formatter_class=RawDescriptionHelpFormatter
    )
