"""Cut rows whose quotes break the rules of CSV, which libraries refuse or run together."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from tonesift.data.limits import MAX_ROW_BYTES

_INSIDE = r'[^"]*+(?:""[^"]*+)*+'
_UNCLOSED = re.compile(rf' *"{_INSIDE}\Z')


@dataclass(frozen=True)
class Splitter:
    """A quote opens a cell only if its partner closes that cell. Any other quote is part of the text."""

    delimiter: str
    quotes: bool = True
    padded: bool = False  # a space follows each delimiter
    width: int = 0
    whole_row: str | None = None  # a pattern for a line that is a complete row of this file

    def rows(self, text: str, *, final: bool = True) -> Iterator[tuple[list[str], int]]:
        """Each row of `text`, which ends with a line feed, and where the row ends.

        Unless `final`, this stops before a row whose quoted cell may close in the next block.
        """
        start = 0
        while start < len(text):
            end = text.index("\n", start) + 1
            line = text[start : end - 1].removesuffix("\r")
            if not self.quotes or '"' not in line:
                cells = line.split(self.delimiter)
            elif (row := self._quoted_row(text, start, final)) is None:
                return
            elif row[1] > end and self._swallows_rows(text[start : row[1] - 1]):
                cells = self._alone(line)
            else:
                cells, end = row
            if 0 < self.width < len(cells) and self.quotes:
                cells = self._loosely_quoted(line) or cells
            yield cells, end
            start = end

    def regular_end(self, block: bytes) -> int:
        """Where the leading rows that keep to the rules end; 0 if a stray quote is among them."""
        if not self.quotes:
            return len(block)
        end, unpaired = len(block), block.count(b'"') % 2
        while unpaired:
            start = block.rfind(b"\n", 0, block.rindex(b'"', 0, end)) + 1
            unpaired ^= block.count(b'"', start, end) % 2
            end = start
        return end if self._regular.fullmatch(block, 0, end) else 0

    @cached_property
    def swallowed(self) -> str | None:
        """A pattern for what is left when two stray quotes pair up across complete rows."""
        return (
            self.whole_row
            and rf"(?:{self.whole_row})\r?\n(?:(?:{self.whole_row})?\r?\n)*(?:{self.whole_row})\r?"
        )

    def _swallows_rows(self, lines: str) -> bool:
        return bool(self.swallowed and re.fullmatch(self.swallowed, lines))

    def _alone(self, line: str) -> list[str]:
        return next(self.rows(line + "\n"))[0]

    @cached_property
    def _regular(self) -> re.Pattern[bytes]:
        mark = re.escape(self.delimiter)
        return re.compile(rf'(?:[^"]*+(?<![^{mark}\n])"{_INSIDE}"(?={mark}|\r?\n))*+[^"]*+'.encode())

    @cached_property
    def _cell(self) -> re.Pattern[str]:
        mark, pad = re.escape(self.delimiter), " *+" if self.padded else ""
        return re.compile(rf'{pad}"({_INSIDE})"({mark}|\r?\n)|([^{mark}\n]*+)(.)', re.DOTALL)

    def _quoted_row(self, text: str, start: int, final: bool) -> tuple[list[str], int] | None:
        cells = []
        for match in self._cell.finditer(text, start):
            quoted, after_quoted, bare, after_bare = match.groups()
            if quoted is not None:
                cells.append(quoted.replace('""', '"'))
            elif not final and len(text) - start <= MAX_ROW_BYTES and _UNCLOSED.match(text, match.start()):
                return None
            else:
                cells.append(bare.removesuffix("\r") if after_bare == "\n" else bare)
            if (after_quoted or after_bare) != self.delimiter:
                return cells, match.end()
        return None

    def _loosely_quoted(self, line: str) -> list[str] | None:
        """The row, if it fits once its outermost quotes are taken to hold one cell: `"a "b", c",pos`."""
        before, _, rest = line.partition('"')
        inside, closed, after = rest.rpartition('"')
        left, right = before.split(self.delimiter), after.split(self.delimiter)
        if not closed or left[-1].strip() or right[0].strip() or len(left) + len(right) - 1 != self.width:
            return None
        if f'"{self.delimiter}"' in inside:  # two quoted cells: the row really is too long
            return None
        return [*left[:-1], inside.replace('\\"', '"'), *right[1:]]
