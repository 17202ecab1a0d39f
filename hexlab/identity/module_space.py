"""A player's own set of modules, so that two players can each have a `utils.py` in one process."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import chdir, contextmanager, nullcontext
from pathlib import Path
from threading import RLock
from types import ModuleType

from hexlab.errors import HexlabError
from hexlab.identity.modules import is_from_users_files
from hexlab.identity.sources import Source, Sources

#: All threads share `sys.modules`.
_lock = RLock()


class ModuleSpace:
    """The user's modules that are imported inside `entered()` are in `sys.modules` only there.

    `path` stands in for `sys.path`, and the player runs in `folder` if one is given. The modules
    named in `hidden` or in `sources` are imported anew, even if the process has them already.
    """

    def __init__(
        self,
        path: Iterable[str],
        folder: Path | None = None,
        sources: dict[str, Source] | None = None,
        hidden: Iterable[str] = (),
    ) -> None:
        self.path, self.folder, self.sources = list(path), folder, Sources(sources)
        self._hidden = {*hidden, *self.sources.by_name}
        self._modules: dict[str, ModuleType] = {}
        self._is_entered = False

    @contextmanager
    def entered(self) -> Iterator[None]:
        with _lock, nullcontext() if self._is_entered else self._swapped_in():
            yield

    @contextmanager
    def running(self) -> Iterator[None]:
        """Enter the space and the player's folder."""
        if self.folder and not self.folder.is_dir():
            raise HexlabError(f"_folder_: there is no folder {self.folder}")
        with self.entered(), chdir(self.folder) if self.folder else nullcontext():
            yield

    def hand_over(self) -> None:
        """Give the modules and the path to this process for good, as a plain import would."""
        for name in self._hidden & self.sources.by_name.keys():
            sys.modules.pop(name, None)
        sys.modules.update(self._modules)
        sys.path[:] = dict.fromkeys([*self.path, *sys.path])

    @contextmanager
    def _swapped_in(self) -> Iterator[None]:
        names = [name for name in (*self._hidden, *self._modules) if name in sys.modules]
        outer_modules = {name: sys.modules.pop(name) for name in dict.fromkeys(names)}
        outer_names, outer_path = set(sys.modules), sys.path[:]
        sys.modules.update(self._modules)
        sys.path[:] = self.path
        sys.meta_path.insert(0, self.sources)
        self._is_entered = True
        try:
            yield
        finally:
            self._is_entered = False
            sys.meta_path.remove(self.sources)
            new = sys.modules.keys() - outer_names
            own = [name for name in new if name in self._modules or is_from_users_files(name)]
            self._modules = {name: sys.modules.pop(name) for name in own}
            sys.modules.update(outer_modules)
            self.path = sys.path[:]
            sys.path[:] = outer_path
