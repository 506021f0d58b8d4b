"""A recipe: every choice that makes a model, as one frozen value that prints, saves and replays exactly."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from numbers import Integral
from typing import Any, Self

from tonesift.errors import RecipeError, nearest

# Table 5 of Parlar 2019, numbered from 1.
PATTERNS = (":)", ":(", "=)", "=(", "..", "!!", "??", ".", ",", "!", "?", ":", ";")
SUBSETS = {"6^1": (1, 2, 3, 4, 6, 7), "6^2": (1, 2, 3, 4, 6, 7, 10, 11), "6^3": (1, 2, 3, 4, 5, 6, 7, 10, 11)}

CHOICES = {
    "clean": ("standard", "none", "arabic-only"),
    "classifier": ("blend", "svm", "naive-bayes", "smo", "c45", "lexicon"),
    "weighting": ("count", "binary", "tfidf", "pool-frequency"),
    "select": ("none", "qer", "info-gain", "chi2"),
}
NAMED_LISTS = {"stop_words": ("keep", "remove", "paper", "mined"), "lexicon": ("builtin", "none", "mined")}
_DEFAULT_WEIGHTING = {"blend": None, "svm": "tfidf"}
_DEFAULT_KEEP = 2000
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class Recipe:
    """Made by `Recipe.of`, which checks the values and fills in the classifier's own defaults."""

    clean: str = "standard"
    normalize: bool = True
    punctuation: str | tuple[int, ...] = "keep"
    stop_words: str | tuple[str, ...] = "keep"
    stem: bool | str | Callable[[str], str] = False
    negation: bool = True
    ngrams: int = 2
    classifier: str = "blend"
    char_ngrams: bool = True
    weighting: str | None = None
    select: str = "none"
    keep: int | None = None
    min_df: int | None = 1  # None: QER's floor, which grows with the training rows
    lexicon: str | tuple[str, ...] = "builtin"
    encoder: bool | str = False

    @classmethod
    def of(cls, choices: Mapping[str, Any]) -> Self:
        """From Python values or the strings of a command line. None leaves a key at its default."""
        given = {
            key: parse(key, value) for key, value in choices.items() if value is not None or key not in KEYS
        }
        classifier, select = given.get("classifier", "blend"), given.get("select", "none")
        defaults = {
            "char_ngrams": classifier == "blend",
            "weighting": _DEFAULT_WEIGHTING.get(classifier, "count"),
            "keep": None if select == "none" else _DEFAULT_KEEP,
            "min_df": None if select == "qer" else 1,
            "lexicon": "builtin" if classifier in ("blend", "lexicon") else "none",
        }
        recipe = cls(**{**defaults, **given})
        recipe._check()
        return recipe

    def _check(self) -> None:
        blend, orientation = self.classifier == "blend", self.classifier == "lexicon"
        named = f"classifier={self.classifier}"
        for fault, message in (
            (blend and self.weighting, "The blend takes no weighting; add classifier=svm, for instance."),
            (
                blend and self.select != "none",
                "The blend weighs every feature; with select, name a classifier.",
            ),
            (self.keep and self.select == "none", f"keep={self.keep} needs select=qer, info-gain or chi2."),
            (self.encoder and not blend, f"The encoder is a member of the blend, so {named} cannot use it."),
            (self.lexicon != "none" and not (blend or orientation), f"{named} cannot use a lexicon."),
            (orientation and self.lexicon == "none", f"{named} needs a lexicon: builtin, mined or a file."),
            (orientation and self.char_ngrams, f"{named} scores words, so it cannot use char_ngrams."),
            (orientation and self.select != "none", f"{named} uses its lexicon, so it cannot use select."),
            (orientation and self.weighting not in ("count", "binary"), f"{named} takes count or binary."),
        ):
            if fault:
                raise RecipeError(message)

    def to_json(self) -> dict[str, Any]:
        return {key: json_value(getattr(self, key)) for key in KEYS}

    def changes(self) -> dict[str, Any]:
        """The fewest choices that give this recipe."""
        implied = Recipe.of({"classifier": self.classifier, "select": self.select})
        reference = {**implied.to_json(), "classifier": "blend", "select": "none"}
        return {key: value for key, value in self.to_json().items() if value != reference[key]}

    def __str__(self) -> str:
        return (
            " ".join(f"{key}={show(value)}" for key, value in self.changes().items()) or "the default recipe"
        )


KEYS = tuple(field.name for field in fields(Recipe))


def json_value(value: Any) -> Any:
    if callable(value):
        return f"function {getattr(value, '__name__', '')}".strip()
    return list(value) if isinstance(value, tuple) else value


def show(value: Any) -> str:
    """A value as it is typed after `--set KEY=`."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | tuple):
        return _spans(value) if value and isinstance(value[0], int) else f"[{len(value)} entries]"
    return str(getattr(value, "__name__", value))


def _spans(numbers: Sequence[int]) -> str:
    """1, 2, 3, 4, 6 as 1-4+6."""
    starts = [number for number in numbers if number - 1 not in numbers]
    ends = [number for number in numbers if number + 1 not in numbers]
    return "+".join(
        f"{start}-{end}" if end > start else str(start) for start, end in zip(starts, ends, strict=True)
    )


def parse(key: str, value: Any) -> Any:
    """One checked value, in its canonical form."""
    if key not in KEYS:
        raise RecipeError(f"Unknown recipe key {key!r}. {nearest(key, KEYS)}")
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    if key in CHOICES:
        if value not in CHOICES[key]:
            raise unknown_value(key, value, CHOICES[key])
        return value
    if key in ("ngrams", "keep", "min_df"):
        return _count(key, value)
    if key == "punctuation":
        return _punctuation(value)
    if key in NAMED_LISTS:
        if isinstance(value, Mapping):
            return tuple(f"{entry}\t{score}" for entry, score in value.items())
        if not isinstance(value, Iterable):
            raise unknown_value(key, value, (*NAMED_LISTS[key], "a file"))
        if isinstance(value, str):
            return value
        listed = sorted(value) if isinstance(value, set | frozenset) else value
        return tuple(
            "\t".join(map(str, each)) if isinstance(each, tuple | list) else str(each) for each in listed
        )
    if (switch := _BOOLEANS.get(str(value).lower())) is not None:
        return switch
    if (key in ("stem", "encoder") and isinstance(value, str) and value) or (
        key == "stem" and callable(value)
    ):
        return value
    raise unknown_value(key, value, ("true", "false"))


def unknown_value(key: str, value: Any, valid: Iterable[str]) -> RecipeError:
    return RecipeError(f"Unknown value {value!r} for {key}. {nearest(str(value), valid)}")


def _count(key: str, value: Any) -> int:
    whole = isinstance(value, Integral | str) and str(value).isdecimal()
    if key == "ngrams" and not (whole and 1 <= int(value) <= 3):
        raise unknown_value(key, value, "123")
    if not whole or int(value) < 1:
        raise RecipeError(f"{key} must be a whole number of 1 or more, not {value!r}.")
    return int(value)


def _punctuation(value: Any) -> str | tuple[int, ...]:
    if value in ("keep", "drop"):
        return str(value)
    parts = value if isinstance(value, list | tuple | set | range) else str(value).split()
    numbers: set[int] = set()
    for part in map(str, parts):
        name = part.translate({0xB9: "^1", 0xB2: "^2", 0xB3: "^3"})
        if part in PATTERNS:
            numbers.add(PATTERNS.index(part) + 1)
        elif name in SUBSETS:
            numbers.update(SUBSETS[name])
        else:
            for span in re.split(r"[+,]", part):
                match = re.fullmatch(r"(\d\d?)(?:-(\d\d?))?", span)
                if not match or not 1 <= int(match[1]) <= int(match[2] or match[1]) <= len(PATTERNS):
                    valid = ("keep", "drop", *SUBSETS, "pattern numbers from 1 to 13 such as 1-4+6")
                    raise unknown_value("punctuation", value, valid)
                numbers.update(range(int(match[1]), int(match[2] or match[1]) + 1))
    return tuple(sorted(numbers)) or "drop"
