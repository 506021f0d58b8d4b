"""What runs inside a Dask worker. It imports nothing heavy, so that it can act before Polars starts."""

import os
import pickle
import sys
import threading
from collections.abc import Callable
from typing import Any

import distributed


class Parcel(distributed.WorkerPlugin):
    """What all of a job's tasks need. The scheduler keeps it, and hands it to every worker, new ones too."""

    def __init__(self, pickled_task: bytes) -> None:
        self._pickled = pickled_task
        self._task: Callable[[int], Any] | None = None

    def setup(self, worker: distributed.Worker) -> None:
        self._opening = threading.Lock()
        if "polars" not in sys.modules:
            os.environ.setdefault("POLARS_MAX_THREADS", str(worker.state.nthreads))

    def run(self, number: int) -> Any:
        with self._opening:  # Here and not in `setup`, which would stall the worker's heartbeat.
            if self._task is None:
                self._task, self._pickled = pickle.loads(self._pickled), b""
        from tonesift.kernels import one_thread

        with one_thread():
            return self._task(number)


def run_task(parcel: str, number: int) -> Any:
    found = distributed.get_worker().plugins[parcel]
    assert isinstance(found, Parcel)
    return found.run(number)
