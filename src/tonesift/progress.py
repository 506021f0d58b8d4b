"""Long work reports how far it is. Nothing is shown unless the caller has set a display."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TypeAlias

Advance: TypeAlias = Callable[[float], None]
Display: TypeAlias = Callable[[str, float | None], AbstractContextManager[Advance]]

_displays: list[Display] = []  # Not a context variable: worker threads report too.


# Each is called once, when the first kernel has to be compiled.
on_compile: list[Callable[[], None]] = []


def task(title: str, total: float | None) -> AbstractContextManager[Advance]:
    return _displays[-1](title, total) if _displays and total != 0 else nullcontext(lambda _amount: None)


@contextmanager
def shown(display: Display) -> Iterator[None]:
    _displays.append(display)
    try:
        yield
    finally:
        _displays.remove(display)
