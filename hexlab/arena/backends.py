"""From the setting `backend` to a pool of workers."""

from contextlib import AbstractContextManager

from hexlab.arena.cluster import dask_pool
from hexlab.arena.workers import Pool, local_pool


def open_pool(workers: int, backend: str, scheduler: str | None) -> AbstractContextManager[Pool]:
    return dask_pool(workers, scheduler) if backend == "dask" else local_pool(workers)
