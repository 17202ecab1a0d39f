"""List the runs under a folder.

Reading every game would be slow. So a run's report leaves its row behind, with a digest of the
files that it was made from.
"""

import json
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hexlab.errors import HexlabError
from hexlab.report.language import speaking, tr
from hexlab.store.folder import CRASHES, JOURNAL, MANIFEST, PACKED_JOURNAL
from hexlab.store.places import RESULTS, run_folders
from hexlab.support.digests import digest, file_digest
from hexlab.support.files import replace_file
from hexlab.support.paths import short_path, without_long_paths

if TYPE_CHECKING:  # these are slow to import
    from pandas import DataFrame

    from hexlab.analysis.results import Results
    from hexlab.analysis.scores import Score

COLUMNS = "folder", "players", "swept", "games", "verdict", "date", "status"
_ROW = ".row.json"
_MOST_NAMED = 4

Row = dict[str, Any]


def list_runs(folder: str | PathLike[str] = RESULTS) -> "DataFrame":
    """Return a row for each run under the folder, the oldest first.

    `status` is "finished", "unfinished" or "damaged". A damaged run has the cause as its `verdict`.
    """
    from pandas import DataFrame

    return DataFrame(run_rows(Path(folder).expanduser()), columns=list(COLUMNS))


def run_rows(root: Path) -> list[Row]:
    if not root.is_dir() and root != RESULTS:
        raise HexlabError(f"{root} is not a folder")
    paths = run_folders(root)
    rows = ({"folder": short_path(path.absolute())} | _row_in(path) for path in paths)
    return sorted(rows, key=lambda row: row["date"])


def remember_row(run: "Results", folder: Path) -> None:
    """Leave the run's row in its folder. If that fails, listing the run reads its games."""
    with suppress(OSError):
        kept = {"files": _digest_of(folder), "row": _row_of(run)}
        replace_file(folder / _ROW, json.dumps(kept).encode())


def _row_in(folder: Path) -> Row:
    """Take the row that the report left, unless the run has changed since."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        kept = json.loads((folder / _ROW).read_bytes())
        if kept["files"] == _digest_of(folder):
            return {name: kept["row"][name] for name in (*COLUMNS[1:], "language", "zh")}
    from hexlab.analysis.results import Results

    try:
        return _row_of(Results.read(folder))
    except HexlabError as error:
        cause = without_long_paths(str(error)).partition("\n")[0]
        with speaking("zh"):
            row: Row = {"games": 0, "verdict": cause, "zh": {"status": tr("damaged")}}
        return dict.fromkeys((*COLUMNS[1:], "language"), "") | row | {"status": "damaged"}


def _digest_of(folder: Path) -> str:
    return digest([file_digest(folder / n) for n in (MANIFEST, JOURNAL, PACKED_JOURNAL, CRASHES)])


def _row_of(run: "Results") -> Row:
    """`zh` has the Chinese of its words."""
    with speaking("zh"):
        chinese = _words_of(run)
    with speaking("en"):
        return _words_of(run) | {
            "swept": ", ".join(run.study.swept),
            "games": sum(score.games for score in run.distinct_scores),
            "date": str(run.store.provenance.get("started", ""))[:19],
            "language": run.study.language,
            "zh": chinese,
        }


def _words_of(run: "Results") -> Row:
    players, verdict = _of_matches(run.matches) if run.matches else _of_ranking(run)
    is_finished = all(score.games >= score.games_due for score in run.scores)
    status = tr("finished") if is_finished else tr("unfinished")
    return {"players": players, "verdict": verdict, "status": status}


def _of_matches(matches: list["Score"]) -> tuple[str, str]:
    """Return the texts of the columns `players` and `verdict`."""
    played = [score for score in matches if score.games]
    counts = Counter(score.verdict for score in played).most_common()
    told = [tr("{count} {verdict}", count=count, verdict=tr(word)) for word, count in counts]
    if len(matches) == len(played) == 1:
        told = [f"{tr(played[0].verdict)} ({played[0].rate:.1%})"]
    if any(score.decided_by_sprt for score in played):
        told.append(tr("stopped early"))
    a, b = _named(s.a.label for s in matches), _named(s.b.label for s in matches)
    return tr("{a} vs {b}", a=a, b=b), tr(", ").join(told)


def _of_ranking(run: "Results") -> tuple[str, str]:
    if scale := run.study.scale:
        from hexlab.report.scale_words import in_brief

        return _named(scale.players), in_brief(run.merit) if run.merit else ""
    leaders = _named(each.players[0].label for each in run.ranking.standings)
    players = _named(label for score in run.scores for label in score.line_up)
    return players, tr("rated highest: {players}", players=leaders) if leaders else ""


def _named(repeated: Iterable[str]) -> str:
    labels = list(dict.fromkeys(repeated))
    named, more = ", ".join(labels[:_MOST_NAMED]), len(labels) - _MOST_NAMED
    return f"{named} {tr('and {count} more', count=more)}" if more > 0 else named
