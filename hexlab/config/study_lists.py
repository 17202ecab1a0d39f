"""A file of studies: `studies: [threshold, mine.yaml]`. Its other settings go to each of them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hexlab.config.settings import Settings, checked_language, overridden
from hexlab.config.studies import Plan, plan_with
from hexlab.config.study_files import find_study, read_study, read_with_defaults, study_path
from hexlab.errors import HexlabError
from hexlab.loading.code_reader import CodeReader
from hexlab.store.places import default_folder, folder_named, safe_name
from hexlab.study.study import Language

MAX_STUDIES, MAX_DEPTH = 200, 10
_OF_THE_LIST = ("studies", "name", "description", "out")


@dataclass(frozen=True)
class ListedStudy:
    plan: Plan

    @property
    def name(self) -> str:
        return self.plan.study.name

    @property
    def folder(self) -> str:
        return safe_name(self.name)

    @property
    def secrets(self) -> dict[str, str]:
        """Its players' text from the environment, which an error must not bring into the index."""
        players = self.plan.study.players.values()
        return {text: name for each in players for text, name in each.factory.secrets.items()}


@dataclass(frozen=True)
class StudyList:
    name: str
    description: str
    language: Language
    studies: list[ListedStudy]
    #: The folder that the user has named, if `has_out`; or else the first of its default folders.
    folder: Path
    has_out: bool


def read_study_list(name: str, overrides: Mapping[str, Any]) -> StudyList | None:
    """Read and check every study. None if the file is a single study."""
    path = study_path(name)
    if "studies" not in (content := read_with_defaults(path)):
        return None
    own = {"name": path.stem} | content | dict(overrides)
    studies: dict[str, ListedStudy] = {}
    with CodeReader() as reader:
        for file, settings in _members(path, content, ()):
            try:
                settings = overridden(settings, _shared(overrides))
                listed = ListedStudy(plan_with(reader, settings, fixed=overrides))
            except HexlabError as error:
                raise HexlabError(f"{file}: {error}") from error
            if studies.setdefault(listed.folder.casefold(), listed) is not listed:
                twice = f"two studies are named {listed.folder!r}"
                raise HexlabError(f"{path}: {twice}; give one a `name`")
            if len(studies) > MAX_STUDIES:
                raise HexlabError(f"{path} is past the limit of {MAX_STUDIES} studies")
    facts = [default_folder(each.plan.study).name for each in studies.values()]
    title, out = str(own["name"]), own.get("out")
    return StudyList(
        title,
        str(own.get("description") or ""),
        checked_language(own.get("language", listed.plan.study.language)),
        list(studies.values()),
        Path(str(out)).expanduser() if out else folder_named(title, facts),
        has_out=bool(out),
    )


def _members(
    path: Path, content: Settings, users: tuple[Path, ...]
) -> Iterator[tuple[Path, Settings]]:
    """The file and the settings of each study, also of those in a listed file of studies."""
    entries, users = content["studies"], (*users, path.resolve())
    if not (entries and isinstance(entries, list) and all(isinstance(e, str) for e in entries)):
        raise HexlabError(f"{path}: write a list of names or files: `studies: [paper, mine.yaml]`")
    if len(users) > MAX_DEPTH:
        raise HexlabError(f"{path}: files of studies are nested more than {MAX_DEPTH} deep")
    for entry in entries:
        file = find_study(entry, path, "studies")
        if file.resolve() in users:
            raise HexlabError(f"{path}: its `studies` lead back to {file.name}")
        inner = read_with_defaults(file)
        found = (
            _members(file, inner, users) if "studies" in inner else [(file, read_study(str(file)))]
        )
        for member, settings in found:
            try:
                yield member, overridden(settings, _shared(content))
            except HexlabError as error:
                raise HexlabError(f"{path}: {error}") from error


def _shared(settings: Mapping[str, Any]) -> Settings:
    return {key: value for key, value in settings.items() if key not in _OF_THE_LIST}
