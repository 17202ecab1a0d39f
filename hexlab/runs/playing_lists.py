"""Playing a file of studies: each into a folder of its own, with one page for all."""

import logging
from collections.abc import Callable

from hexlab.config.study_lists import ListedStudy, StudyList
from hexlab.errors import HexlabError, PlayerError
from hexlab.report.index import INDEX, Entry, write_index
from hexlab.runs.playing import Destination, execute
from hexlab.runs.run import Run
from hexlab.store.folder import MANIFEST
from hexlab.store.other_runs import OtherRuns
from hexlab.store.places import RESULTS, claimed
from hexlab.study.values import without_secrets
from hexlab.support.outputs import Outputs
from hexlab.support.paths import without_long_paths


def destination_in(listed: StudyList, study: ListedStudy) -> Destination:
    """With `out`, the studies share their games only with each other."""
    others = OtherRuns(listed.folder if listed.has_out else RESULTS)
    return Destination(listed.folder / study.folder, not listed.has_out, others)


def execute_list(listed: StudyList, on_finished: Callable[[Run], None]) -> list[str]:
    """A study that fails does not stop the others. Returns the names of those that failed."""
    folder, log = listed.folder, logging.getLogger("hexlab")
    if (folder / MANIFEST).exists():
        raise HexlabError(f"{folder} holds a single run; choose another out")
    entries = [Entry(each.name, each.question) for each in listed.studies]
    with claimed(folder):
        Outputs(folder).check_free(INDEX)
        for number, (study, entry) in enumerate(zip(listed.studies, entries, strict=True), 1):
            log.warning(f"study {number} of {len(entries)}: {study.name}")
            try:
                run = execute(study.plan(), destination_in(listed, study), as_command=True)
                entry.take(run)
                on_finished(run)
            except (HexlabError, PlayerError) as error:
                entry.failure = without_long_paths(without_secrets(str(error), study.secrets))
                log.warning(f"{study.name} failed: {error}")
            finally:
                write_index(folder, listed.name, listed.description, entries, listed.language)
    return [entry.name for entry in entries if entry.failure]
