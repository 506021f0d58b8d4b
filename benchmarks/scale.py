"""Time and peak memory of whole commands at 1x and 10x, on made-up rows that keep bringing new words."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from common import arguments, header, load, row

RUN = "import common, tonesift.cli.main as cli; assert not cli.command(); print(common.peak_memory())"
_BLOCK = 100_000


def made_up(folder: Path) -> Iterator[pl.DataFrame]:
    """Blocks of distinct rows: halves of two real sentences with one label, and a word that is new."""
    data, rng = load(folder, "en-rt-polarity"), np.random.default_rng(0)
    real = pl.DataFrame({"text": data.texts, "label": data.labels}).sort("label")
    words = real["text"].str.split(" ")
    firsts, seconds = words.list.head(10).list.join(" "), words.list.tail(10).list.join(" ")
    half = real.height // 2
    while True:
        first = rng.integers(real.height, size=_BLOCK)
        second = first // half * half + rng.integers(half, size=_BLOCK)
        new = pl.Series(rng.integers(97, 123, (_BLOCK, 9), np.uint8).view("S9").ravel()).cast(pl.String)
        yield pl.DataFrame(
            {"text": firsts[first] + " " + new + " " + seconds[second], "label": real["label"][first]}
        )


def write(folder: Path, path: Path, rows: int) -> None:
    blocks = zip(range(0, rows, _BLOCK), made_up(folder), strict=False)
    with path.open("wb") as file:
        for done, block in blocks:
            block.head(rows - done).write_csv(file, include_header=not done)


def measure(work: str, size: str, *command: object, stdin: Path | None = None) -> None:
    start = time.perf_counter()
    with (stdin or Path(__file__)).open("rb") as source:
        done = subprocess.run(
            [sys.executable, "-c", RUN, *map(str, command)],
            cwd=Path(__file__).parent,
            stdin=source,
            capture_output=True,
            check=True,
        )
    row(work, size, f"{time.perf_counter() - start:.1f} s", f"{float(done.stdout.split()[-1]):.2f} GB")


def train(folder: Path, scratch: Path) -> None:
    for rows in (100_000, 1_000_000):
        write(folder, scratch / "rows.csv", rows)
        measure("train", f"{rows:,} rows", "train", scratch / "rows.csv", "-o", scratch / "model")


def study(folder: Path, scratch: Path) -> None:
    for rows in (10_000, 100_000):
        write(folder, scratch / "rows.csv", rows)
        measure("study", f"{rows:,} rows", "study", scratch / "rows.csv", "-o", scratch / "study")


def predict(folder: Path, scratch: Path, formats: tuple[str, ...] = ("csv",)) -> None:
    import tonesift

    tonesift.train(*load(folder, "en-rt-polarity")).save(model := scratch / "model")
    for rows in (4_200_000, 42_000_000):
        write(folder, csv := scratch / "rows.csv", rows)
        size = f"{csv.stat().st_size / 1e9:.1f} GB as CSV"
        for name in formats:
            path = csv.with_suffix(f".{name}")
            if name in ("jsonl", "parquet"):
                getattr(pl.scan_csv(csv), "sink_ndjson" if name == "jsonl" else "sink_parquet")(path)
            source, target = ("-", csv.with_stem("out")) if name == "stdin" else (path, path.with_stem("out"))
            measure(
                f"predict, {name}",
                size,
                "predict",
                source,
                "--model",
                model,
                "-o",
                target,
                stdin=csv if name == "stdin" else None,
            )
            for made in {path, target} - {csv}:
                made.unlink(missing_ok=True)


PARTS = {
    "train": train,
    "study": study,
    "predict": predict,
    "other-formats": lambda folder, scratch: predict(folder, scratch, ("stdin", "jsonl", "parquet")),
}

if __name__ == "__main__":
    args = arguments(__doc__, list(PARTS))
    header("Work", "Input", "Time", "Peak memory")
    with tempfile.TemporaryDirectory() as scratch:
        for part in args.only:
            PARTS[part](args.corpora, Path(scratch))
