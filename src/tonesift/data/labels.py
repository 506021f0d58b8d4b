"""Turn a column of labels as people type them into classes."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from typing import Any

import polars as pl

from tonesift.data.columns import strings_of
from tonesift.data.limits import MAX_CLASSES
from tonesift.errors import DataError, nearest

LabelMap = str | Sequence[str] | Mapping[Any, Any]

BLANK = -1
DROPPED = -2

_NUMBER = r"[+-]?\d{1,30}(?:[.,٫]\d{1,30}(?:[eE][+-]\d\d)?)?"
# These are matched against keys, so they are spelt as `label_key` leaves them.
_UNIT = r"(?: ?(?:stars?|yildiz|puan|نجوم|نجمه|نجمات|[★⭐*]))?"
_FIVE = rf"[5٥](?:[.,٫][0٠])?{_UNIT}"
_RATING = re.compile(
    rf"(?:rated |{_FIVE} uzerinden )?({_NUMBER}){_UNIT}(?: ?(?:/|(?:out )?of|من(?: اصل)?) ?{_FIVE})?"
)
_SPREADSHEET_ERRORS = {"#n/a", "#value!", "#ref!", "#name?", "#div/0!", "#yok", "#deger!"}
_UNWRITTEN = "\ufe0f\x00\u0307\u0640" + "".join(
    map(chr, range(0x64B, 0x653))
)  # with tatweel and short vowels
_SAME = str.maketrans("−ıçğöşüâîûأإآٱىیةکئؤ", "-icgosuaiuااااييهكءء", _UNWRITTEN)


@dataclass(frozen=True)
class Labels:
    classes: list[Any]
    codes: pl.Series  # each row's place in `classes`, or BLANK, or DROPPED by the map
    label_map: dict[str, Any]  # plain renames, fit for JSON; "" drops
    notices: list[str]

    def to_list(self) -> list[Any]:
        """Each row's class, or None."""
        by_code = [*self.classes, None, None]
        return [by_code[code] for code in self.codes.to_list()]


def label_key(label: object) -> str:
    """What two spellings of one label share: "Kötü " and "kotu", "1.0" and 1. A blank gives ""."""
    if label is None or label != label:  # NaN
        return ""
    letters = unicodedata.normalize("NFKC", str(label)).casefold().translate(_SAME)
    key = " ".join("".join(each for each in letters if unicodedata.category(each) != "Cf").split())
    if re.fullmatch(_NUMBER, key):
        whole, _, fraction = f"{Decimal(re.sub('[,٫]', '.', key)):f}".partition(".")
        return f"{whole}.{fraction.rstrip('0')}".removesuffix(".")
    if key in _SPREADSHEET_ERRORS:
        return ""
    return key[:-1] if key.endswith(".") and key[-2:-1].isalpha() else key


def clean_labels(cells: pl.Series, label_map: LabelMap | None = None) -> Labels:
    """Merge spellings, then rename, merge or drop by `label_map`: "stars", "A=B" or a mapping."""
    if not (cells.dtype.is_integer() or cells.dtype.is_float() or cells.dtype == pl.Boolean):
        cells = strings_of(cells)
    counts = cells.alias("label").to_frame().group_by("label", maintain_order=True).len()
    spellings: dict[str, list[Any]] = {}
    keys = {}
    for value in counts.sort("len", descending=True, maintain_order=True)["label"].drop_nans().drop_nulls():
        keys[value] = label_key(value)
        spellings.setdefault(keys[value], []).append(value)
    spellings.pop("", None)
    names = {key: _usual(key, values) for key, values in spellings.items()}
    notices = [
        f"Labels {', '.join(map(repr, values[:5]))} were read as one class, {names[key]!r}."
        for key, values in spellings.items()
        if len(values) > 1
    ][:MAX_CLASSES]
    resolved = _resolve(label_map, names, notices)
    if not resolved and look_like_ratings(names):
        notices.append("The labels look like ratings. --map stars makes them negative, neutral and positive.")
    classes, code_of_key = _mapped(names, resolved)
    codes = {value: code_of_key.get(key, BLANK) for value, key in keys.items()}
    rows = pl.Series([codes.get(value, BLANK) for value in cells.to_list()], dtype=pl.Int32)
    return Labels(classes, rows, resolved, notices)


def _usual(key: str, spellings: list[Any]) -> Any:
    """The commonest spelling; of a number, the shortest."""
    if not isinstance(spellings[0], str):
        return spellings[0]
    tidy = [" ".join(unicodedata.normalize("NFC", each).split()) for each in spellings]
    return min(tidy, key=len) if re.fullmatch(_NUMBER, key) else tidy[0]


def _mapped(names: dict[str, Any], resolved: dict[str, Any]) -> tuple[list[Any], dict[str, int]]:
    renames = {label_key(old): new for old, new in resolved.items()}
    final = {key: renames.get(key, name) for key, name in names.items()}
    by_key = {label_key(name): name for name in final.values()}
    by_key |= {label_key(new): new for new in renames.values() if label_key(new) in by_key}
    by_key.pop("", None)
    places = {key: place for place, key in enumerate(by_key)}
    classes = list(by_key.values())
    if len(set(map(type, classes))) > 1:
        classes = [str(name) for name in classes]
    return classes, {key: places.get(label_key(name), DROPPED) for key, name in final.items()}


def _resolve(label_map: LabelMap | None, names: dict[str, Any], notices: list[str]) -> dict[str, Any]:
    shown = [str(name) for name in islice(names.values(), 20)]
    if isinstance(label_map, Mapping):
        if names and label_map and names.keys().isdisjoint(map(label_key, label_map)):
            notices.append(f"The map changes nothing: the labels are {', '.join(map(repr, shown))}.")
        return {str(old): "" if new is None else new for old, new in label_map.items()}
    rules = [label_map] if isinstance(label_map, str) else list(label_map or ())
    resolved: dict[str, str] = {}
    for rule in rules:
        if rule == "stars":
            continue
        old, equals, new = (part.strip() for part in rule.rpartition("="))
        if not equals or not old:
            raise DataError(
                f"--map {rule!r} is neither 'stars' nor OLD=NEW. OLD= with nothing after it drops a class."
            )
        if any(label_key(other) == label_key(old) and new != target for other, target in resolved.items()):
            raise DataError(f"--map gives {old!r} two new names. Keep one.")
        if names and label_key(old) not in names:
            notices.append(f"--map {rule!r} changes nothing: no label is {old!r}. {nearest(old, shown)}")
        resolved[old] = new
    if "stars" not in rules:
        return resolved
    named = {label_key(old) for old in resolved}
    halves = [label_key(half / 2) for half in range(1, 11)]
    return {key: _polarity(key, names) for key in [*halves, *names] if key not in named} | resolved


def _stars(key: str) -> float | None:
    if re.fullmatch("[★⭐]{1,5}½?☆{0,4}", key.replace("1⁄2", "½")):
        return key.count("★") + key.count("⭐") + key.count("1⁄2") / 2
    match = _RATING.fullmatch(key)
    stars = float(label_key(match[1])) if match else 0
    return stars if 0.5 <= stars <= 5 else None


def _polarity(key: str, names: dict[str, Any]) -> str:
    stars = _stars(key)
    if stars is None:
        label = str(names[key])[:60]
        raise DataError(
            f"--map stars needs ratings of up to 5 stars, and {label!r} is not one. "
            f"Add --map '{label}=' to drop such rows, or map each label by itself, as in --map 1=negative."
        )
    return "negative" if stars <= 2 else "positive" if stars >= 4 else "neutral"


def wants_stars(label_map: LabelMap | None) -> bool:
    rules = [label_map] if isinstance(label_map, str) else label_map or ()
    return not isinstance(rules, Mapping) and "stars" in rules


def look_like_ratings(labels: Iterable[str]) -> bool:
    stars = [_stars(key) for key in set(map(label_key, labels)) if key]
    return len(stars) > 2 and None not in stars and max(each or 0 for each in stars) > 4
