"""Matches, sweeps, tournaments and scaling studies from Python."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from hexlab.config.settings import overridden
from hexlab.config.studies import Kind, plan_study
from hexlab.runs.playing import Interrupted, execute
from hexlab.runs.run import Run

_interrupted: list[Run] = []


def match(
    a: object = None,
    b: object = None,
    *,
    resume: bool = False,
    progress: bool = True,
    **settings: Any,
) -> Run:
    """Play a match between two players, and return its results.

    Args:
        a: The player under test, by default "phased". A player is a name, a mapping such as
            {"player": "phased", "depth": 3}, a class, or an object with `choose(board, rng)`. Each
            game gets a fresh copy of an object.
        b: Its opponent, by default "uct".
        resume: If true, the games that are stored in `out` are reused even if hexlab cannot know
            that the players are unchanged.
        progress: Whether to show a progress bar.
        settings: The settings of the command line, such as `games=100`, `size=9` or
            `out="results/mine"`. Nothing is written to disk unless they include `out`.
    """
    players = {side: player for side, player in {"a": a, "b": b}.items() if player is not None}
    return _play("match", players | settings, resume, progress)


def sweep(
    grid: Mapping[str, Any], /, *, resume: bool = False, progress: bool = True, **settings: Any
) -> Run:
    """Play a match for each combination of values, and return the results of all of them.

    Args:
        grid: The values of each swept key, such as {"a.threshold": [0, 30, 122]}.
        resume, progress, settings: See `match`.
    """
    return _play("sweep", settings | {"sweep": grid}, resume, progress)


def tournament(
    players: Iterable[object], *, resume: bool = False, progress: bool = True, **settings: Any
) -> Run:
    """Play a round robin, or with `gauntlet=LABEL` one player against each of the others.

    Args:
        players: Two or more players, each given as in `match`.
        resume, progress, settings: See `match`.
    """
    entries = list(players) if isinstance(players, Iterator) else players
    return _play("tournament", settings | {"players": entries}, resume, progress)


def scale(
    a: object = None,
    b: object = None,
    *,
    playouts: Iterable[int] | None = None,
    time: Iterable[float] | None = None,
    resume: bool = False,
    progress: bool = True,
    **settings: Any,
) -> Run:
    """Play a scaling study, which compares players at equal playouts and at equal time.

    Args:
        a: The player under test.
        b: The baseline. The setting `players` may replace `a` and `b` with a list of any length,
            whose last player is the baseline.
        playouts: The budgets in playouts per move, such as [2000, 4000, 8000].
        time: The budgets in CPU seconds per move.
        resume, progress, settings: See `match`.
    """
    players = {side: player for side, player in {"a": a, "b": b}.items() if player is not None}
    budgets = {"playouts": playouts, "time": time}
    given = {
        k: list(v) if isinstance(v, Iterable) else v for k, v in budgets.items() if v is not None
    }
    return _play("scale", players | {"scale": given} | settings, resume, progress)


def interrupted_run() -> Run | None:
    """Return the finished games of the last run that Ctrl-C stopped in this process, or None."""
    return _interrupted[0] if _interrupted else None


def _play(kind: Kind, overrides: dict[str, Any], resume: bool, progress: bool) -> Run:
    plan = plan_study(overridden({}, overrides), expect=kind, fixed=overrides)
    try:
        return execute(plan, plan.execution.out_folder, resume=resume, progress=progress)
    except Interrupted as stop:
        store = stop.store
    _interrupted[:] = [Run(store)]
    raise Interrupted(store)  # outside the handler, so that its traceback is short
