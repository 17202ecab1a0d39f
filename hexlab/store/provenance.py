"""What `run.json` says about where a run was made."""

import platform
import subprocess
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

import psutil

from hexlab import __version__
from hexlab.identity.source import SOURCE
from hexlab.support import processor

_LIBRARIES = (
    *("numpy", "numba", "scipy", "pandas", "matplotlib", "joblib", "hydra-core", "onnxruntime"),
)

#: Increase this when a search changes its speed clearly, so that older timed games stay apart.
SPEED_VERSION = 3


def provenance() -> dict[str, Any]:
    return {
        "hexlab": __version__,
        "source": SOURCE,
        "libraries": dict(_library_versions()),
        "git_commit": _git_commit(),
        "machine": this_machine(),
        "started": datetime.now(UTC).isoformat(timespec="seconds"),
    }


def this_machine() -> dict[str, Any]:
    return {
        "system": platform.system(),
        "processor": processor.brand(),
        "core": processor.core(),
        "cores": psutil.cpu_count(),
        "memory_gb": round(psutil.virtual_memory().total / 2**30, 1),
        "speed_version": SPEED_VERSION,
    }


def machine_name(machine: object) -> str:
    """Timed games can be pooled only if their machines have the same name."""
    if not isinstance(machine, dict):
        return "an unknown machine"
    kind = f"{machine.get('processor')}"
    if "core" in machine:  # formats 1 to 3 lack it
        kind += f" ({machine['core']})"
    name = f"{kind}, {machine.get('cores')} cores, {machine.get('system')}"
    return f"{name}, speed version {machine.get('speed_version', 1)}"


@cache
def _library_versions() -> dict[str, str]:
    versions = {"python": platform.python_version()}
    for name in _LIBRARIES:
        with suppress(PackageNotFoundError):
            versions[name] = version(name)
    return versions


@cache
def _git_commit() -> str | None:
    """hexlab's own commit, if it runs from a clone."""
    root = Path(__file__).resolve().parents[2]
    if not (root / ".git").exists():
        return None
    try:
        command = ["git", "rev-parse", "HEAD"]
        return (
            subprocess.check_output(command, cwd=root, stderr=subprocess.DEVNULL).decode().strip()
        )
    except (OSError, subprocess.CalledProcessError):
        return None
