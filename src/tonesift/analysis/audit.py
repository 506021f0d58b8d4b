"""A corpus's statistics and problems, with no training."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from tonesift.kernels import Array
from tonesift.lang.registry import language
from tonesift.model.detect import language_shares
from tonesift.recipe import PATTERNS
from tonesift.text.cutter import WORD
from tonesift.text.duplicates import duplicate_groups
from tonesift.text.steps import IS_WORD, speller
from tonesift.text.tokens import Tokens, encode

_SENTENCE_ENDS = [PATTERNS.index(mark) + 1 for mark in (".", "..", "!", "!!", "?", "??")]
_FEW_ROWS, _SMALL_CLASS, _SKEWED, _MIXED = 200, 20, 4, 0.05


def statistics(tokens: Tokens) -> dict[str, Any]:
    """Tables 3 and 4 of Parlar 2019."""
    spellings, _, kinds = tokens.vocabulary
    counts = tokens.word_counts() * (kinds >= WORD)
    marks = tokens.keeping((kinds >= WORD) | np.isin(kinds, _SENTENCE_ENDS))
    is_word = (kinds >= WORD)[marks.ids]
    follows_word = np.append(False, is_word)
    follows_word[marks.offsets] = False
    words, sentences = int(counts.sum()), int((is_word & ~follows_word[:-1]).sum())
    return {
        "words": words,
        "distinct_words": int(np.count_nonzero(counts)),
        "characters_per_word": float(spellings.characters() @ counts / max(words, 1)),
        "words_per_sentence": float(words / max(sentences, 1)),
        "words_per_document": words / max(tokens.rows, 1),
    }


def _conflicts(groups: Array, labels: Sequence[Any], row_numbers: Sequence[int]) -> list[list[int]]:
    """The row numbers of each text that has more than one label."""
    repeated: dict[int, list[int]] = {}
    for row in np.flatnonzero(np.bincount(groups)[groups] > 1).tolist():
        repeated.setdefault(groups[row], []).append(row)
    return [
        [row_numbers[row] for row in rows]
        for rows in repeated.values()
        if len({labels[row] for row in rows}) > 1
    ]


def audit(
    texts: Sequence[str],
    labels: Sequence[Any] | None,
    lang: str,
    row_numbers: Sequence[int],
    *,
    with_statistics: bool = True,  # They need a second cut of every text.
) -> dict[str, Any]:
    rules, encoded = language(lang).rules, encode(texts)
    tokens = speller(rules).cut(encoded)
    groups = duplicate_groups(texts, tokens)
    conflicts = _conflicts(groups, labels, row_numbers) if labels else []
    found = {
        "rows": len(texts),
        "lang": rules.code,
        "classes": {str(label): count for label, count in Counter(labels or ()).most_common()},
        "statistics": statistics(speller(rules, normalize=False).cut(encoded)) if with_statistics else None,
        "duplicates": len(texts) - len(np.unique(groups)),
        "conflicts": len(conflicts),
        "conflicting_rows": [rows[:10] for rows in conflicts[:100]],
        "wordless": int((np.diff(tokens.keeping(IS_WORD[tokens.vocabulary.kinds]).offsets) == 0).sum()),
        "languages": language_shares(texts),
    }
    return {**found, "problems": _problems(found)}


def _problems(found: dict[str, Any]) -> list[str]:
    sizes, problems = list(found["classes"].items()), []
    if len(sizes) == 1:
        problems.append(f"Every row has the label {sizes[0][0]!r}; a model needs two or more classes.")
    if sizes and found["rows"] < _FEW_ROWS:
        problems.append(f"With only {found['rows']} rows, every score and confidence is rough.")
    if sizes and sizes[0][1] >= _SKEWED * sizes[-1][1]:
        ratio = sizes[0][1] / sizes[-1][1]
        problems.append(
            f"The classes are skewed: {sizes[0][0]!r} has {ratio:.0f} times the rows of {sizes[-1][0]!r}. "
            "Judge by macro-F1, not accuracy."
        )
    if small := [repr(label) for label, count in sizes if count < _SMALL_CLASS]:
        problems.append(
            f"Classes with fewer than {_SMALL_CLASS} rows are hard to learn: {', '.join(small[:8])}."
        )
    if found["duplicates"]:
        problems.append(
            f"Rows that repeat another row's words: {found['duplicates']:,}. In a study, copies share a fold."
        )
    if found["conflicts"]:
        rows = ", ".join(map(str, found["conflicting_rows"][0]))
        problems.append(f"Texts with more than one label: {found['conflicts']:,}, such as rows {rows}.")
    if found["wordless"]:
        problems.append(f"Texts with no word, only links or punctuation: {found['wordless']:,}.")
    # The markers of English are the least its own, so only a large share of it counts.
    others = {
        code: share
        for code, share in found["languages"].items()
        if code != found["lang"]
        and share >= _MIXED * (3 if code == "en" and found["lang"] not in ("tr", "ar") else 1)
    }
    if others:
        shares = ", ".join(f"{share:.0%} in {language(code).name}" for code, share in others.items())
        problems.append(f"Not all texts are in {language(found['lang']).name}: about {shares}.")
    return problems
