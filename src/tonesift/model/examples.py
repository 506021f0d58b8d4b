"""Labelled texts, cut once and ready for any recipe."""

import threading
import warnings
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

import numpy as np

from tonesift.data.labels import label_key
from tonesift.data.limits import MAX_CLASSES
from tonesift.errors import DataError, TonesiftWarning
from tonesift.kernels import Array
from tonesift.lang.language import Language
from tonesift.lang.registry import language
from tonesift.learn.sample import Truth
from tonesift.model.columns import as_labels, as_texts
from tonesift.model.detect import detect
from tonesift.model.encoder import Encoder, encoder_for
from tonesift.text.duplicates import duplicate_groups
from tonesift.text.steps import Speller, speller
from tonesift.text.tokens import Tokens, encode

Value = TypeVar("Value")


def labelled(texts: Iterable[Any], labels: Iterable[Any]) -> tuple[list[str], list[Any], list[int]]:
    """The rows that have both a text and a label, and their positions."""
    texts, labels = as_texts(texts), as_labels(labels)
    if len(texts) != len(labels):
        raise DataError(f"There are {len(texts):,} texts but {len(labels):,} labels.")
    kept = [row for row, text in enumerate(texts) if labels[row] is not None and text and not text.isspace()]
    if len(kept) == len(texts):
        return texts, labels, kept
    message = f"Left out {len(texts) - len(kept):,} of {len(texts):,} rows that have no text or no label."
    warnings.warn(message, TonesiftWarning, stacklevel=4)
    return [texts[row] for row in kept], [labels[row] for row in kept], kept


def _classes(labels: Sequence[Any]) -> list[Any]:
    found = set(labels)
    if not found:
        raise DataError("There are no rows with both a text and a label.")
    if len(found) == 1:
        raise DataError(
            f"Every row has the label {labels[0]!r}. A model needs two or more classes to tell apart."
        )
    if len(found) > MAX_CLASSES or (len(found) >= 10 and len(found) > 0.8 * len(labels)):
        raise DataError(
            f"There are {len(found):,} different labels in {len(labels):,} rows, so they look like ids "
            f"or texts. The limit is {MAX_CLASSES} classes."
        )
    spellings = Counter(map(label_key, found))
    if alike := sorted(repr(label) for label in found if spellings[label_key(label)] > 1):
        message = (
            f"These labels differ only in spelling, and are kept as separate classes: {', '.join(alike[:8])}."
        )
        warnings.warn(message, TonesiftWarning, stacklevel=4)
    try:
        return sorted(found)
    except TypeError:
        return sorted(found, key=repr)


@dataclass(frozen=True, eq=False)
class Examples:
    texts: list[str]
    targets: Array
    classes: list[Any]
    language: Language
    pool: list[str]
    seed: int
    positions: Array  # of each row among those that were given
    encoders: dict[bool | str, Encoder | None] = field(default_factory=dict)  # shared with every copy

    def __post_init__(self) -> None:
        self.__dict__.update(_memory={}, _locks={})

    @classmethod
    def of(
        cls,
        texts: Iterable[Any],
        labels: Iterable[Any],
        lang: str | None = None,
        pool: Iterable[Any] | None = None,
        seed: int = 0,
    ) -> Self:
        if not isinstance(seed, int | np.integer) or seed < 0:
            raise DataError(f"The seed must be a whole number of 0 or more, not {seed!r}.")
        texts, labels, positions = labelled(texts, labels)
        classes = _classes(labels)
        targets = np.fromiter(map({label: at for at, label in enumerate(classes)}.get, labels), np.int64)
        unlabelled = [] if pool is None else as_texts(pool)
        return cls(
            texts,
            targets,
            classes,
            language(lang or detect(texts)),
            unlabelled,
            int(seed),
            np.array(positions),
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (
            self.texts,
            self.targets,
            self.classes,
            self.lang,
            self.pool,
            self.seed,
            self.positions,
        )

    @property
    def lang(self) -> str:
        return self.language.rules.code

    @property
    def rows(self) -> Array:
        return np.arange(len(self.texts))

    @property
    def truth(self) -> Truth:
        return Truth(self.targets, len(self.classes), self.groups, self.seed)

    def take(self, rows: Array) -> Self:
        texts = [self.texts[row] for row in rows.tolist()]
        return replace(self, texts=texts, targets=self.targets[rows], positions=self.positions[rows])

    def remember(self, key: Hashable, make: Callable[[], Value]) -> Value:
        """Work that many recipes share is done once, whichever thread asks first."""
        memory: dict[Hashable, Value] = self.__dict__["_memory"]
        with self.__dict__["_locks"].setdefault(key, threading.Lock()):
            if key not in memory:
                memory[key] = make()
        return memory[key]

    def encoder(self, choice: bool | str) -> Encoder | None:
        """It remembers what it has encoded, so no text is encoded twice in a run."""
        if choice not in self.encoders:
            self.encoders.setdefault(choice, encoder_for(choice))
        return self.encoders[choice]

    def cut(self, speller: Speller, *, pool: bool = False) -> Tokens:
        return self.remember((speller, pool), lambda: speller.cut(encode(self.pool if pool else self.texts)))

    def words(self, speller: Speller, *, pool: bool = False) -> list[str]:
        return self.remember(("words", speller, pool), self.cut(speller, pool=pool).vocabulary.words.tolist)

    def word_counts(self, speller: Speller, rows: Array) -> dict[str, int]:
        """Over these rows and the pool."""

        def counted(pool: bool, chosen: Array | None) -> dict[str, int]:
            pairs = zip(
                self.words(speller, pool=pool),
                self.cut(speller, pool=pool).word_counts(chosen).tolist(),
                strict=True,
            )
            return {word: count for word, count in pairs if count}

        counts = Counter(self.remember(("counts", speller), lambda: counted(True, None)))
        counts.update(counted(False, rows))
        return counts

    @property
    def groups(self) -> Array:
        return self.remember(
            "groups", lambda: duplicate_groups(self.texts, self.cut(speller(self.language.rules)))
        )


def _rebuilt(texts: list[str], targets: Array, classes: list[Any], lang: str, *rest: Any) -> Examples:
    return Examples(texts, targets, classes, language(lang), *rest)
