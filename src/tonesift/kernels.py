"""Compiled loops, and the threads that run them side by side."""

import os
import threading
import zlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import event
from numba.extending import intrinsic
from numpy.typing import NDArray

from tonesift import progress
from tonesift.errors import TonesiftError

Array: TypeAlias = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])
Item = TypeVar("Item")
Result = TypeVar("Result")

_worker = threading.local()

# Freeing one large block tells glibc to keep freed memory for the next batch, instead of asking the system
# for it again page by page. The block is never touched, so it costs nothing.
np.empty(31 << 20, np.uint8)


class _FirstCompile(event.Listener):
    def on_start(self, _event: object) -> None:
        while progress.on_compile:
            progress.on_compile.pop()()

    def on_end(self, _event: object) -> None:
        pass


event.register("numba:compile", _FirstCompile())


@cache
def _edition() -> str:
    """A checksum of the code that kernels are made of. Numba itself watches only each kernel's own file."""
    root, checksum = Path(__file__).parent, 0
    sources = (
        path for folder in ("text", "features", "learn", "lang/ar") for path in (root / folder).glob("*.py")
    )
    for path in (Path(__file__), *sorted(sources)):
        checksum = zlib.crc32(path.read_bytes(), checksum)
    return f"{checksum:08x}"


def _compile(function: Function, **options: Any) -> Function:
    function.__qualname__ += f"_{_edition()}"  # It names the cache file.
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


def _prefetch(_typing: Any, array: Any, row: Any) -> Any:
    """In a kernel, `prefetch(array, row)` starts loading a row that will be needed soon. It never faults."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        view, pointer = context.make_array(array)(context, builder, arguments[0]), ir.IntType(8).as_pointer()
        offset = builder.mul(arguments[1], builder.extract_value(view.strides, 0))
        address = builder.gep(builder.bitcast(view.data, pointer), [offset])
        hints = [ir.IntType(32)(hint) for hint in (0, 3, 1)]  # to read, for every cache level, data
        kind = ir.FunctionType(ir.VoidType(), [pointer, *(hint.type for hint in hints)])
        builder.call(builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind), [address, *hints])

    return numba.void(array, numba.uint64), generate


prefetch: Callable[[Array, Any], None] = cast(Any, intrinsic(_prefetch))


def cores() -> int:
    """How many threads to run: `TONESIFT_THREADS`, or every core that this process may use."""
    if chosen := os.environ.get("TONESIFT_THREADS"):
        if not chosen.isdecimal():
            raise TonesiftError(f"TONESIFT_THREADS must be a whole number, not {chosen!r}.")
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


@lru_cache(maxsize=1)
def _pool(threads: int, _process: int) -> ThreadPoolExecutor:
    """Lasting threads reuse their memory. A forked process has none of them, so it needs its own pool."""
    return ThreadPoolExecutor(threads, initializer=setattr, initargs=(_worker, "busy", True))


def in_threads(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`map`, in order, on every core. A nested call stays on its own thread."""
    items = list(items)
    if len(items) < 2 or cores() == 1 or getattr(_worker, "busy", False):
        return [function(item) for item in items]
    return list(_pool(cores(), os.getpid()).map(function, items))
