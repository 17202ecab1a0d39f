"""Playing a file of studies: each into a folder of its own, with one page for all."""

import logging
from collections.abc import Callable
from pathlib import Path

from hexlab.config.study_lists import StudyList
from hexlab.errors import HexlabError, PlayerError
from hexlab.report.index import INDEX, Entry, write_index
from hexlab.runs.playing import execute, machine_for
from hexlab.runs.resuming import check_resumable, chosen_folder
from hexlab.runs.run import Run
from hexlab.store.folder import MANIFEST
from hexlab.store.places import claimed
from hexlab.study.values import without_secrets
from hexlab.support.outputs import Outputs
from hexlab.support.paths import without_absolute_paths


def list_folder(listed: StudyList, *, resume: bool) -> Path:
    """Without `out`, all studies get a new folder unless each can be resumed."""

    def check(folder: Path) -> None:
        for study in listed.studies:
            plan = study.plan
            check_resumable(folder / study.folder, plan.study, machine_for(plan), resume=resume)

    return listed.folder if listed.has_out else chosen_folder(listed.folder, check, resume=resume)


def execute_list(
    listed: StudyList, folder: Path, on_finished: Callable[[Run], None], *, resume: bool
) -> list[str]:
    """A study that fails does not stop the others. Returns the names of those that failed."""
    log = logging.getLogger("hexlab")
    if (folder / MANIFEST).exists():
        raise HexlabError(f"{folder} holds a single run; choose another folder with out=FOLDER")
    entries = [Entry(each.name, each.plan.study.description) for each in listed.studies]
    with claimed(folder):
        Outputs(folder).check_free(INDEX)
        for number, (study, entry) in enumerate(zip(listed.studies, entries, strict=True), 1):
            log.warning(f"study {number} of {len(entries)}: {study.name}")
            try:
                run = execute(study.plan, folder / study.folder, resume=resume, as_command=True)
                entry.take(run)
                on_finished(run)
            except (HexlabError, PlayerError) as error:
                entry.failure = without_absolute_paths(without_secrets(str(error), study.secrets))
                log.warning(f"{study.name} failed: {error}")
            finally:
                write_index(folder, listed.name, listed.description, entries, listed.language)
    return [entry.name for entry in entries if entry.failure]
