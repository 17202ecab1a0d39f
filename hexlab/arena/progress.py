"""The running score and the time left, on standard error."""

from time import monotonic
from types import TracebackType
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

from hexlab.arena.schedule import Schedule
from hexlab.progress import SECONDS_BETWEEN_LINES


class ProgressDisplay:
    def __init__(self, schedule: Schedule, *, shown: bool) -> None:
        self._schedule = schedule
        self._console = Console(
            stderr=True, force_jupyter=False, markup=False, emoji=False, quiet=not shown
        )
        self._bar = Progress(
            BarColumn(),
            TextColumn("{task.description}", markup=False),
            TimeRemainingColumn(),
            console=self._console,
            disable=not (shown and self._console.is_interactive),
            redirect_stdout=False,
            refresh_per_second=2,
            speed_estimate_period=600,
            transient=True,
        )
        self._task = self._bar.add_task(self._score(), completed=schedule.done)
        self._last_line = monotonic()

    def __enter__(self) -> Self:
        self.update()
        if not self._bar.disable:
            self._bar.start()
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if not self._bar.disable:
            self._bar.stop()
        if error is None:
            self._write(self._score())

    def update(self) -> None:
        done = self._schedule.done
        total = done + self._schedule.remaining
        self._bar.update(self._task, completed=done, total=total, description=self._score())
        is_due = monotonic() - self._last_line > SECONDS_BETWEEN_LINES
        if self._bar.disable and is_due and done < total:
            left = self._bar.tasks[0].time_remaining
            self._write(
                self._score() + (f", {left // 60:.0f}:{left % 60:02.0f} left" if left else "")
            )

    def _write(self, line: str) -> None:
        self._console.print(line, highlight=False, soft_wrap=True)
        self._last_line = monotonic()

    def _score(self) -> str:
        schedule = self._schedule
        done, wins = schedule.done, schedule.a_wins
        parts = [f"{done:,}/{done + schedule.remaining:,} games"]
        meetings = {(each.a.label, each.b.label) for each in schedule.study.pairings}
        if len(meetings) == 1:
            ((a, b),) = meetings
            parts.append(f"{a} {wins:,}:{done - wins:,} {b}")
        if schedule.llr is not None:
            parts.append(f"LLR {schedule.llr:+.2f}")
        return ", ".join(parts)
