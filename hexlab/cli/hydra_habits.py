"""Accept arguments in Hydra's style, or suggest the equivalent hexlab command."""

import re
from collections.abc import Sequence

from hexlab.cli.overview import SUMMARIES
from hexlab.errors import HexlabError
from hexlab.support.shell import joined

_MULTIRUN = ("-m", "--multirun")
_NAMES_A_STUDY = re.compile(r"-cn$|--config-name|\+?experiment=")
#: A list of plain values, such as `a.threshold=[10,20]`.
_BRACKETED = re.compile(r"([^=]+)=\[([^][{}]*,[^][{}]*)\]")
#: These settings take a list as one value.
_LISTS = ("players", ".command", ".setup", ".knows", "._outputs_")


def without_config_kind(words: Sequence[str]) -> list[str]:
    """Turn Hydra's `--cfg job` and `-c job` into `--cfg`, which always resolves the settings."""
    kept: list[str] = []
    for word in words:
        if word == "--resolve":
            continue
        kept += (
            word.split("=") if word.startswith("--cfg=") else ["--cfg" if word == "-c" else word]
        )
        if kept[-2:] == ["--cfg", "job"]:
            kept.pop()
        elif kept[-2:] in (["--cfg", "hydra"], ["--cfg", "all"]):
            raise HexlabError("hexlab has no settings of Hydra's own to print; use --cfg job")
    return kept


def check_command(words: Sequence[str]) -> None:
    """Raise an error unless the first word is a command or one of hexlab's own options."""
    first, *rest = words
    if first in (*SUMMARIES, "-h") or first.startswith(("--h", "--v")):
        return
    from hexlab.config.catalogue import study_files
    from hexlab.study.messages import unknown

    others = [word for word in words if word not in _MULTIRUN]
    if first == "plot":
        advice = command_line("report", rest or ["FOLDER"])
        raise HexlabError(f"every run writes its plots. To draw them again, run:\n  {advice}")
    if others and others[0] in SUMMARIES:
        advice = command_line(others[0], [*others[1:], "-m"])
    elif first in study_files() or any(map(_NAMES_A_STUDY.match, words)):
        advice = command_line("run", others)
    elif first in _MULTIRUN:
        advice = command_line("sweep", others or ["a.threshold=0,30,122"])
    elif "=" in first or first == "--cfg":
        advice = command_line("run", words)
    else:
        raise unknown(f"unknown command {first!r}", first, SUMMARIES)
    raise HexlabError(f"the name of a command must come first. Run:\n  {advice}")


def take_experiment(words: list[str]) -> list[str]:
    """Remove each `+experiment=NAME` from the words, and return the names."""
    found = [word for word in words if word.lstrip("+").startswith("experiment=")]
    words[:] = [word for word in words if word not in found]
    return [word.partition("=")[2] for word in found]


def without_brackets(words: Sequence[str]) -> list[str]:
    """Turn each list of plain values into a sweep: `a.depth=[1,2]` becomes `a.depth=1,2`."""
    matches = ((word, _BRACKETED.fullmatch(word)) for word in words)
    return [
        f"{found[1]}={found[2]}" if found and not found[1].endswith(_LISTS) else word
        for word, found in matches
    ]


def command_line(command: str, words: Sequence[str]) -> str:
    return joined(["hexlab", command, *words])
