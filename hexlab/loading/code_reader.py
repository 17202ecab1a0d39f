"""Where a player's code is imported, so that its settings and its fingerprint can be read.

No two players get each other's modules:

- A class that is given by its name is imported in a process of its own.
- A function that is given by its name is imported here, in a module space of its own. Numba is
  loaded here already, and another process would take a second to load it.
- What a script has imported itself is used as it is in the script's memory.
"""

import ast
import sys
import warnings
from collections.abc import Callable, Iterable
from contextlib import ExitStack, chdir, redirect_stdout, suppress
from functools import cache
from importlib import invalidate_caches
from os import curdir
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar, cast

from hexlab.errors import HexlabError, PlayerError
from hexlab.identity.inspector import Inspector
from hexlab.identity.module_space import ModuleSpace
from hexlab.identity.modules import is_from_users_files
from hexlab.identity.named_files import content_of
from hexlab.identity.sources import Source
from hexlab.loading.imports import find_player, full_name, imported, map_parts
from hexlab.study.labels import FOLDER, Definition
from hexlab.support.child import Child, ChildEndedError
from hexlab.support.digests import file_digest
from hexlab.support.nested import values_in
from hexlab.support.paths import absolute, short_path

_MAX_PROCESSES = 4
Result = TypeVar("Result")
#: For each module of a script's: its spec, and the digest of its file when hexlab first saw it.
_first_seen: dict[str, tuple[object, str]] = {}


class _Code(NamedTuple):
    """The code that a definition names."""

    config_dir: Path | None
    #: The player's `_folder_`.
    folder: Path | None
    #: Its `_target_`, if that is given by its name.
    target: str | None
    modules: frozenset[str]
    #: Whether it holds a class, a function or an object, and not only their names.
    is_in_memory: bool


class CodeReader:
    """It reads each player's code once. A `with` block ends the processes that it has started."""

    def __init__(self, *, starts_processes: bool = True) -> None:
        invalidate_caches()
        self._starts_processes, self._content_of = starts_processes, cache(content_of)
        #: For each player's code, its inspector in this process, or None if it has its own.
        self._inspectors: dict[_Code, Inspector | None] = {}
        self._processes: dict[_Code, Child] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        while self._processes:
            self._processes.popitem()[1].stop()

    def has_own_process(self, definition: Definition, config_dir: Path | None) -> bool:
        return self._inspector_for(_code_of(definition, config_dir)) is None

    def call(
        self,
        function: Callable[..., Result],
        definition: Definition,
        config_dir: Path | None,
        *arguments: object,
    ) -> Result:
        """Call `function(definition, folder, inspector, *arguments)` among the player's modules.

        `folder` is where its modules were looked for.
        """
        code = _code_of(definition, config_dir)
        if inspector := self._inspector_for(code):
            return _called(code, inspector, function, definition, *arguments)
        return cast(Result, self._call_in_process(code, function, definition, *arguments))

    def _inspector_for(self, code: _Code) -> Inspector | None:
        if code not in self._inspectors:
            self._inspectors[code] = self._new_inspector(code)
        return self._inspectors[code]

    def _new_inspector(self, code: _Code) -> Inspector | None:
        has_modules = any(not name.startswith("hexlab.") for name in code.modules)
        scripts = list(filter(is_from_users_files, list(sys.modules))) if has_modules else []
        with (preview := _space_for(code, scripts)).entered():
            preview.sources.follow_imports(code.modules)
        sources = preview.sources.by_name
        if code.is_in_memory or (not code.folder and _uses_scripts_modules(code, sources)):
            shared = _space_for(code, is_shared=True)
            return Inspector(shared, self._content_of, is_as_imported=False)
        if self._starts_processes and code.target and not _is_function(code.target, sources):
            if self._call_in_process(code, _is_class, {"_target_": code.target}):
                return None
            self._processes.pop(code).stop()
        return Inspector(_space_for(code, scripts), self._content_of, is_as_imported=True)

    def _call_in_process(self, code: _Code, *request: object) -> object:
        process = self._processes.pop(code, None) or Child()
        self._processes[code] = process  # the last one used comes last
        if len(self._processes) > _MAX_PROCESSES:
            self._processes.pop(next(iter(self._processes))).stop()
        try:
            process.ask(_result_or_error, code, *request)
            reply = process.reply()
        except ChildEndedError:
            del self._processes[code]
            raise PlayerError(f"importing {code.target} failed: its process ended") from None
        if isinstance(reply, Exception):
            raise reply
        return reply


def hand_to_script(space: ModuleSpace) -> None:
    """Let the script keep the modules. Their files are noted, so that a later edit is seen."""
    space.hand_over()
    for name in space.sources.by_name.keys() & sys.modules.keys():
        _is_edited(name)


def _space_for(code: _Code, hidden: Iterable[str] = (), *, is_shared: bool = False) -> ModuleSpace:
    """The player's folders come first on the path, unless a script has already placed them."""
    path = [str(absolute(each)) for each in sys.path]
    folders = [str(each) for each in (code.folder, code.config_dir) if each]
    first = [each for each in folders if not (is_shared and each in path)]
    return ModuleSpace([*first, *path], code.folder, hidden=hidden)


def _code_of(definition: Definition, config_dir: Path | None) -> _Code:
    folder = definition.get(FOLDER)
    if folder is not None and not (isinstance(folder, str) and absolute(folder).is_dir()):
        shown = short_path(absolute(folder)) if isinstance(folder, str) else repr(folder)
        raise HexlabError(f"{FOLDER}: there is no folder {shown}")
    folder = None if folder is None else absolute(folder)
    target, names = definition.get("_target_"), []
    is_named = target is not None and not callable(target)
    target = full_name(str(target), folder or config_dir) if is_named else None
    map_parts(definition, lambda name, _: names.append(name))
    modules = frozenset(name.rpartition(".")[0] for name in (target, *names) if name)
    is_in_memory = "_object_" in definition or any(map(callable, values_in(definition)))
    return _Code(config_dir, folder, target, modules, is_in_memory)


def _uses_scripts_modules(code: _Code, sources: dict[str, Source]) -> bool:
    """Tell whether the script has imported modules of the player, in which it may have set values.

    That is not so if the script's module of that name is another file, or has been edited since.
    """
    named = {name for name in code.modules if not name.startswith("hexlab.")} & sys.modules.keys()
    files = {name: Path(source.file) for name, source in sources.items() if source.file}
    common = files.keys() & sys.modules.keys()
    if list(filter(_is_edited, common)):
        return False
    # A module that the script has imported has already chosen its own imports.
    deciding = named or common
    return bool(deciding) and all(_file_of(n) == files[n].resolve() for n in deciding & common)


def _file_of(module: str) -> Path:
    return Path(vars(sys.modules[module]).get("__file__") or "").resolve()


def _is_edited(module: str) -> bool:
    """Compare an imported module's file with what it was when hexlab first saw that module."""
    spec, now = sys.modules[module].__spec__, file_digest(_file_of(module))
    if module not in _first_seen or _first_seen[module][0] is not spec:  # as after a reload
        _first_seen[module] = spec, now
    return _first_seen[module][1] != now


def _is_function(target: str, sources: dict[str, Source]) -> bool:
    module, _, name = target.rpartition(".")
    if module in sources:
        # Importing the module reports its errors and warnings.
        with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
            statements = ast.parse(sources[module].text).body
            return any(isinstance(e, ast.FunctionDef) and e.name == name for e in statements)
    return module.startswith("hexlab.")


def _called(
    code: _Code,
    inspector: Inspector,
    function: Callable[..., Result],
    definition: Definition,
    *arguments: object,
) -> Result:
    """The modules are imported in the player's folder. Settings are read in the current one."""
    space = inspector.space
    with space.entered(), redirect_stdout(sys.stderr):
        with chdir(curdir), space.running():
            modules = [imported(name) for name in sorted(code.modules)]
        space.sources.follow_imports(code.modules)
        if code.folder and space.sources.by_name and all(modules) and not code.is_in_memory:
            _check_folder(code.folder, space.sources.by_name.values())
        return function(definition, code.folder or code.config_dir, inspector, *arguments)


def _check_folder(folder: Path, sources: Iterable[Source]) -> None:
    """Raise an error if none of the player's modules was imported from its `_folder_`."""
    if not any(each.file and Path(each.file).is_relative_to(folder) for each in sources):
        raise HexlabError(f"{FOLDER}: none of the player's modules is in {short_path(folder)}")


# The rest runs in a class's own process.
_process = ExitStack()


@cache
def _only_inspector(code: _Code) -> Inspector:
    _process.enter_context((space := _space_for(code)).entered())
    return Inspector(space, cache(content_of), is_as_imported=True)


def _result_or_error(code: _Code, *request: Any) -> object:
    try:
        return _called(code, _only_inspector(code), *request)
    except (HexlabError, PlayerError) as error:
        return error


def _is_class(definition: Definition, folder: Path | None, _: Inspector) -> bool:
    return isinstance(find_player(definition["_target_"], folder), type)
