"""Find the header among the first rows of a sheet or a delimited file."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from tonesift.data.limits import MAX_COLUMNS
from tonesift.data.names import is_column_name, is_pattern, role_of, roles_of
from tonesift.errors import DataError

SAMPLE_ROWS = 300
FIGURES = r"[+-]?\d[\d.,:/ TZ+-]*"  # a number, a date or a time
_MAX_TITLE_ROWS = 30
_FIGURES = re.compile(FIGURES)

Cells = Sequence[str]


@dataclass(frozen=True)
class Header:
    row: int | None  # its place among the rows; None if the first row is data
    known_names: int = 0

    @property
    def data_start(self) -> int:
        return 0 if self.row is None else self.row + 1

    def notices(self, rows: Sequence[Cells], given: bool | None) -> list[str]:
        """Whatever was assumed, with the option that settles it."""
        if self.row is None:
            return (
                []
                if given is False
                else ["The first row was read as data. If it names the columns, pass --header."]
            )
        notices = []
        if titles := [row for row in rows[: self.row] if _filled(row)]:
            first = next(cell for cell in titles[0] if cell.strip())
            notices.append(
                f"The header is row {self.row + 1}; what is above it was skipped ({first[:40]!r})."
            )
        if not self.known_names and given is None:
            shown = ", ".join(repr(cell[:30]) for cell in rows[self.row][:4])
            notices.append(
                f"Row {self.row + 1} was read as the header ({shown}). If it is data, pass --no-header."
            )
        return notices


def find_header(rows: Sequence[Cells], given: bool | None = None) -> Header:
    """The row that names the columns: by its words, or else by being unlike the rows below it."""
    if given is False:
        return Header(None)
    filled = [_filled(row) for row in rows]
    if not any(filled):
        return Header(None)
    usual = Counter(count for count in filled if count).most_common(1)[0][0]
    best = Header(None)
    for index, row in enumerate(rows[:_MAX_TITLE_ROWS]):
        known = _known_names(row)
        # One familiar word is enough only where no earlier row could be data.
        above = max(filled[:index], default=0)
        leads = filled[index] > above and filled[index] * 2 > usual and not _like_data(row, rows[index + 1 :])
        if known > best.known_names and (
            leads or (known > 1 and (above < usual or not _follows_data(rows, index)))
        ):
            best = Header(index, known)
    if best.row is not None:
        return best
    # pandas leaves the first name blank.
    start = next(i for i, row in enumerate(rows) if filled[i] and filled[i] + (not row[0].strip()) >= usual)
    row, below = rows[start], rows[start + 1 :]
    numbered = [cell for cell in row if cell] == [str(n) for n in range(max(2, filled[start]))]
    unlike = not _like_data(row, below) and _unlike_data(row, below)
    return Header(start if given or (start < _MAX_TITLE_ROWS and (numbered or unlike)) else None)


def column_names(cells: Cells, width: int) -> tuple[list[str], dict[str, str]]:
    """A distinct name for each column, and what the header had where that is not the name."""
    if width > MAX_COLUMNS:
        raise DataError(f"The table has more than {MAX_COLUMNS:,} columns, the limit. Check --delimiter.")
    if not cells:
        return ["text"] if width == 1 else [f"column_{n + 1}" for n in range(width)], {}
    names: dict[str, str] = {}
    taken = set(cells)
    for number, cell in enumerate([*cells, *[""] * (width - len(cells))], 1):
        name = cell
        if not cell.strip() or cell in names or is_pattern(cell):
            name = f"{cell.strip() or 'column'}_{number}"
            while name in taken or name in names:
                name += "_"
        names[name] = cell
    return list(names), {name: cell for name, cell in names.items() if name != cell}


def _known_names(row: Cells) -> int:
    """One alone counts only if it names a text or a label: "no" and "time" are also things people say."""
    names = {cell for cell in row if is_column_name(cell)}
    return len(names) if len(names) > 1 or not {"id", "other", None} >= set(map(role_of, names)) else 0


def _filled(row: Cells) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _columns(row: Cells, below: Sequence[Cells]) -> list[tuple[str, list[str]]]:
    """Each filled cell of the row with the filled cells under it."""
    pairs = [
        (cell.strip(), [other[at].strip() for other in below if at < len(other) and other[at].strip()])
        for at, cell in enumerate(row[:100])
    ]
    return [(cell, under) for cell, under in pairs if cell]


def _follows_data(rows: Sequence[Cells], index: int) -> bool:
    """Whether the rows above are of a piece with those below, as they are when two files were joined."""
    width, below = _filled(rows[index]), rows[index + 1 :]
    return any(_filled(row) >= width and _like_data(row, below) for row in rows[:index])


def _like_data(row: Cells, below: Sequence[Cells]) -> bool:
    return any(
        roles_of(cell) == ["polarity"]
        or (cell in under and not is_column_name(cell))
        or (_FIGURES.fullmatch(cell) and under and _share_of_figures(under) > 0.5)
        for cell, under in _columns(row, below)
    )


def _unlike_data(row: Cells, below: Sequence[Cells]) -> bool:
    columns = [(cell, under) for cell, under in _columns(row, below) if under]
    if any(_share_of_figures(under) > 0.9 for _, under in columns):
        return True
    # A label that no other row has is no sign of a header when a sentence stands beside it.
    questions = ("?", "؟") if len(below) > 2 else ()  # a survey's columns
    longest = max((len(cell.split()) for cell, _ in columns if not cell.endswith(questions)), default=0)
    if len(columns) < 2 or longest > 3:
        return False
    return any(
        roles_of(under[0]) == ["polarity"]
        or (len(set(under)) * 2 <= len(under) and max(map(len, under)) < 40)
        or (longest <= 2 and median(len(cell.split()) for cell in under) >= 4)
        for _, under in columns
    )


def _share_of_figures(cells: list[str]) -> float:
    return sum(_FIGURES.fullmatch(cell) is not None for cell in cells) / len(cells)
