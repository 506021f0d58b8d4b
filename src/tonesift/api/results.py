"""What a study found, and saving it."""

import json
import os
from pathlib import Path

import numpy as np
import polars as pl

from tonesift.analysis.study import Findings
from tonesift.api.record import Record
from tonesift.data.atomic import replacing
from tonesift.data.writer import open_writer
from tonesift.errors import DataError, nearest
from tonesift.report import words


class Study:
    """`recipes`, `effects` and `best` are parts of `data`, which is what results.json holds."""

    def __init__(self, findings: Findings) -> None:
        self.data, self.model, self._rows = findings.data, findings.model, findings.tables
        self.recipes = list(map(Record, self.data["recipes"]))
        self.effects = list(map(Record, self.data["effects"]))
        self.best = Record(self.data["best"])

    def __repr__(self) -> str:
        return "\n".join(words.verdict(self.data))

    def frame(self, name: str = "recipes") -> pl.DataFrame:
        """A table of the report, or the per-row `predictions`. `.to_pandas()` converts it."""
        if name not in self._rows:
            raise DataError(f"There is no table {name!r}. {nearest(name, self._rows)}")
        return pl.DataFrame(
            {
                key: list(cells) if getattr(cells, "dtype", None) == np.object_ else cells
                for key, cells in self._rows[name].items()
            },
            strict=False,
        )

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write report.html, results.json, model.tonesift, recipe.json and the tables."""
        folder = make_folder(folder)
        if not callable(self.model.recipe.stem):
            self.model.save(folder / "model.tonesift")
        for name, content in (("results.json", self.data), ("recipe.json", self.data["best"]["recipe"])):
            with replacing(folder / name) as temporary:
                temporary.write_text(json.dumps(content, indent=1, default=str) + "\n", encoding="utf-8")
        for name in self._rows:
            with open_writer(folder / f"{name}.csv") as writer:
                writer.write(self.frame(name))


def check_folder(folder: Path) -> None:
    """Fail before the work, not after it, and leave nothing behind."""
    nearest_existing = next(path for path in (folder, *folder.resolve().parents) if path.exists())
    if not nearest_existing.is_dir() or not os.access(nearest_existing, os.W_OK):
        raise DataError(
            f"Cannot write to {str(folder)!r}: it is not in a writable folder. Name another with -o."
        )


def make_folder(folder: str | os.PathLike[str]) -> Path:
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise DataError(
            f"Cannot make the folder {str(folder)!r}: {error.strerror}. Name another with -o."
        ) from None
    return Path(folder)
