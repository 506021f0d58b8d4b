"""simplemma's Turkish word forms, found whether or not they are typed with Turkish letters."""

import threading
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from tonesift.lang.tr.spelling import FOLD, fold

_loading = threading.Lock()


class Entry(NamedTuple):
    form: str
    root: str


class _Dictionary:
    def __init__(self) -> None:
        import polars as pl
        from simplemma.strategies import DefaultDictionaryFactory

        # A factory of our own lets go of its 2.5 million Python objects once they are in columns.
        roots = DefaultDictionaryFactory().get_dictionary("tr")
        table = pl.DataFrame({"form": list(roots), "root": list(roots.values())})
        # Among forms that fold alike, prefer a root with many forms, a long root, and above all a bare one.
        form, root = pl.col("form"), pl.col("root")
        odds = (
            pl.len().over(root).sqrt()
            * 1.5 ** root.str.len_chars()
            * pl.when(form == root).then(5).otherwise(1)
        )
        table = (
            table.filter(form == form.str.to_lowercase())
            .with_columns(
                root=root.str.replace_many({"I": "ı", "İ": "i"}).str.to_lowercase(),
                folded=form.str.replace_many(FOLD),
                odds=odds,
            )
            .sort("folded", "odds", "form", descending=[False, True, False])
        )
        self._table = table.drop("odds").rechunk()

    def find(self, words: Sequence[str]) -> list[Entry | None]:
        import polars as pl

        folded = pl.Series([word if word.isascii() else fold(word) for word in words], dtype=pl.String)
        starts, ends = (
            self._table["folded"].search_sorted(folded, side).to_numpy() for side in ("left", "right")
        )
        counts = (ends - starts).astype(np.int64)
        firsts = counts.cumsum() - counts
        matches = self._table[(starts - firsts).repeat(counts) + np.arange(counts.sum())]
        forms, roots = matches["form"].to_list(), matches["root"].to_list()
        entries: list[Entry | None] = []
        for word, first, count in zip(words, firsts.tolist(), counts.tolist(), strict=True):
            # A word with a Turkish letter means what it spells. One with none may have lost them.
            if count > 1 and not word.isascii() and word in forms[first : first + count]:
                first = forms.index(word, first)
            entries.append(Entry(forms[first], roots[first]) if count else None)
        return entries


@cache
def _dictionary() -> _Dictionary:
    return _Dictionary()


def look_up(words: Sequence[str]) -> list[Entry | None]:
    """Each word's likeliest entry, if it has one."""
    with _loading:
        dictionary = _dictionary()
    return dictionary.find(words)
