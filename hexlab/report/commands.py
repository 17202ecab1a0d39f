"""Commands that a report prints for the user to paste, into a Unix shell or into cmd.exe."""

import re
from pathlib import Path

from hexlab.analysis.best_value import best_value
from hexlab.analysis.results import Results
from hexlab.store.folder import CONFIG, settings_file
from hexlab.study.values import as_typed
from hexlab.support.paths import short_path
from hexlab.support.shell import joined


def repeat_command(folder: Path) -> str | None:
    return _command(folder, f"out={short_path(folder.absolute())}-again")


def retest_command(run: Results) -> str | None:
    """Return the command that plays a sweep's best value on fresh games."""
    if run.path is None or sum(bool(s.games) and not s.same_as for s in run.matches) < 2:
        return None
    found = best_value(run.matches)
    if found is None or len(found.best) > 1 or not found.needs_retest:
        return None
    fresh = {"seed": max(pairing.seed for pairing in run.study.pairings) + 1}
    settings = found.best[0].pairing.condition | fresh
    return _command(run.path, *(f"{key}={_one_value(each)}" for key, each in settings.items()))


def _one_value(value: object) -> str:
    """In Hydra's quotes, if it would otherwise be read as several."""
    text = as_typed(value)
    return f"'{text}'" if re.fullmatch(r"[^'\[{]*[,()][^']*", text) else text


def _command(folder: Path, *overrides: str) -> str | None:
    """None if the folder has no settings to run."""
    words = (
        "hexlab",
        "run",
        f"{short_path(folder.absolute())}/{settings_file(folder).name}",
        *overrides,
    )
    return joined(words) if (folder / CONFIG).exists() else None
