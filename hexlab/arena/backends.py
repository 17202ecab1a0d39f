"""From the setting `backend` to a pool of workers."""

from contextlib import AbstractContextManager

from hexlab.arena.cluster import dask_pool
from hexlab.arena.workers import Pool, local_pool
from hexlab.identity.snapshot import Snapshot


def open_pool(
    workers: int,
    backend: str,
    scheduler: str | None,
    snapshot: Snapshot | None = None,
    *,
    isolated: bool = False,
) -> AbstractContextManager[Pool]:
    if backend == "dask":
        return dask_pool(snapshot or Snapshot(), workers, scheduler)
    return local_pool(workers, snapshot, isolated=isolated)
