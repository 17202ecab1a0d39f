"""Hydra composes a YAML file with the files that its `defaults` name."""

import threading
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar, cast

from hydra._internal.config_loader_impl import ConfigLoaderImpl
from hydra._internal.config_search_path_impl import ConfigSearchPathImpl
from hydra.core.plugins import Plugins
from hydra.errors import HydraException
from hydra.plugins.config_source import ConfigResult, ConfigSource
from hydra.types import RunMode
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from hexlab.config.interpolation import first_line, parseable
from hexlab.errors import HexlabError

MAX_FILES = 50
Content = dict[str, Any]
#: Reads a file. It also gets the files whose `defaults` have led to this one.
Reader = Callable[[Path, tuple[Path, ...]], Content]
#: From an entry of a file's `defaults` to the file that it names, or to settings.
Finder = Callable[[Any, Path], Path | Content]

_LOCK = threading.Lock()


def compose(path: Path, read: Reader, find: Finder) -> Content:
    """The file's settings on top of its `defaults`. Interpolations are not resolved."""
    if "defaults" not in (content := read(path, ())):
        return content
    search_path = ConfigSearchPathImpl()
    search_path.append("hydra", "pkg://hydra.conf")
    search_path.append("main", "hexlab://")
    search_path.append("schema", "structured://")
    # The loader is used directly, since the caller may be a Hydra application with its own.
    with _LOCK, warnings.catch_warnings(action="ignore"):  # that `_self_` is missing, for one
        Plugins.instance().register(_Files)
        _Files.current = _Lineage(read, find)
        try:
            config = ConfigLoaderImpl(search_path).load_configuration(
                _Files.current.enter(path, ()), [], RunMode.RUN, from_shell=False
            )
        except HexlabError:
            raise
        except (HydraException, OmegaConfBaseException, ValueError) as error:
            raise HexlabError(f"{path}: {first_line(error)}") from error
    composed = cast(Content, OmegaConf.to_container(config))
    del composed["hydra"]
    return composed


class _Lineage:
    """The files of one composition. Each has a plain name, since Hydra would parse its path."""

    def __init__(self, read: Reader, find: Finder) -> None:
        self._read, self._find = read, find
        self.files: dict[str, tuple[Path | Content, tuple[Path, ...]]] = {}

    def enter(self, file: Path | Content, users: tuple[Path, ...]) -> str:
        if isinstance(file, Path) and file.resolve() in map(Path.resolve, users):
            raise HexlabError(f"{file}: its `defaults` lead back to itself")
        if len(self.files) > MAX_FILES:
            raise HexlabError(f"{users[0]}: the `defaults` name more than {MAX_FILES} files")
        self.files[name := f"file{len(self.files)}"] = file, users
        return name

    def load(self, name: str) -> Content:
        file, users = self.files[name]
        if not isinstance(file, Path):
            return file
        content = self._read(file, users)
        if "hydra" in content:
            raise HexlabError(f"{file}: Hydra's own settings are not supported")
        if not isinstance(entries := content.get("defaults", []), list):
            raise HexlabError(f"{file}: write `defaults: [{entries}, _self_]`")
        names = [
            each if each == "_self_" else self.enter(self._find(each, file), (*users, file))
            for each in entries
        ]
        return content | {"defaults": names if "_self_" in names else [*names, "_self_"]}


class _Files(ConfigSource):
    """Hydra's own source of files reads only UTF-8, and has no limits."""

    current: ClassVar[_Lineage]

    @staticmethod
    def scheme() -> str:
        return "hexlab"

    def load_config(self, config_path: str) -> ConfigResult:
        content = self.current.load(config_path.removesuffix(".yaml"))
        config = OmegaConf.create(parseable(content))
        return ConfigResult(self.provider, "hexlab://", config, {"package": None})

    def is_config(self, config_path: str) -> bool:
        return config_path.removesuffix(".yaml") in self.current.files

    def is_group(self, config_path: str) -> bool:
        return False

    def available(self) -> bool:
        return True

    def list(self, config_path: str, results_filter: object) -> list[str]:
        return []
