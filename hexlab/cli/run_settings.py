"""What each run setting means, for `--help` and for the manual's reference."""

import textwrap

MEANINGS = {
    "a": "the player under test; `a.KEY` changes one of its settings",
    "b": "its opponent; `b.KEY` changes one of its settings",
    "players": "a tournament's players; `players.KEY` changes a setting for all that have it",
    "gauntlet": "the label of the player that meets all others; else a round robin",
    "opponents": "makes a ladder: each player meets so many earlier ones",
    "anchor": "the label of the player whose rating is 0, or `{LABEL: RATING}`; else the mean is 0",
    "scale": "`{playouts: [500, 1000]}` or `{time: [...]}` plays each player at those budgets",
    "games": "for each pairing; even, half with each colour",
    "size": "of the board, from 2 to 19",
    "swap": "the swap rule",
    "openings": "`none`, `random`, `balanced`, `even` or a file",
    "openings_order": "`shuffled` by the seed, or `file` to play a file's openings from its top",
    "seed": "fixes the openings and the games",
    "sprt": "`{elo0:0,elo1:35}` stops a match once it is decided, and `games` is then the cap",
    "clock": "wall seconds for each side and game, or `{seconds:900,increment:2}`; "
    "`a.clock` gives one side its own",
    "keep": "`moves`, or `search` to store each search's visits and line too",
    "on_crash": "a game in which a player crashes is lost (`lose`) or played again (`replay`)",
    "log_engines": "keep what each engine hears and says, in the run folder",
    "compare_by": "a swept key: the report gives the differences from its first value",
    "language": "of the verdicts, tables, plots and pages: `en` or `zh`",
    "jobs": "the number of workers; else all cores, divided by a player's `threads`",
    "backend": "`local` or `dask`",
    "scheduler": "the address of a Dask scheduler",
    "out": "the run folder; else `results/NAME-HASH`. The same command goes on where it stopped",
    "config_dir": "a folder of your own players and modules; also `--config-dir`",
    "name": "of the study, for its folder and its report",
    "description": "the question that the study asks",
}


def settings_help() -> str:
    lines = (
        textwrap.fill(f"  {key:16}{text.replace('`', '')}", 80, subsequent_indent=" " * 18)
        for key, text in MEANINGS.items()
    )
    return "\n".join(["settings (`hexlab list` shows the players and theirs):", *lines])
