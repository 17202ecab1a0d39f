"""The warning that a run uses only the top of its file of openings."""

from hexlab.report.language import tr
from hexlab.study.pairing import Pairing


def partial_use(pairing: Pairing, games: int) -> str | None:
    used, count = (games + 1) // 2, pairing.openings_count or 0
    if pairing.openings_order != "file" or used >= count:
        return None
    return tr(
        "The games use only the first {used} of the file's {count} openings. "
        "If the file is sorted, that is a biased sample: openings_order=shuffled draws from all.",
        used=f"{used:,}",
        count=f"{count:,}",
    )
