"""Writing a whole run at once: one that was played in memory, a copy, or a pooled run."""

from pathlib import Path

from hexlab.errors import HexlabError
from hexlab.store import journal
from hexlab.store.folder import CONFIG, CRASHES, JOURNAL, MANIFEST, RunFolder, settings_file
from hexlab.store.games import GameStore
from hexlab.store.places import claimed
from hexlab.store.provenance import provenance
from hexlab.study.game import Game
from hexlab.support.files import replace_file, writing
from hexlab.support.yaml_files import read_yaml


def write_run(source: GameStore, path: Path) -> None:
    """Write a run folder. Refuse if that would delete a stored game, or a run's settings."""
    occupied = HexlabError(f"{path} holds a run already; choose another folder")
    with claimed(path), writing(path):
        missing = set()
        if (path / MANIFEST).exists():
            if (path / CONFIG).exists():
                raise occupied
            missing = set(map(_mark, RunFolder.read(path).games()))
        draft = path / f".{JOURNAL}.new"  # the old journal may be one of those being read
        with draft.open("wb") as file:
            for game in source.games():
                file.write(journal.encode(game))
                missing.discard(_mark(game))
        if missing:
            draft.unlink()
            raise occupied
        copy = RunFolder(path, source.study)
        copy.provenance = provenance() | {"source": None} | source.provenance
        copy.config = source.config
        if source.path and (source.path / CONFIG).exists():
            copy.config = read_yaml(settings_file(source.path))
        copy.save()
        draft.replace(path / JOURNAL)
        (path / CRASHES).unlink(missing_ok=True)
        if source.crashes:
            replace_file(path / CRASHES, b"".join(map(journal.encode, source.crashes)))


def _mark(game: Game) -> int:
    """The same for a game and its copy in another pooled run."""
    times = (notes["seconds"] for notes in game.decisions if notes)
    return hash((game.origin.identity if game.origin else game.id, game.moves, *times))
