"""Work out how a delimited file is laid out, from its first rows."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import islice

from tonesift.data.header import FIGURES, SAMPLE_ROWS, Header, find_header
from tonesift.data.limits import MAX_COLUMNS
from tonesift.data.names import word_lists
from tonesift.data.splitter import Splitter
from tonesift.errors import DataError

_DELIMITERS = "\t;,|"  # the rarer in prose, the likelier when two fit
_SPELT_OUT = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";"}
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\r?\n')
NO_DELIMITER = "\x1f"  # cuts a file of one column: the ASCII unit separator


@dataclass(frozen=True)
class Dialect:
    splitter: Splitter
    header: Header
    rows: list[list[str]]  # the first ones, titles and header among them
    data_offset: int
    fit: float  # the share of rows that have the table's width


def find_dialect(
    text: str, *, is_table: bool, delimiter: str | None, header: bool | None, quotes: bool | None
) -> Dialect | None:
    """None means plain lines, which is the answer only if nothing says that the file `is_table`."""
    if delimiter is not None:
        marks = _checked(delimiter)
    else:
        marks = hint[1] if (hint := _EXCEL_HINT.match(text)) else _DELIMITERS
    tried = [
        _try(text, mark, header, quotes) for mark in marks if len(marks) == 1 or mark in text[:1_000_000]
    ]
    fitting = [each for each in tried if len(marks) == 1 or _is_convincing(each, is_table)]
    if fitting:
        best = max(fitting, key=lambda each: (each.header.known_names > 1, round(each.fit, 1)))
    elif is_table or header:
        best = _try(text, NO_DELIMITER, header, quotes)
    else:
        return None
    if quotes is not None:
        return best
    if best.splitter.delimiter == "\t" and _is_unquoted(text, best.splitter.width):
        return _try(text, "\t", header, False)
    return replace(best, splitter=replace(best.splitter, whole_row=_whole_row(best)))


def _checked(delimiter: str) -> str:
    mark = _SPELT_OUT.get(delimiter.lower(), delimiter)
    if len(mark) != 1 or not mark.isascii() or mark in '"\r\n':
        raise DataError(f"--delimiter {delimiter!r} is not one ASCII character. Try ',', ';' or tab.")
    return mark


def _try(text: str, mark: str, has_header: bool | None, quotes: bool | None) -> Dialect:
    top = text[: text.find("\n")]
    padded = mark in top and top.count(mark) == top.count(mark + " ")
    splitter = Splitter(mark, quotes=quotes is not False, padded=padded)
    sample = list(islice(splitter.rows(text), SAMPLE_ROWS))
    rows = [cells[: MAX_COLUMNS + 1] for cells, _ in sample]
    header = find_header(rows, has_header)
    body = [row for row in rows[header.row or 0 :] if "".join(row).strip()] or [[""]]
    widths = Counter(map(len, body))
    width = max(widths, key=lambda each: (widths[each], each))
    # Most rows may be short, or end with a delimiter too many: the header knows better.
    overhang = "".join(cell for row in body if len(row) == width for cell in row[len(body[0]) :])
    if header.row is not None and (header.known_names or not overhang.strip()):
        width = len(body[0])
    offset = sample[header.row][1] if header.row is not None else 0
    if header.row is None and (hint := _EXCEL_HINT.match(text)):
        offset = hint.end()
    return Dialect(replace(splitter, width=width), header, rows, offset, widths[width] / len(body))


def _is_convincing(dialect: Dialect, is_table: bool) -> bool:
    """Whether the delimiter makes columns, or merely occurs in the texts."""
    if dialect.splitter.width < 2:
        return False
    named = dialect.header.known_names
    if named > 1 or (named and not dialect.splitter.padded and (is_table or dialect.fit > 0.8)):
        return True
    rows = [row for row in dialect.rows[dialect.header.data_start :] if len(row) == dialect.splitter.width]
    columns = list(zip(*rows, strict=True))
    if dialect.splitter.delimiter == "\t":
        return dialect.fit > 0.5 and sum(any(map(str.strip, column)) for column in columns) > 1
    # In prose a space follows the mark, and no column is a label or a number.
    spaced = sum(row[1].startswith(" ") for row in rows) * 2 > len(rows)
    coded = any(_is_coded(column) for column in columns)
    if dialect.fit <= 0.8:
        return coded and not spaced and dialect.fit > 0.3 and len(rows) > 2
    if coded:
        return is_table or len(rows) > 4 or not spaced
    return is_table and not spaced and len(dialect.rows) > 1


def _is_coded(column: tuple[str, ...]) -> bool:
    cells = [cell.strip() for cell in column if cell.strip()]
    repeated = len(set(cells)) * 2 <= len(cells) and all(len(cell.split()) <= 2 for cell in cells)
    return bool(cells) and (repeated or all(re.fullmatch(f"{FIGURES}|{_polarity()}", cell) for cell in cells))


def _polarity() -> str:
    return f"(?i:{'|'.join(word_lists()['polarity'])})"


def _is_unquoted(text: str, width: int) -> bool:
    """Whether the file was written with no quoting at all, as tab-separated corpora often are."""
    lines = [line for line in text[:1_000_000].split("\n")[:-1] if line.strip()]
    if any(line.count("\t") != width - 1 for line in lines):
        return False
    del lines[-1:]  # the sample may end inside a quoted cell
    cells = [cell for line in lines if '"' in line for cell in line.rstrip("\r").split("\t") if '"' in cell]
    regular = sum(re.fullmatch(r'"(?:[^"]|"")*+"', cell) is not None for cell in cells)
    return regular * 2 < len(cells)


def _whole_row(dialect: Dialect) -> str | None:
    """A pattern for a complete row, if some column's cells are recognisable: labels, numbers or dates."""
    width, mark = dialect.splitter.width, f"\\x{ord(dialect.splitter.delimiter):02x}"
    rows = [row for row in dialect.rows[dialect.header.data_start :] if len(row) == width]
    anything = rf"[^{mark}\n]*"
    figures = FIGURES.replace(",", "") if dialect.splitter.delimiter == "," else FIGURES
    patterns = []
    for column in zip(*rows, strict=True):
        seen = set(column) - {""}
        if seen and all(re.fullmatch(figures, cell) for cell in seen):
            patterns.append(figures)
        elif 0 < len(seen) <= 20 and _is_coded(column) and all(re.fullmatch(r"[\w-]{1,30}", c) for c in seen):
            patterns.append(f"(?:{'|'.join(sorted(seen))}|{_polarity()})")
        else:
            patterns.append(anything)
    return mark.join(patterns) if 1 < width <= 100 and set(patterns) - {anything} else None
