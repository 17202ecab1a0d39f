"""Hydra's `compose`, on files that hexlab has read already."""

import threading
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml
from hydra import compose, initialize_config_dir, version
from hydra.core.global_hydra import GlobalHydra
from hydra.core.utils import JobRuntime
from hydra.errors import HydraException
from omegaconf import DictConfig
from omegaconf.errors import OmegaConfBaseException

#: What Hydra and OmegaConf raise for a mistake in a file.
HYDRA_ERRORS = (HydraException, OmegaConfBaseException, ValueError, yaml.YAMLError)

_LOCK = threading.Lock()


def compose_texts(name: str, texts: Mapping[str, str]) -> DictConfig:
    """The config `name` on top of its `defaults`. `texts` has the YAML of each, by its name."""
    # Hydra reads only UTF-8, so it gets copies.
    with (
        _LOCK,
        TemporaryDirectory() as folder,
        _callers_hydra_set_aside(),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", message=".*Defaults list is missing `_self_`")
        for each, text in texts.items():
            file = Path(folder, f"{each}.yaml")
            file.parent.mkdir(exist_ok=True)
            file.write_bytes(text.encode())
        with initialize_config_dir(folder, version_base="1.3"):
            return compose(f"{name}.yaml")


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]


@contextmanager
def _callers_hydra_set_aside() -> Iterator[None]:
    """A process has one Hydra, and the caller may be a Hydra application itself."""
    callers = GlobalHydra.instance().hydra
    if callers is None:
        yield
        return
    base, job = version.getbase(), JobRuntime().get("name")
    GlobalHydra.instance().clear()
    try:
        yield
    finally:
        GlobalHydra.instance().clear()
        GlobalHydra.instance().initialize(callers)
        version.setbase(str(base))
        JobRuntime().set("name", job)
