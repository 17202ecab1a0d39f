"""Pools of workers, to which joblib hands out tasks."""

import os
import warnings
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import cloudpickle
from joblib import Parallel, ParallelBackendBase, cpu_count

from hexlab.arena.referee import Hosted
from hexlab.identity.bundle import Bundle, dumps_without, forget_unpacked_modules
from hexlab.players.outside.pool import stop_idle_engines
from hexlab.players.remote import stop_idle_hosts
from hexlab.store.provenance import this_machine
from hexlab.support.guard import Guard, start_worker
from hexlab.support.silence import Silence, silences

_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")
#: In a worker, what its owner has sent at the start.
_bundles: Collection[Bundle] = ()


class Pool:
    """This process alone. The subclasses have workers."""

    #: What `stream` raises when a worker has died.
    deaths: tuple[type[Exception], ...] = ()
    is_this_process = True
    hosted: Hosted = "python"

    def size(self) -> int:
        """The number of workers now."""
        return 1

    def machine(self) -> dict[str, Any]:
        """What the games are played on."""
        return this_machine()

    def silences(self) -> list[Silence]:
        """The players that have not answered for a long time."""
        return silences()

    def release(self) -> None:
        """End the workers, since no more games are to come."""

    @contextmanager
    def stream(self, tasks: Iterator[object], *, ordered: bool = False) -> Iterator[Iterator[Any]]:
        """The results of joblib's `delayed` tasks. Leaving early gives up the rest."""
        results = Parallel(
            **self._joblib_options(),
            batch_size=1,
            return_as="generator" if ordered else "generator_unordered",
        )(tasks)
        try:
            yield results
        finally:
            with warnings.catch_warnings(action="ignore"):  # that tasks are cancelled, as is meant
                results.close()

    def _joblib_options(self) -> dict[str, Any]:
        return {"n_jobs": 1, "backend": "sequential"}


class WorkerPool(Pool):
    """Workers behind an interface like that of `concurrent.futures`."""

    is_this_process = False

    def submit(self, task: Callable[[], object]) -> Any:
        raise NotImplementedError

    def give_up_tasks(self) -> None:
        raise NotImplementedError

    def _joblib_options(self) -> dict[str, Any]:
        # With n_jobs=1, joblib would run the tasks in this process.
        size = self.size()
        return {"n_jobs": max(size, 2), "pre_dispatch": 2 * size, "backend": _Backend(self)}


class _Backend(ParallelBackendBase):  # type: ignore[misc]
    """joblib's own backends cannot use a lone worker, and its Dask backend misses a death."""

    supports_retrieve_callback = True

    def __init__(self, pool: WorkerPool) -> None:
        super().__init__(nesting_level=0)
        self._pool = pool

    def effective_n_jobs(self, n_jobs: int) -> int:
        return n_jobs

    def submit(self, func: Callable[[], object], callback: Any = None) -> Any:
        try:
            future = self._pool.submit(func)
        except Exception as error:  # raised in a callback's thread, it would be lost
            future = Future()
            future.set_exception(error)
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, future: Any) -> Any:
        return future.result()

    def abort_everything(self, ensure_ready: bool = True) -> None:
        self._pool.give_up_tasks()


class _Processes(WorkerPool):
    """Started with the first task, and again after a death."""

    deaths = (BrokenExecutor,)

    def __init__(self, count: int, bundles: Collection[Bundle]) -> None:
        self._count, self._bundles = count, bundles
        self._running: tuple[Any, Guard] | None = None

    def size(self) -> int:
        return self._count

    def silences(self) -> list[Silence]:
        running = self._running
        return silences(running[1].folder if running else None)

    def submit(self, task: Callable[[], object]) -> Any:
        from loky import ProcessPoolExecutor

        if self._running is None:
            # loky replaces a worker that has grown by 300 MB. With large trees, that is no fault.
            warnings.filterwarnings("ignore", "A worker .* while some jobs", module="loky")
            guard, threads = Guard(), str(max(cpu_count() // self._count, 1))
            limits = {name: os.environ.get(name, threads) for name in _THREAD_LIMITS}
            options = {
                "initializer": _start,
                "initargs": (guard.folder, self._bundles),
                "env": limits,
            }
            self._running = ProcessPoolExecutor(self._count, **options), guard
        return self._running[0].submit(_run, dumps_without(task, self._bundles))

    def give_up_tasks(self) -> None:
        if self._running:
            executor, guard = self._running
            executor.shutdown(kill_workers=True)
            guard.kill_all()
            self._running = None

    release = give_up_tasks


def _start(guard_folder: str, bundles: Collection[Bundle]) -> None:
    global _bundles
    start_worker(guard_folder)
    _bundles = bundles


def _run(task: bytes) -> object:
    return cloudpickle.loads(task)()


def release_players() -> None:
    """End the engines and hosts that wait in this process, and forget the players' modules."""
    stop_idle_engines()
    stop_idle_hosts()
    forget_unpacked_modules()


@contextmanager
def this_process(hosted: Hosted = "python") -> Iterator[Pool]:
    pool = Pool()
    pool.hosted = hosted
    try:
        yield pool
    finally:
        release_players()


@contextmanager
def worker_processes(jobs: int, bundles: Collection[Bundle] = ()) -> Iterator[Pool]:
    """Start processes that end with the run. The `bundles` are sent to each of them only once."""
    pool = _Processes(jobs, bundles)
    try:
        yield pool
    finally:
        pool.give_up_tasks()
        release_players()


def local_pool(jobs: int) -> AbstractContextManager[Pool]:
    """One job is this process."""
    return this_process() if jobs == 1 else worker_processes(jobs)
