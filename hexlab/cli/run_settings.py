"""What each run setting means, for `--help` and for the manual's reference."""

import textwrap

MEANINGS = {
    "a": "the player under test; `a.KEY` changes one of its settings",
    "b": "its opponent; `b.KEY` changes one of its settings",
    "players": "the players of a tournament; `players.KEY` changes a setting for all that have it",
    "gauntlet": "the label of one player who plays all others, in place of a round robin",
    "opponents": "makes a ladder, in which each player meets this many earlier players",
    "anchor": "the label of the player whose rating is 0, or `{LABEL: RATING}`; "
    "by default the mean rating is 0",
    "scale": "the budgets of a scaling study: `{playouts: [500, 1000]}` or `{time: [...]}`",
    "games": "the number of games per pairing; it is even, since the colours alternate",
    "size": "the board size, from 2 to 19",
    "swap": "whether the games are played with the swap rule",
    "openings": "the starting positions: `none`, `random`, `balanced`, `even` or a file",
    "openings_order": "`shuffled` by the seed, or `file` to play a file's openings in order",
    "seed": "the random seed, which fixes the openings and the games",
    "sprt": "a sequential test, such as `{elo0:0,elo1:35}`, which stops a decided match early",
    "clock": "wall seconds per side and game, or `{seconds:900,increment:2}`; "
    "`a.clock` sets the clock of one side",
    "keep": "`moves`, or `search` to store the visits and the best line of each search too",
    "on_crash": "a game in which a player crashes is lost (`lose`) or played again (`replay`)",
    "log_engines": "whether to keep each engine's dialogue and what each Python player prints",
    "compare_by": "a swept key; the report gives the differences from its first value",
    "language": "the language of the verdicts, tables, plots and pages: `en` or `zh`",
    "jobs": "the number of worker processes; by default all cores, divided by `threads`",
    "backend": "where the games are played: `local` or `dask`",
    "scheduler": "the address of a Dask scheduler",
    "out": "the run folder, by default `results/NAME-HASH`; the same command resumes it",
    "config_dir": "a folder with custom players and their modules; the same as `--config-dir`",
    "name": "the name of the study, for its folder and its report",
    "description": "the question that the study asks",
}


def settings_help() -> str:
    lines = (
        textwrap.fill(f"  {key:16}{text.replace('`', '')}", 80, subsequent_indent=" " * 18)
        for key, text in MEANINGS.items()
    )
    return "\n".join(["settings (`hexlab list PLAYER` shows those of a player):", *lines])
