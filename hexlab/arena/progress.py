"""The running score, the time left, and the players that are silent, on standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Lock, Thread
from time import monotonic

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

from hexlab.arena.schedule import Schedule
from hexlab.arena.workers import Pool
from hexlab.support.progress import SECONDS_BETWEEN_LINES, status_line

_TICK_SECONDS = 0.5


@contextmanager
def progress_line(schedule: Schedule, pool: Pool, *, shown: bool) -> Iterator[None]:
    """A bar in a terminal. Elsewhere, a line now and then."""
    console = Console(stderr=True, force_jupyter=False, markup=False, emoji=False, quiet=not shown)
    bar = Progress(
        BarColumn(),
        TextColumn("{task.description}", markup=False),
        TimeRemainingColumn(),
        console=console,
        auto_refresh=False,
        redirect_stdout=False,
        speed_estimate_period=600,
        transient=True,
    )
    total = schedule.done + schedule.remaining
    task, last_line = (
        bar.add_task(_score(schedule), completed=schedule.done, total=total),
        monotonic(),
    )

    def show(silent: list[str]) -> None:
        nonlocal last_line
        done, text = schedule.done, ", ".join([_score(schedule), *silent])
        bar.update(task, completed=done, total=done + schedule.remaining, description=text)
        if console.is_interactive:
            bar.start()
            bar.refresh()
        elif monotonic() - last_line > SECONDS_BETWEEN_LINES:
            left, last_line = bar.tasks[0].time_remaining, monotonic()
            line = f"{text}, {_minutes(left)} left" if left and not silent else text
            console.print(line, highlight=False, soft_wrap=True)

    try:
        with _ticking(pool, show):
            yield
    finally:
        bar.live.stop()
    console.print(_score(schedule), highlight=False, soft_wrap=True)


@contextmanager
def waiting_line(pool: Pool) -> Iterator[None]:
    """For the time before the first game. It shows nothing unless a player is silent."""
    latest: list[str] = []

    def show(silent: list[str]) -> None:
        latest[:] = silent
        if silent:
            report()

    with status_line(lambda: f"starting: {', '.join(latest)}") as report, _ticking(pool, show):
        yield


@contextmanager
def _ticking(pool: Pool, show: Callable[[list[str]], None]) -> Iterator[None]:
    """Call `show` from a thread, since no game may end for a long time."""
    has_ended, showing = Event(), Lock()

    def tick() -> None:
        while not has_ended.wait(_TICK_SECONDS):
            longest = dict(sorted(pool.silences(), key=lambda each: each[1]))
            with showing:
                if not has_ended.is_set():
                    show([f"no answer from {n} for {_minutes(s)}" for n, s in longest.items()])

    Thread(target=tick, daemon=True).start()
    try:
        yield
    finally:
        with showing:
            has_ended.set()


def _minutes(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(int(seconds), 60))


def _score(schedule: Schedule) -> str:
    done, wins = schedule.done, schedule.a_wins
    parts = [f"{done:,}/{done + schedule.remaining:,} games"]
    meetings = {(each.a.label, each.b.label) for each in schedule.study.pairings}
    if len(meetings) == 1:
        ((a, b),) = meetings
        parts.append(f"{a} {wins:,}:{done - wins:,} {b}")
    if schedule.llr is not None:
        parts.append(f"LLR {schedule.llr:+.2f}")
    return ", ".join(parts)
