"""A research harness for Hex. The names in `__all__` are the whole public API."""

import os
import sys
from contextlib import nullcontext
from importlib import import_module
from typing import Any

import hexlab.identity.source  # noqa: F401 (it notes the source that this process runs)
from hexlab.support.uncharged import uncharged

__version__ = "0.4.0"

# ONNX Runtime reports to Microsoft unless this is set before it is imported. Workers inherit it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

# Loaded on first use, so that `hexlab --help` does not wait for Numba or pandas.
_HOMES = {
    "Board": "hexlab.game.board",
    "Candidate": "hexlab.game.decision",
    "Clock": "hexlab.game.clock",
    "Decision": "hexlab.game.decision",
    "HexlabError": "hexlab.errors",
    "IllegalMoveError": "hexlab.errors",
    "InvalidMoveError": "hexlab.errors",
    "evaluate": "hexlab.evaluation.resistance",
    "evaluate_moves": "hexlab.evaluation.resistance",
    "resistances": "hexlab.evaluation.resistance",
    "network_inputs": "hexlab.evaluation.network",
    "load_player": "hexlab.config.players",
    "match": "hexlab.runs.api",
    "sweep": "hexlab.runs.api",
    "tournament": "hexlab.runs.api",
    "scale": "hexlab.runs.api",
    "tune": "hexlab.tuning.loop",
    "solve": "hexlab.search.solving",
    "review": "hexlab.reviewing.games",
    "interrupted_run": "hexlab.runs.api",
    "compare": "hexlab.runs.run",
    "network_examples": "hexlab.runs.run",
    "list_runs": "hexlab.report.listing",
    "load_run": "hexlab.runs.run",
    "Run": "hexlab.runs.run",
    "PlayerError": "hexlab.errors",
    "Record": "hexlab.records",
    "read_records": "hexlab.records",
    "write_records": "hexlab.records",
}

__all__ = [*_HOMES, "jit", "recipes"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'hexlab' has no attribute {name!r}")
    home = _HOMES.get(name, f"hexlab.{name}")
    # A player's move may be the first use, and it does not pay for the import.
    with nullcontext() if home in sys.modules else uncharged.counted():
        module = import_module(home)
    return getattr(module, name) if name in _HOMES else module


def __dir__() -> list[str]:
    return __all__
