"""A study's settings before any player is looked up: defaults, then a file, then overrides."""

from collections.abc import Mapping
from os.path import isfile
from pathlib import Path
from typing import Any, Literal, cast, get_args

from pydantic import BaseModel, ConfigDict, Field

from hexlab.config.catalogue import CONFIGS
from hexlab.config.definitions import plain
from hexlab.config.overrides import Sweep, parse_value
from hexlab.errors import HexlabError
from hexlab.game.cells import MAX_SIZE, MIN_SIZE
from hexlab.loading.clocks import checked_clock
from hexlab.study.labels import IDENTITY
from hexlab.study.messages import unknown, validated
from hexlab.study.pairing import (
    BUILT_IN_OPENINGS,
    Keep,
    OnCrash,
    OpeningsOrder,
    SprtSettings,
)
from hexlab.study.study import Language
from hexlab.study.time_control import TimeControl
from hexlab.support.nested import map_text
from hexlab.support.paths import absolute, short_path
from hexlab.support.yaml_files import read_yaml

MAX_GAMES = 1_000_000
MAX_JOBS = 256
SIDES = ("a", "b")

#: As in a study file. Dotted keys such as "a.threshold" stand beside "a", and apply on top of it.
Settings = dict[str, Any]


class _Checked(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)


class Terms(_Checked):
    """The run settings that may differ between conditions."""

    games: int = Field(ge=2, le=MAX_GAMES)
    size: int = Field(ge=MIN_SIZE, le=MAX_SIZE)
    swap: bool
    openings: str
    seed: int = Field(ge=0, lt=2**64)
    sprt: SprtSettings | None
    openings_order: OpeningsOrder
    keep: Keep
    on_crash: OnCrash
    clock: TimeControl | None
    log_engines: bool


class Execution(_Checked):
    """Where the games are played and kept. None of this changes them."""

    jobs: int | None = Field(ge=1, le=MAX_JOBS)
    backend: Literal["local", "dask"]
    scheduler: str | None
    out: str | None

    @property
    def out_folder(self) -> Path | None:
        return Path(self.out).expanduser() if self.out else None


SWEEPABLE = (*SIDES, "players", *(Terms.model_fields.keys() - {"keep", "on_crash", "log_engines"}))
_KEYS = (
    *SWEEPABLE,
    *Terms.model_fields,
    *Execution.model_fields,
    "gauntlet",
    "opponents",
    "anchor",
    "compare_by",
    "scale",
    "language",
    "sweep",
    "config_dir",
)
_ABOUT = ("name", "description")
_WITH_PARTS = (*SIDES, "players", "sprt", "clock")


def default_settings() -> Settings:
    return read_yaml(CONFIGS / "run.yaml")


def overridden(
    settings: Settings, overrides: Mapping[str, Any], *, in_file: bool = False
) -> Settings:
    """Apply the overrides. A `Sweep` sweeps its key, and a single value ends the key's sweep.

    With `in_file`, the overrides are a file's content, which may both set a key and sweep it.
    """
    changes = plain(overrides)
    result = dict(settings)
    sweep = dict(settings.get("sweep", {}))
    new_sweep = _checked_sweep(changes.pop("sweep", None) or {})
    for key, value in changes.items():
        if key.startswith("~"):
            _remove(key[1:], result, sweep)
            continue
        if key in new_sweep and not in_file:
            raise HexlabError(f"{key} is both swept and given a single value")
        values = list(value.values) if isinstance(value, Sweep) else [value]
        if key in sweep and (chosen := _chosen_by_name(key, sweep[key], values)):
            sweep[key] = chosen
        elif key.startswith("scale."):  # its budgets are no sweep
            budgets = values if isinstance(value, Sweep) else value
            result["scale"] = _with_budgets(result.get("scale"), key, budgets, changes)
        elif isinstance(value, Sweep):
            sweep |= _checked_sweep({key: values})
        else:
            sweep.pop(key, None)
            for part in key.split("+"):
                check_key(part)
                result[part] = _merged(part, result.get(part), value)
    return result | {"sweep": sweep | new_sweep}


def _with_budgets(scale: object, key: str, value: object, changes: Settings) -> Settings:
    """Budgets of one kind replace those of the other, unless the changes have both."""
    name, old = key.removeprefix("scale."), scale if isinstance(scale, dict) else {}
    changed = {each.removeprefix("scale.") for each in changes if each.startswith("scale.")}
    kept = {"seconds", *changed} if name in ("playouts", "time") else old.keys()
    return {each: old[each] for each in old if each in kept} | {name: value}


def _remove(key: str, settings: Settings, sweep: Settings) -> None:
    """Hydra's `~key`: the key is no longer swept, or else goes back to its default."""
    head, dot, part = key.partition(".")
    if key == "sweep":
        sweep.clear()
    elif key.removeprefix("sweep.") in sweep:
        del sweep[key.removeprefix("sweep.")]
    else:
        check_key(key)
        for each in [each for each in settings if f"{each}.".startswith(f"{key}.")]:
            del settings[each]
        if dot and head not in ("sprt", "clock"):
            settings[f"{head}.~{part}"] = None  # it may be set in the player's own file
        elif dot and isinstance(settings.get(head), dict):
            settings[head] = {name: each for name, each in settings[head].items() if name != part}


def check_key(key: str, *, swept: bool = False) -> None:
    head, dot, part = key.partition(".")
    if key.startswith(("hydra.", "hydra/")) or key == "hydra":
        raise HexlabError(f"{key}: Hydra's own settings are not supported; use out, jobs and sweep")
    if key == "resume":
        raise HexlabError("resume is not a setting; add --resume to the command")
    if key == "studies":
        raise HexlabError("studies can be given only in a file, for `hexlab run FILE`")
    if head not in (*_KEYS, *_ABOUT) or (dot and head not in _WITH_PARTS):
        raise _unknown_key(key)
    if part in IDENTITY and part != "label":
        raise HexlabError(f"{key} cannot be set; choose the player with {head}=NAME")
    if swept and (head not in SWEEPABLE or key == "players"):
        raise HexlabError(f"{key} cannot be swept")


def parts_of(settings: Settings, head: str) -> dict[str, Any]:
    """The dotted keys under `head`: {"threshold": 10} for "a.threshold" under "a"."""
    start = f"{head}."
    return {key[len(start) :]: value for key, value in settings.items() if key.startswith(start)}


def keys_set_by(key: str, values: list[Any] | dict[Any, Settings]) -> list[str]:
    """List the settings that a swept key changes: those that it names, or those of its cases."""
    if isinstance(values, dict):
        return [str(each) for case in values.values() for each in case]
    return key.split("+")


def checked_terms(settings: Settings) -> Terms:
    values = {key: settings[key] for key in Terms.model_fields}
    values = map_text(values, str)
    if values["sprt"] is False or values["sprt"] == "off":
        values["sprt"] = None
    if not isinstance(values["sprt"], dict | None):
        raise HexlabError('write sprt as "{elo0:0,elo1:35}", in quotes')
    values["clock"] = checked_clock(values["clock"])
    terms = validated(Terms, values)
    if terms.games % 2:
        raise HexlabError(
            f"games={terms.games}: the number must be even, "
            "so that each player has each colour equally often"
        )
    if terms.openings in BUILT_IN_OPENINGS:
        return terms
    name = short_path(file := absolute(terms.openings))
    if not isfile(file):  # noqa: PTH113
        raise unknown(
            f"openings={name}: there is no such file, and no such kind of openings",
            Path(name).name,
            BUILT_IN_OPENINGS,
        )
    return terms.model_copy(update={"openings": f"./{name}" if name in BUILT_IN_OPENINGS else name})


def checked_execution(settings: Settings) -> Execution:
    values = map_text({key: settings[key] for key in Execution.model_fields}, str)
    if values["jobs"] == -1:  # joblib's word for all cores
        values["jobs"] = None
    execution = validated(Execution, values)
    if execution.scheduler and execution.backend != "dask":
        raise HexlabError("scheduler needs backend=dask")
    return execution


def checked_language(language: object) -> Language:
    if language not in get_args(Language):
        raise unknown(f"unknown language {language!r}", language, get_args(Language))
    return cast(Language, str(language))


def _unknown_key(key: str) -> HexlabError:
    if key == "player":
        return HexlabError("name the players with a=NAME and b=NAME")
    defaults = (read_yaml(path) for path in (CONFIGS / "player").glob("*.yaml"))
    if key == "label" or any(key in player for player in defaults):
        return HexlabError(f"{key} is a player's setting; write a.{key} or b.{key}")
    return unknown(f"unknown setting {key!r}", key, set(_KEYS))


def _checked_sweep(sweep: object) -> dict[str, Any]:
    """Each key with a list of values, or with named cases that are mappings of settings."""
    if not isinstance(sweep, dict):
        raise HexlabError("write a sweep as `sweep: {a.threshold: [0, 30]}`")
    checked: dict[str, Any] = {}
    for key, values in ((str(key), values) for key, values in sweep.items()):
        if isinstance(values, str) and not values.startswith("${"):
            parsed = parse_value(key, values)
            values = list(parsed.values) if isinstance(parsed, Sweep) else [parsed]
        if isinstance(values, dict):
            if not all(isinstance(case, dict) for case in values.values()):
                raise HexlabError(f"sweep {key}: write `a.threshold: [0, 30]`, or named cases")
        elif not isinstance(values, list):
            values = [values]
        if not values:
            raise HexlabError(f"sweep {key} has no values")
        for each in keys_set_by(key, values):
            check_key(each, swept=True)
        checked[key] = values
    return checked


def _chosen_by_name(key: str, swept: Any, names: list[Any]) -> Any:
    """The swept cases or labelled players that `names` picks, if that is what it does."""
    if isinstance(swept, dict):
        cases = {str(name): name for name in swept}
        for name in names:
            if str(name) not in cases:
                raise unknown(f"{key} has no case {name!r}", name, cases)
        return {cases[str(name)]: swept[cases[str(name)]] for name in names}
    players = {str(each["label"]): each for each in swept if _has(each, "label")}
    if any(str(name) in players for name in names):
        return [players.get(str(name), name) for name in names]
    return None


def _has(value: object, *keys: str) -> bool:
    return isinstance(value, dict) and any(key in value for key in keys)


def _merged(key: str, old: Any, new: Any) -> Any:
    """A mapping that names no player changes the settings of the one that is there."""
    if key in SIDES and new is None:
        raise HexlabError(f"{key} has no value; name a player, as in `{key}: uct`")
    if key in SIDES and isinstance(new, dict) and not _has(new, "player", "_target_", "_object_"):
        old = old or default_settings()[key]
        return (old if isinstance(old, dict) else {"player": old}) | new
    return new
