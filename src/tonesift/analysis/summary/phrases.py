"""The phrases that are commoner in some texts than in others, as their writers spelt them."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from tonesift.analysis.summary.shares import clearly_higher, p_higher
from tonesift.kernels import Array
from tonesift.lang.registry import language
from tonesift.text.cutter import WORD
from tonesift.text.keys import KeyIndex
from tonesift.text.steps import speller
from tonesift.text.tokens import encode

_MOST_PHRASES, _MOST_TRIED = 5, 300
_FEWEST_TEXTS = 3
_LONGEST_SEED, _LONGEST_PHRASE = 3, 12
_NEARLY_ALL = 0.75  # A phrase takes in a neighbouring word that this share of its uses have.
_SMALLEST_RISE = 1.5  # times
_BREAK, _FILLER, _WEAK, _CONTENT = range(4)  # A weak word may begin or end a phrase, but is not one.


class Phrase(NamedTuple):
    text: str
    rows: Array  # the texts that hold it
    other_rows: int


@cache
def _listed(lang: str) -> tuple[KeyIndex, KeyIndex]:
    """Filler words and weak words. English and Arabic ones stray into files in any language."""
    fillers: list[str] = []
    weak: list[str] = []
    for each in map(language, {lang, "en", "ar"}):
        rules = each.rules
        fillers += [*each.words("stop_words.txt"), *rules.contrast]
        weak += [
            *rules.negators,
            *rules.negators_after,
            *(line.split("\t")[0] for line in rules.intensifiers),
        ]
    spelt = speller(language(lang).rules)
    return KeyIndex(spelt.listed(fillers)[0].keys), KeyIndex(spelt.listed(weak)[0].keys)


class _Words:
    """Every token of the texts in a row. A phrase is where its uses start, and a length."""

    def __init__(self, texts: Sequence[str], lang: str, obvious: str) -> None:
        # The full stops put a break around every text, so no phrase needs a bounds check.
        self._encoded = encode([f". {text} ." for text in texts])
        spelt = speller(language(lang).rules)
        tokens = spelt.cut(self._encoded, spans=True)
        assert tokens.spans is not None
        self.ids, self._spans = tokens.ids.astype(np.int64), tokens.spans
        self.rows = np.arange(tokens.rows).repeat(np.diff(tokens.offsets))

        (data, starts, _), keys, kinds = tokens.vocabulary
        fillers, weak = _listed(lang)
        named = KeyIndex(spelt.cut(encode([obvious])).vocabulary.keys).holds(keys)
        is_number = (data[starts] >= ord("0")) & (data[starts] <= ord("9"))
        self.roles = np.select(
            [kinds < WORD, fillers.holds(keys), weak.holds(keys) | named | is_number],
            [_BREAK, _FILLER, _WEAK],
            _CONTENT,
        )[self.ids]
        begins, ends = self._spans.T
        touches_next = np.append(ends[:-1] == begins[1:], False)
        hyphen = (self._encoded.data[begins] == ord("-")) & touches_next & np.roll(touches_next, 1)
        self.roles[hyphen & (np.roll(self.roles, 1) != _BREAK) & (np.roll(self.roles, -1) != _BREAK)] = (
            _FILLER
        )
        line = np.flatnonzero(self._encoded.data == ord("\n")).searchsorted(begins)
        is_word = self.roles != _BREAK
        self.runs_on = np.append(is_word[:-1] & is_word[1:] & (line[:-1] == line[1:]), False)
        self.clauses = np.append(0, (~self.runs_on[:-1]).cumsum())

    def texts_with(self, starts: Array) -> Array:
        return np.unique(self.rows[starts])

    def spelling(self, starts: Array, length: int) -> str:
        """The commonest one."""
        spans = zip(self._spans[starts[:200], 0], self._spans[starts[:200] + length - 1, 1], strict=True)
        spellings = Counter(self._encoded.data[start:end].tobytes() for start, end in spans)
        return " ".join(spellings.most_common(1)[0][0].decode(errors="replace").split())

    def grown(self, starts: Array, length: int, own_texts: int) -> tuple[Array, int]:
        """A fragment with the words that nearly always surround it, less any filler at its ends."""
        needed = max(_FEWEST_TEXTS, _NEARLY_ALL * np.count_nonzero(self.rows[starts] < own_texts))
        seed, seed_length, before, after = starts, length, 0, 0
        for leftward in (False, True):
            while length < _LONGEST_PHRASE:
                beside = starts - 1 if leftward else starts + length
                joined = self.runs_on[beside if leftward else beside - 1]
                uses = np.bincount(self.ids[beside[joined & (self.rows[starts] < own_texts)]], minlength=1)
                if uses.max() < needed:
                    break
                starts, length = starts[joined & (self.ids[beside] == uses.argmax())] - leftward, length + 1
                before, after = before + leftward, after + (not leftward)
        roles = self.roles[starts[0] : starts[0] + length]
        kept = np.flatnonzero(roles != _FILLER)
        # Filler that ends a clause belongs to its verb: "won't turn on".
        ends_clause = self.runs_on[starts + length - 1].mean() < 0.5
        after -= 0 if ends_clause else length - 1 - kept[-1]
        before -= kept[0]
        words = self.ids[starts[0] + kept[0] :][: before + seed_length + after]
        places = ((seed - before)[:, None] + np.arange(len(words))).clip(0, len(self.ids) - 1)
        return (seed - before)[(self.ids[places] == words).all(axis=1)], len(words)


def _seeds(words: _Words, own_texts: int, texts: int, level: float) -> tuple[list[tuple[Array, int]], float]:
    """The short phrases that are clearly commoner, clearest first, and the level that each had to reach."""
    starts = np.flatnonzero(words.roles > _FILLER)
    numbers, has_content = np.zeros(len(starts), np.int64), np.zeros(len(starts), np.bool_)
    uses, tables = [], []
    for length in range(1, _LONGEST_SEED + 1):
        last = starts + length - 1
        _, first, numbers = np.unique(
            numbers * len(words.ids) + words.ids[last], return_index=True, return_inverse=True
        )
        has_content |= words.roles[last] == _CONTENT
        number, row = np.divmod(np.unique(numbers * texts + words.rows[starts]), texts)
        own, other = (
            np.bincount(number[side], minlength=len(first)) for side in (row < own_texts, row >= own_texts)
        )
        common = own + other >= _FEWEST_TEXTS
        tried = np.flatnonzero(common & has_content[first] & (words.roles[last[first]] > _FILLER))
        uses.append((starts, numbers))
        tables.append(np.stack([np.full_like(tried, length), tried, own[tried], other[tried]]))
        longer = common[numbers] & words.runs_on[last]
        starts, numbers, has_content = starts[longer], numbers[longer], has_content[longer]
    lengths, numbers, own, other = np.concatenate(tables, axis=1)
    level /= max(len(own), 1)
    risen = clearly_higher(own, own_texts, other, texts - own_texts, level)[0][:_MOST_TRIED]
    seeds = zip(lengths[risen].tolist(), numbers[risen], strict=True)
    return [(uses[length - 1][0][uses[length - 1][1] == number], length) for length, number in seeds], level


def risen_phrases(
    texts: Sequence[str], others: Sequence[str], lang: str, obvious: str = "", level: float = 0.05
) -> list[Phrase]:
    """Clearest first, allowing for how many were tried. The words of `obvious` are no news by themselves."""
    if len(texts) < _FEWEST_TEXTS or not others:
        return []
    words = _Words([*texts, *others], lang, obvious)
    seeds, level = _seeds(words, len(texts), len(texts) + len(others), level)

    def rose(starts: Array) -> bool:
        own, other = np.bincount(words.texts_with(starts) >= len(texts), minlength=2)
        large = own >= _FEWEST_TEXTS and own / len(texts) >= _SMALLEST_RISE * other / len(others)
        return bool(large and p_higher(own, len(texts), other, len(others)) <= level)

    found: list[Phrase] = []
    told = np.zeros(len(words.ids), np.bool_)
    for starts, length in seeds:
        # A piece or a neighbour of an earlier phrase counts only in the clauses that lack that phrase.
        apart = starts[~told[words.clauses[starts]]]
        if len(found) == _MOST_PHRASES or not rose(apart):
            continue
        whole, whole_length = words.grown(apart, length, len(texts))
        told[words.clauses[apart]] = told[words.clauses[whole]] = True
        rows = words.texts_with(starts if whole_length == length else whole)
        spelling = words.spelling(whole[words.rows[whole] < len(texts)], whole_length)
        found.append(Phrase(spelling, rows[rows < len(texts)], int(np.count_nonzero(rows >= len(texts)))))
    return found
