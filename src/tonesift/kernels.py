"""Compiled loops, and the threads that run them side by side."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeAlias, TypeVar, cast

import numba
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])
Item = TypeVar("Item")
Result = TypeVar("Result")

_worker = threading.local()


def _compile(function: Function, **options: Any) -> Function:
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy", **options)(function))
    except RuntimeError:  # Neither the install nor the home folder is writable, so there is no cache.
        return cast(Function, numba.njit(nogil=True, error_model="numpy", **options)(function))


def kernel(function: Function) -> Function:
    """Compile on first use, keep the result on disk, and release the GIL while running."""
    return _compile(function)


def inline(function: Function) -> Function:
    """A helper of kernels that is called too often to pay for a call, or for counting references."""
    return _compile(function, forceinline=True, _nrt=False)


def cores() -> int:
    """How many threads to run: `TONESIFT_THREADS`, or every core that this process may use."""
    if chosen := os.environ.get("TONESIFT_THREADS"):
        return max(1, int(chosen))
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def one_thread() -> Iterator[None]:
    """For work that already has a core of its own: inside, nothing starts more threads."""
    before, _worker.busy = getattr(_worker, "busy", False), True
    try:
        yield
    finally:
        _worker.busy = before


def in_threads(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`map`, in order, on every core. A nested call stays on its own thread."""
    items = list(items)
    if len(items) < 2 or cores() == 1 or getattr(_worker, "busy", False):
        return [function(item) for item in items]
    pool = ThreadPoolExecutor(cores(), initializer=setattr, initargs=(_worker, "busy", True))
    try:
        return list(pool.map(function, items))
    finally:
        pool.shutdown(cancel_futures=True)
