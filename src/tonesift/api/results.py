"""What a study found, and saving it."""

import json
import os
from contextlib import ExitStack, suppress
from pathlib import Path

import numpy as np
import polars as pl

from tonesift.analysis.study import Findings
from tonesift.api.record import Record
from tonesift.data.atomic import replacing
from tonesift.data.writer import open_writer
from tonesift.errors import DataError, nearest
from tonesift.model.file import IN_FOLDER
from tonesift.report import words
from tonesift.report.latex import latex, signature
from tonesift.report.tables import study_tables, text_tables


class Study:
    """`recipes`, `effects` and `best` are parts of `data`, which is what results.json holds."""

    def __init__(self, findings: Findings) -> None:
        self.data, self.model, self._rows = findings.data, findings.model, findings.tables
        self.recipes = list(map(Record, self.data["recipes"]))
        self.effects = list(map(Record, self.data["effects"]))
        self.best = Record(self.data["best"])

    def __repr__(self) -> str:
        return "\n".join(words.verdict(self.data))

    def _repr_html_(self) -> str:
        from tonesift.report.study_page import notebook

        return notebook(self.data)

    def frame(self, name: str = "recipes") -> pl.DataFrame:
        """A table of the report, or the per-row `predictions`. `.to_pandas()` converts it."""
        if name in self._rows:
            columns = {
                key: list(cells) if getattr(cells, "dtype", None) == np.object_ else cells
                for key, cells in self._rows[name].items()
            }
            return pl.DataFrame(columns, strict=False)
        tables = study_tables(self.data) | text_tables(self.data)
        if name not in tables:
            raise DataError(f"There is no table {name!r}. {nearest(str(name), [*tables, *self._rows])}")
        return tables[name].frame()

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write report.html, results.json, model.tonesift, recipe.json and the tables.

        No file is replaced until all are written. Then what is left of an earlier study is removed.
        """
        folder = make_folder(folder)
        make_folder(folder / "tables")
        texts, frames, earlier = self._texts(), self._frames(), _earlier_files(folder)
        written = [*texts, *frames]
        try:
            with ExitStack() as pending:
                if not callable(self.model.recipe.stem):
                    self.model.save(pending.enter_context(replacing(folder / IN_FOLDER)))
                    written.append(IN_FOLDER)
                for name, text in texts.items():
                    pending.enter_context(replacing(folder / name)).write_bytes(text.encode())
                for name, frame in frames.items():
                    pending.enter_context(open_writer(folder / name)).write(frame)
            for name in earlier.difference(written):
                (folder / name).unlink(missing_ok=True)
        except OSError as error:
            raise DataError(
                f"Cannot write to {str(folder)!r}: {error.strerror}. Free some space, close any of its "
                "files that a program has open, or name another folder."
            ) from None

    def _texts(self) -> dict[str, str]:
        from tonesift.report.study_page import report  # matplotlib is slow to import

        return {
            "report.html": report(self.data),
            "results.json": _json(self.data),
            "recipe.json": _json(self.data["best"]["recipe"]),
            **{f"tables/{name}.tex": latex(name, table) for name, table in study_tables(self.data).items()},
        }

    def _frames(self) -> dict[str, pl.DataFrame]:
        tables = study_tables(self.data) | text_tables(self.data)
        return {
            **{f"{name}.csv": self.frame(name) for name in self._rows},
            **{f"tables/{name}.csv": table.frame() for name, table in tables.items()},
        }


def _json(content: object) -> str:
    return json.dumps(content, indent=1, default=str) + "\n"


def _earlier_files(folder: Path) -> set[str]:
    """Files of an earlier study that this one may not write again. A signed LaTeX table vouches for each."""
    signed = []
    for path in (folder / "tables").glob("*.tex"):
        with suppress(OSError), path.open(encoding="utf-8", errors="replace") as file:
            if file.readline() == signature(path.stem):
                signed.append(path.stem)
    files = {f"tables/{name}.{kind}" for name in signed for kind in ("tex", "csv")}
    beside = {"recipes": IN_FOLDER, "test_confusion": "test_predictions.csv"}
    return files | {file for name, file in beside.items() if name in signed}


def check_folder(folder: Path) -> None:
    """Fail before the work, not after it, and leave nothing behind."""
    nearest_existing = next(path for path in (folder, *folder.resolve().parents) if path.exists())
    if not nearest_existing.is_dir() or not os.access(nearest_existing, os.W_OK):
        raise DataError(
            f"Cannot write to {str(folder)!r}: {str(nearest_existing)!r} is not a writable folder. "
            "Name another with -o."
        )


def make_folder(folder: str | os.PathLike[str]) -> Path:
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise DataError(
            f"Cannot make the folder {str(folder)!r}: {error.strerror}. Name another with -o."
        ) from None
    return Path(folder)
