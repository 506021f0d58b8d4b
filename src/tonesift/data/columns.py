"""Find the text and label columns, by name or by contents."""

import json
import re
from collections.abc import Callable, Sequence
from itertools import chain

import polars as pl

from tonesift.data.batches import Table
from tonesift.data.header import FIGURES
from tonesift.data.names import is_reply, role_of, roles_of, words_of
from tonesift.errors import DataError, nearest

Column = str | int

_MOST_UNNAMED_CLASSES = 12
_PROSE_WORDS = 3
_MOST_RIVALS = 4
_NOT_WORDS = re.compile(rf"{FIGURES}|https?://\S+|[\[{{].*[\]}}]|\w{{3}} \w{{3}} \d\d [\d:]{{8}} \S+ \d{{4}}")


def column(table: Table | pl.DataFrame, given: Column) -> str:
    """The column with this name (case and accents aside), or else this number, counted from 1."""
    names = table.columns
    if given in names:
        return str(given)
    if str(given).strip().isdecimal():
        if not 1 <= int(given) <= len(names):
            raise DataError(
                f"There is no column {given}: they run from 1 to {len(names)} ({', '.join(names)})."
            )
        return names[int(given) - 1]
    wanted = words_of(str(given))
    if wanted and len(alike := [name for name in names if words_of(name) == wanted]) == 1:
        return alike[0]
    raise DataError(f"There is no column {given!r}. {nearest(str(given), names)}")


def strings_of(cells: pl.Series) -> pl.Series:
    """Any column as strings; lists and structs as JSON."""
    if cells.dtype.is_nested():
        dump = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=str).encode
        return pl.Series(
            cells.name, [None if cell is None else dump(cell) for cell in cells.to_list()], pl.String
        )
    if cells.dtype in (pl.Datetime, pl.Duration):
        return cells.dt.to_string("iso").str.replace(r"\.0+($|[+-])", "$1")
    try:
        return cells.cast(pl.String)
    except pl.exceptions.PolarsError:  # bytes that are not text
        return cells.bin.encode("hex")


def joined_texts(frame: pl.DataFrame, text_columns: Sequence[str]) -> pl.Series:
    """`texts_of` as a Polars column."""
    parts = [strings_of(frame[name]) for name in text_columns]
    if len(parts) == 1:
        return parts[0].fill_null("") if parts[0].has_nulls() else parts[0]
    filled = [part.replace("", None) for part in parts]
    return pl.select(pl.concat_str(filled, separator="\n", ignore_nulls=True)).to_series()


def texts_of(frame: pl.DataFrame, text_columns: Sequence[str]) -> list[str]:
    """Each row's text: its text columns, a line each. A missing text is ""."""
    return joined_texts(frame, text_columns).to_list()


def text_columns(table: Table, given: Column | Sequence[Column] = ()) -> list[str]:
    """The given columns, or else the one that holds the texts."""
    if asked := [given] if isinstance(given, str | int) else list(given):
        return list(dict.fromkeys(column(table, each) for each in asked))
    if len(table.columns) == 1:
        return table.columns
    words = _words_per_cell(table)
    most = max(words.values(), default=0)

    def is_varied(name: str) -> bool:
        cells = _sample(table.first_batch[name])
        return words[name] > 0 and len(set(cells)) > min(_MOST_UNNAMED_CLASSES, len(cells) / 2)

    def rank(name: str) -> tuple[int, float]:
        role = role_of(name)
        # `review` may hold a verdict, and the text be elsewhere.
        verdict = words[name] < most and all(
            roles_of(cell) == ["polarity"] for cell in _sample(table.first_batch[name])
        )
        only_figures = not words[name] and most >= _PROSE_WORDS and len(roles_of(name)) > 1
        if role == "text" and not (words[name] and verdict) and not only_figures:
            exact = set(roles_of(name)) <= {"text", "qualifier"} and is_varied(name)
            return 3 if exact else 2, words[name]
        return int(role in (None, "side_text", "text") or words[name] > 2 * _PROSE_WORDS), words[name]

    def will_do(name: str) -> bool:
        """In place of a reply. A survey's repeated question will not, nor will a product's name."""
        if rank(name)[0] > 1:
            return words[name] > 0
        return role_of(name) in (None, "side_text") and words[name] >= _PROSE_WORDS and is_varied(name)

    own = [name for name in words if not is_reply(name)]
    best = max(own if any(map(will_do, own)) else words, key=rank, default=None)
    if best is None or not rank(best)[0] or (rank(best)[0] < 2 and not words[best]):
        raise DataError(
            f"No column of {table.name!r} looks like text. Name one with --text: {', '.join(table.columns)}."
        )
    return [best]


def text_notices(table: Table, chosen: Sequence[str], *, guessed: bool = True) -> list[str]:
    """Which column was taken for the text, and which other texts go unused."""
    notices = [f"Text column: {chosen[0]!r}."] if guessed and len(table.columns) > 1 else []
    for name, words in _words_per_cell(table).items():
        role = role_of(name)
        is_prose = words > _PROSE_WORDS + 1 and role not in ("id", "other")
        holds_text = is_prose or (words and role in ("text", "side_text"))
        if holds_text and name not in chosen and not is_reply(name):
            both = " ".join(f"--text {each!r}" for each in table.columns if each == name or each in chosen)
            notices.append(f"Column {name!r} also holds text and is not used. To join them, pass {both}.")
    return notices


def label_columns(frame: pl.DataFrame, given: Column | Sequence[Column]) -> list[str]:
    """One column, or one for each rater if `given` is a list or "a,b,c"."""
    if isinstance(given, str) and given not in frame.columns:
        given = [part.strip() for part in given.split(",")]
    return list(
        dict.fromkeys(column(frame, each) for each in ([given] if isinstance(given, str | int) else given))
    )


def find_label(frame: pl.DataFrame, text_columns: Sequence[str], *, by_shape: bool = True) -> str | None:
    """The label column, or None. Without `by_shape`, having few distinct values is not enough."""
    return LabelSearch(frame, text_columns).best(by_shape=by_shape)


class LabelSearch:
    """The columns that could be the label, in groups from the likeliest down."""

    def __init__(self, frame: pl.DataFrame, text_columns: Sequence[str]) -> None:
        filled = {
            cells.name: strings_of(cells).str.strip_chars().replace("", None).drop_nulls()
            for cells in frame
            if cells.name not in text_columns
            and role_of(cells.name) not in ("id", "other")
            and not (cells.dtype.is_nested() or cells.dtype.is_temporal())
        }
        self._values = values = {name: cells for name, cells in filled.items() if len(cells)}
        distinct = {name: cells.n_unique() for name, cells in values.items()}
        self._few = [name for name in values if distinct[name] <= 2 * _MOST_UNNAMED_CLASSES]
        self._varying = [name for name in self._few if distinct[name] > 1]
        terse = [
            name for name in self._few if distinct[name] <= _MOST_UNNAMED_CLASSES and _is_terse(values[name])
        ]
        self._sure = [
            self._named("label"),
            [name for name in terse if any("polarity" in roles_of(cell) for cell in values[name].unique())],
        ]
        self._likely = [
            self._named("side_label"),
            [name for name in self._named("rating") if name in self._varying],
            self._named("vague_label"),
            self._named("rating"),
        ]
        self._possible = [
            [name for name in terse if 1 < distinct[name] <= max(2, len(values[name]) - 1)],
            list(values) if frame.width == len(text_columns) + 1 else [],
        ]

    def best(self, *, by_shape: bool = True) -> str | None:
        return self._first([*self._sure, *self._likely, *(self._possible if by_shape else [])])

    def rating(self, are_stars: Callable[[pl.Series], bool]) -> str | None:
        """The column of ratings, known by its name, by its distinct values, or best by both."""
        starry = [name for name in self._values if are_stars(self._values[name].unique().head(1000))]
        both = [[name for name in self._named(role) if name in starry] for role in ("rating", "label")]
        return self._first([*both, self._named("rating"), starry])

    def rival_notices(self, chosen: Sequence[str]) -> list[str]:
        """The other candidates. Beside a sure label, having few distinct values does not make one."""
        is_sure = any(chosen[0] in names for names in self._sure)
        names = dict.fromkeys(chain(*self._sure, *self._likely, *([] if is_sure else self._possible)))
        if not (rivals := [name for name in names if name not in chosen and name in self._varying]):
            return []
        shown = " or ".join(map(repr, rivals[:_MOST_RIVALS]))
        return [f"Column {shown} could also be the label. To use it, pass --label {rivals[0]!r}."]

    def _named(self, role: str) -> list[str]:
        return [name for name in self._values if role_of(name) == role]

    def _first(self, groups: list[list[str]]) -> str | None:
        return next((_one_of(names, self._few, self._values) for names in groups if names), None)


def _one_of(names: list[str], few: list[str], values: dict[str, pl.Series]) -> str:
    names = [name for name in names if name in few] or names
    fullest = max(len(values[name]) for name in names)
    names = [name for name in names if len(values[name]) * 2 > fullest]
    # Beside `review_rating`, `rating` is that of the place or the product.
    names = [name for name in names if set(roles_of(name)) == {"text", "rating"}] or names
    # Beside `label`, `label_text` or `sentiment_confidence` is an aside.
    plain = [name for name in names if role_of(name) and len(roles_of(name)) == 1] or names
    if len(plain) == 1:
        return plain[0]
    shown = "; ".join(
        f"{name!r} ({', '.join(values[name].unique(maintain_order=True)[:3].str.head(20))})"
        for name in plain[:6]
    )
    raise DataError(
        f"Several columns could be the label: {shown}. Name one with --label, "
        f"or pass --label {','.join(plain[:6])!r} if each is a rater."
    )


def _is_terse(cells: pl.Series) -> bool:
    return bool((cells.str.count_matches(" ", literal=True) < _PROSE_WORDS).all())


def _words_per_cell(table: Table) -> dict[str, float]:
    """The mean for each column that could be text. Numbers, dates and links count as no words."""
    means = {}
    for cells in table.first_batch:
        is_string = cells.dtype in (pl.String, pl.Categorical, pl.Enum, pl.Binary)
        if role_of(cells.name) == "text" or (is_string and cells.name not in table.json_columns):
            counts = [_words_in(cell) for cell in _sample(cells)]
            means[cells.name] = sum(counts) / max(1, len(counts))
    return means


def _sample(cells: pl.Series) -> list[str]:
    """The first filled cells, which may lie far down: a sorted survey has its blank answers first."""
    filled = cells.filter(cells != "") if cells.dtype == pl.String else cells.drop_nulls()
    return [cell[:2000].strip() for cell in strings_of(filled.head(200)) if cell.strip()]


def _words_in(cell: str) -> float:
    """Length breaks a tie between columns of single words."""
    return 0 if _NOT_WORDS.fullmatch(cell) else len(cell.split()) + min(len(cell), 100) / 1000
