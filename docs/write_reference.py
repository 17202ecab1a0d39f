"""Write `reference.md` from the code: `python docs/write_reference.py`."""

import argparse
import inspect
import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from hydra.utils import get_class
from pydantic import BaseModel

import hexlab
from hexlab.cli.explanations import meaning_of
from hexlab.cli.main import build_parser
from hexlab.cli.overview import SUMMARIES, as_sentence
from hexlab.cli.run_settings import MEANINGS
from hexlab.config.catalogue import CONFIGS, compose_player, player_files
from hexlab.config.settings import Execution
from hexlab.support.yaml_files import read_yaml
from hexlab.training.rave.settings import RaveTraining
from hexlab.training.zero.settings import TrainingSettings

PAGE = Path(__file__).with_name("reference.md")
_INTRODUCTION = """\
# Reference

<!-- docs/write_reference.py writes this page from the code. -->

[Commands](#commands) · [Run settings](#run-settings) · [Players](#players) ·
[Training settings](#training-settings) · [Python](#python)"""
_SETTINGS = "Setting", "Default", "Meaning"
_CLASSES_WITH_MEMBERS = "Board", "Run"


def reference() -> str:
    sections = _commands(), _run_settings(), _players(), _training_settings(), _python()
    return "\n\n".join([_INTRODUCTION, *(part for each in sections for part in each)]) + "\n"


def _commands() -> Iterator[str]:
    yield "## Commands"
    (commands,) = (a for a in build_parser()._actions if isinstance(a, argparse._SubParsersAction))
    told: set[tuple[str, ...]] = set()
    for name in SUMMARIES:
        yield f"### hexlab {name}"
        yield as_sentence(name)
        actions = commands.choices[name]._actions[1:]  # The first is --help.
        yield from _new_rows(("Argument", "Meaning"), map(_argument, actions), told)


def _new_rows(
    header: tuple[str, ...], rows: Iterable[tuple[str, ...]], told: set[tuple[str, ...]]
) -> Iterator[str]:
    """A table of the rows that no earlier table had, and the names of the others."""
    rows = list(rows)
    if new := [row for row in rows if row not in told]:
        yield _table(header, new)
    if known := [row[0] for row in rows if row in told]:
        yield f"It also takes these, as described above: {', '.join(known)}."
    told.update(rows)


def _argument(action: argparse.Action) -> tuple[str, str]:
    value = action.metavar or "\\|".join(action.choices or ())
    name = f"{', '.join(action.option_strings)} {value}".replace(" | ", " \\| ").strip()
    return f"`{name}`", (action.help or "") % {"default": action.default}


def _run_settings() -> Iterator[str]:
    yield "## Run settings"
    yield "These are the same on the command line, in a [study file](studies.md) and in Python."
    defaults = read_yaml(CONFIGS / "run.yaml")
    rows = ((f"`{key}`", _shown(defaults.get(key)), text) for key, text in MEANINGS.items())
    yield _table(_SETTINGS, rows)


def _players() -> Iterator[str]:
    yield "## Players"
    yield (
        "Any player also takes a `label`. The [method](method.md) defines the searches, and "
        "`hexlab list` shows their named variants and the recipes."
    )
    players = {name: compose_player(name, None) for name in player_files(None)}
    bases: dict[str, str] = {}
    told: set[tuple[str, ...]] = set()
    for name, settings in sorted(
        players.items(), key=lambda each: each[0] not in ("phased", "uct")
    ):
        if bases.setdefault(settings["_target_"], name) == name:
            model = get_class(settings["_target_"])
            yield f"### {name}"
            yield _first_paragraph(model)
            yield from _new_rows(_SETTINGS, _settings(model, settings), told)


def _training_settings() -> Iterator[str]:
    yield "## Training settings"
    yield "`hexlab train` takes these, and `jobs`, `backend`, `scheduler` and `out` as a run does."
    yield _table(_SETTINGS, _settings(TrainingSettings, read_yaml(CONFIGS / "train.yaml")))
    yield "`hexlab train rave` takes these, and `jobs` and `out`."
    yield _table(_SETTINGS, _settings(RaveTraining, RaveTraining().model_dump()))


def _settings(model: type[BaseModel], defaults: dict[str, Any]) -> list[tuple[str, ...]]:
    fields, rows = model.model_json_schema()["properties"], []
    for name in defaults:
        if name in model.model_fields and name not in Execution.model_fields:
            rows.append((f"`{name}`", _shown(defaults[name]), meaning_of(fields[name])))
    return rows


def _python() -> Iterator[str]:
    yield "## Python"
    yield "These names in `hexlab` are the whole public API. Its other modules are internal."
    yield _table(("Name", "Meaning"), (_member(hexlab, name) for name in hexlab.__all__))
    for name in _CLASSES_WITH_MEMBERS:
        owner = getattr(hexlab, name)
        yield f"### {name}"
        yield _table(("Name", "Meaning"), (_member(owner, n) for n in vars(owner) if n[0] != "_"))
    yield "### jit"
    yield _text_of(hexlab.jit).partition(". ")[2]
    functions = filter(str.islower, hexlab.jit.__all__)
    yield _table(("Name", "Meaning"), (_member(hexlab.jit, name, _text_of) for name in functions))
    for owner in hexlab.jit.Search, hexlab.jit.Tree, hexlab.jit.EmptyCells:
        yield f"### {owner.__name__}"
        yield _text_of(owner)
        methods = (
            name for name, member in vars(owner).items() if name[0] != "_" and callable(member)
        )
        yield _table(("Method", "Meaning"), (_member(owner, name, _text_of) for name in methods))


def _first_paragraph(documented: object) -> str:
    return " ".join((documented.__doc__ or "").split("\n\n")[0].split())


def _text_of(documented: object) -> str:
    return " ".join((documented.__doc__ or "").split())


def _member(
    owner: object, name: str, told: Callable[[object], str] = _first_paragraph
) -> tuple[str, str]:
    member = getattr(owner, name)
    is_error = inspect.isclass(member) and issubclass(member, Exception)
    call = _parameters(member) if callable(member) and not is_error else ""
    return f"`{name}{call}`", told(member)


def _parameters(function: Any) -> str:
    """Without the annotations, whose text differs between versions of Python."""
    signature = inspect.signature(getattr(function, "py_func", function))
    parameters = [
        each.replace(
            annotation=each.empty,
            default=str(each.default) if isinstance(each.default, Path) else each.default,
        )
        for each in signature.parameters.values()
        if each.name != "self"
    ]
    return str(inspect.Signature(parameters))


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _shown(value: object) -> str:
    return "" if value is None else f"`{_text(value)}`"


def _table(header: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    top, *body = (f"| {' | '.join(row)} |" for row in (header, *rows))
    return "\n".join([top, "|" + "---|" * len(header), *body])


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8", newline="\n")
