"""What the benchmarks share: the corpora, their fixed folds, timing and tables."""

import argparse
import platform
import time
import zlib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from tonesift.kernels import Array, cores

CORPORA = (
    *("en-pang-lee", "en-blitzer-books", "en-blitzer-dvd", "en-blitzer-electronics", "en-blitzer-kitchen"),
    *("en-rt-polarity", "en-uci-sentences", "tr-demirtas-products", "tr-demirtas-movie", "tr-kulcu-tweets"),
    *("tr-magaza", "ar-nu-eg", "ar-nu-eg-binary", "ar-astd-binary", "ar-arsarcasm-v2", "hu-husst"),
)
TURKISH = tuple(name for name in CORPORA if name.startswith("tr-"))


class Data(NamedTuple):
    texts: list[str]
    labels: list[str]

    def take(self, chosen: Array) -> "Data":
        rows = np.flatnonzero(chosen).tolist()
        return Data([self.texts[row] for row in rows], [self.labels[row] for row in rows])

    def folds(self) -> Array:
        """Fixed by each text's checksum, so that any tool can be given the same ones."""
        return np.array([zlib.crc32(text.encode()) % 5 for text in self.texts])


def arguments(description: str | None, parts: Sequence[str] = ()) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--corpora", type=Path, required=True, help="the folder of text,label CSV files")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts, help="run only these parts")
    args = parser.parse_args()
    print(f"Python {platform.python_version()}, {platform.machine()}, {cores()} cores\n")
    return args


def corpus_path(folder: Path, name: str) -> Path:
    return next(folder.glob(f"{name}.csv*"))


def load(folder: Path, *names: str) -> Data:
    frame = pl.concat(pl.read_csv(corpus_path(folder, name), infer_schema=False) for name in names)
    return Data(frame["text"].fill_null("").to_list(), frame["label"].to_list() if "label" in frame else [])


def out_of_fold(data: Data, answer: Callable[[Data, list[str]], Sequence[Any]]) -> Array:
    """Every row's answer from a model trained on the other four folds."""
    folds, answers = data.folds(), np.empty(len(data.texts), object)
    for fold in range(5):
        found = answer(data.take(folds != fold), data.take(folds == fold).texts)
        for row, value in zip(np.flatnonzero(folds == fold), found, strict=True):
            answers[row] = value
    return answers


def macro_f1(labels: Sequence[str], predicted: Iterable[str]) -> float:
    from sklearn.metrics import f1_score

    return 100 * float(f1_score(labels, list(predicted), average="macro"))


class Time(NamedTuple):
    wall: float
    cpu: float

    def __str__(self) -> str:
        scale, unit = (1, "s") if self.wall >= 1 else (1e3, "ms") if self.wall >= 1e-3 else (1e6, "µs")
        wall, cpu = (float(f"{seconds * scale:.3g}") for seconds in self)
        return f"{wall:,g} {unit} ({cpu:,g})"


def _cpu() -> float:
    """Of this process, and of its children whether or not they have ended."""
    import psutil

    me = psutil.Process()
    living = sum(sum(child.cpu_times()[:2]) for child in me.children(recursive=True))
    return float(time.process_time() + living + sum(me.cpu_times()[2:4]))


def peak_memory(process: int | str = "self") -> float:
    """In GB, on Linux. Unlike `getrusage`, it does not count the parent's memory."""
    return int(Path(f"/proc/{process}/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e9


def race(*works: Callable[[], object], rounds: int, each: int = 1) -> list[Time]:
    """Each work's median time, for one of its `each` items. They take turns, so noise falls on all alike."""
    times: list[list[Time]] = [[] for _ in works]
    for _ in range(rounds):
        for work, taken in zip(works, times, strict=True):
            overhead = -_cpu() + (cpu := _cpu())
            start = time.perf_counter()
            work()
            wall = time.perf_counter() - start
            taken.append(Time(wall / each, (_cpu() - cpu - overhead) / each))
    return [sorted(taken)[len(taken) // 2] for taken in times]


def header(*names: str) -> None:
    print("\n| " + " | ".join(names) + " |\n|" + "---|" * len(names))


def row(*cells: object) -> None:
    print(
        "| " + " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |",
        flush=True,
    )
