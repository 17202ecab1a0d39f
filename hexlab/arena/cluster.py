"""The workers of a Dask cluster."""

import logging
import multiprocessing
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from time import monotonic
from typing import Any
from uuid import uuid4
from weakref import WeakSet

import cloudpickle

from hexlab import __version__
from hexlab.arena.workers import Pool, WorkerPool, release_players
from hexlab.errors import HexlabError
from hexlab.store.provenance import this_machine
from hexlab.support.guard import keep_standard_output_free
from hexlab.support.silence import Silence, silences

_RECOUNT_SECONDS = 1.0
_LOCAL_SETTINGS = {"distributed.scheduler.allowed-failures": 0}  # the runner does the retrying


class _Cluster(WorkerPool):
    def __init__(self, client: Any, death: type[Exception]) -> None:
        self._client, self.deaths = client, (death,)
        if max(client.nthreads().values(), default=1) > 1:
            self.hosted = "all"
        self._futures: WeakSet[Any] = WeakSet()
        self._size, self._counted = 1, -_RECOUNT_SECONDS

    def size(self) -> int:
        if monotonic() - self._counted > _RECOUNT_SECONDS:
            self._size, self._counted = max(sum(self._client.nthreads().values()), 1), monotonic()
        return self._size

    def machine(self) -> dict[str, Any]:
        """A cluster of several kinds of machine has a name of its own."""
        machines = list(self._client.run(this_machine).values()) or [this_machine()]
        kinds = {key: sorted({each[key] for each in machines}) for key in ("processor", "core")}
        return dict(min(machines, key=str) | {key: " and ".join(kinds[key]) for key in kinds})

    def silences(self) -> list[Silence]:
        with suppress(Exception):  # the cluster may be closing, in any of Dask's ways
            return [each for found in self._client.run(silences).values() for each in found]
        return []

    def submit(self, task: Callable[[], object]) -> Any:
        future = self._client.submit(_run, cloudpickle.dumps(task), key=uuid4().hex)
        self._futures.add(future)
        return future

    def give_up_tasks(self) -> None:
        self._client.cancel(list(self._futures))


def _run(task: bytes) -> object:
    # Dask's workers are daemons, in which Python forbids a player to use `multiprocessing`.
    multiprocessing.current_process().daemon = False
    return cloudpickle.loads(task)()


@contextmanager
def dask_pool(jobs: int, scheduler: str | None) -> Iterator[Pool]:
    """The cluster at `scheduler`, or a new one of `jobs` workers on this machine."""
    try:
        import dask.config
        import distributed
    except ImportError as error:
        raise HexlabError('backend=dask needs Dask: pip install "dask[distributed]"') from error
    library: Any = distributed
    with ExitStack() as stack:
        stack.enter_context(_without_dasks_log())
        if not scheduler:
            stack.enter_context(dask.config.set(_LOCAL_SETTINGS))
        cluster = scheduler or stack.enter_context(
            library.LocalCluster(
                n_workers=jobs,
                threads_per_worker=1,
                dashboard_address=None,
                scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},  # not a fixed port
                host="127.0.0.1",
                silence_logs=logging.CRITICAL,
            )
        )
        try:
            client = stack.enter_context(library.Client(cluster, timeout=10))
        except (OSError, ValueError) as error:
            raise HexlabError(f"no Dask scheduler answers at {scheduler}: {error}") from error
        if not client.nthreads():
            logging.getLogger("hexlab").warning(f"waiting for a worker to join {scheduler}")
            client.wait_for_workers(1)
        for address, version in client.run(_version_probe()).items():
            if version != __version__:
                has = f"hexlab {version}" if version else "no hexlab"
                raise HexlabError(
                    f"the worker at {address} has {has}, but this run needs hexlab {__version__}"
                )
        if not scheduler:
            client.run(keep_standard_output_free)
        stack.callback(_release_players, client)
        yield _Cluster(client, library.KilledWorker)


def _release_players(client: Any) -> None:
    with suppress(Exception):  # the cluster may be closing, in any of Dask's ways
        client.run(release_players)


@contextmanager
def _without_dasks_log() -> Iterator[None]:
    """hexlab reports what went wrong itself."""
    log = logging.getLogger("distributed")
    level = log.level
    log.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        log.setLevel(level)


def _version_probe() -> Any:
    """A nested function travels as code, so a worker without this hexlab can still answer."""

    def version() -> str | None:
        try:
            import hexlab
        except ImportError:
            return None
        return hexlab.__version__

    return version
