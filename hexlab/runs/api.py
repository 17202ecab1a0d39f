"""Matches, sweeps, tournaments and scales from Python."""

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
    """Play `a` against `b`, by default phased against uct.

    A player is a name, a mapping such as {"player": "phased", "depth": 3}, a class, or an object
    with `choose(board, rng)`, of which each game gets a copy. `settings` are those of the command
    line. Nothing is written unless they include `out`. `resume` says that the players are the ones
    that played the games in `out`.
    """
    players = {side: player for side, player in {"a": a, "b": b}.items() if player is not None}
    return _play("match", players | settings, resume, progress)


def sweep(
    grid: Mapping[str, Any], /, *, resume: bool = False, progress: bool = True, **settings: Any
) -> Run:
    """A match for each combination of values, such as {"a.threshold": [0, 30, 122]}."""
    return _play("sweep", settings | {"sweep": grid}, resume, progress)


def tournament(
    players: Iterable[object], *, resume: bool = False, progress: bool = True, **settings: Any
) -> Run:
    """A round robin, or with `gauntlet=LABEL` that player against each of the others."""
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
    """Play `a` and the baseline `b` at each budget of `playouts` or `time`, and rate them all.

    `players` gives any number of players in their place. The last is the baseline.
    """
    players = {side: player for side, player in {"a": a, "b": b}.items() if player is not None}
    budgets = {"playouts": playouts, "time": time}
    given = {
        k: list(v) if isinstance(v, Iterable) else v for k, v in budgets.items() if v is not None
    }
    return _play("scale", players | {"scale": given} | settings, resume, progress)


def interrupted_run() -> Run | None:
    """The finished games of the last run that Ctrl-C stopped in this process, if there is one."""
    return _interrupted[0] if _interrupted else None


def _play(kind: Kind, overrides: dict[str, Any], resume: bool, progress: bool) -> Run:
    plan = plan_study(overridden({}, overrides), expect=kind, fixed=overrides)
    try:
        return execute(plan, plan.execution.out_folder, resume=resume, progress=progress)
    except Interrupted as stop:
        store = stop.store
    _interrupted[:] = [Run(store)]
    raise Interrupted(store)  # outside the handler, so that its traceback is short
