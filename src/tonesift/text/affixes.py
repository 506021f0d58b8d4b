"""Which lexicon stems a word can be an inflection of."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tonesift.kernels import Array, inline, kernel
from tonesift.lang.language import Inflection
from tonesift.text.keys import EMPTY_KEY, KeyIndex, extend, find, intern
from tonesift.text.steps import Speller
from tonesift.text.strings import Strings

READINGS = 3  # How many readings of a word are kept, best first.
_UNINFLECTED = Inflection("", "-", "-")


class Affixes(NamedTuple):
    """Each mask has a bit for every inflection that allows that prefix, stem or suffix.

    The affix tables also hold every beginning of an affix, so a walk stops at its first miss.
    """

    prefix_slots: Array
    prefix_masks: Array  # (affixes, 2): where it ends the word or must be exact, and where more may follow
    suffix_slots: Array
    suffix_masks: Array
    stem_slots: Array
    stem_offsets: Array
    stem_units: Array  # (unit, mask) for each use of a stem
    negating: int


def _affix_table(speller: Speller, lists: Sequence[str]) -> tuple[Array, Array]:
    typed = [(bit, affix) for bit, affixes in enumerate(lists) for affix in affixes.split()]
    # The zero keeps an apostrophe, which would be cut off the start of a word.
    spelt = speller.cut(Strings.of(["0" + affix.strip("-*") for _, affix in typed])).tolist()
    masks: dict[str, list[int]] = {}
    for (bit, affix), tokens in zip(typed, spelt, strict=True):
        letters = "".join(tokens)[1:]
        for length in range(len(letters) + 1):
            masks.setdefault(letters[:length], [0, 0])
        masks[letters][affix.endswith("*")] |= 1 << bit
    return KeyIndex(Strings.of(list(masks)).keys()).slots, np.array(list(masks.values()), np.int64)


def compile_affixes(speller: Speller, units: Sequence[tuple[str, str]]) -> Affixes:
    """A unit is a spelt word of the lexicon and its mark."""
    inflections = (_UNINFLECTED, *speller.rules.inflections)
    drops = speller.cut(Strings.of([inflection.drop for inflection in inflections])).tolist()
    words = [word for word, _ in units]
    marks, lengths = np.array([mark for _, mark in units], "U1"), np.fromiter(map(len, words), np.int64)
    masks: dict[str, Array] = {}
    for bit, (inflection, drop) in enumerate(zip(inflections, map("".join, drops), strict=True)):
        allowed = ((marks == inflection.mark) | (bit == 0)) & (lengths >= inflection.shortest)
        masks[drop] = masks.get(drop, 0) | allowed.astype(np.int64) << bit
    stems, uses = [], []
    for drop, mask in masks.items():
        chosen = [unit for unit in np.flatnonzero(mask).tolist() if words[unit].endswith(drop)]
        stems += [words[unit].removesuffix(drop) for unit in chosen]
        uses.append(np.column_stack([np.array(chosen, np.int64), mask[chosen]]))
    keys = Strings.of(stems).keys()
    numbers = intern(keys)[0]
    return Affixes(
        *_affix_table(speller, [inflection.prefixes for inflection in inflections]),
        *_affix_table(speller, [inflection.suffixes for inflection in inflections]),
        KeyIndex(keys).slots,
        np.append(0, np.bincount(numbers).cumsum()),
        np.concatenate(uses)[numbers.argsort(kind="stable")],
        sum(inflection.negates << bit for bit, inflection in enumerate(inflections)),
    )


@inline
def _ends_letter(data: Array, at: int, end: int) -> bool:
    return at == end or data[at] & 0xC0 != 0x80


@inline
def _suffix(data: Array, at: int, end: int, allowed: int, slots: Array, masks: Array) -> int:
    """The allowed inflections with the longest suffix at `at`."""
    key, best = EMPTY_KEY, 0
    while True:
        if _ends_letter(data, at, end):
            affix = find(slots, key)
            if affix < 0:
                return best
            if at == end and masks[affix, 0] & allowed:
                return masks[affix, 0] & allowed  # type: ignore[no-any-return]
            best = masks[affix, 1] & allowed or best
            if at == end:
                return best
        key = extend(key, data[at])
        at += 1


@kernel
def _read(words: Strings, affixes: Affixes, readings: Array) -> None:
    data, starts, ends = words
    prefix_slots, prefix_masks, suffix_slots, suffix_masks, stem_slots, stem_offsets, stem_units, negating = (
        affixes
    )
    ranks = np.zeros(READINGS, np.int64)
    for word in range(len(starts)):
        end, prefix_key = ends[word], EMPTY_KEY
        ranks[:] = 0
        for begin in range(starts[word], end):
            if _ends_letter(data, begin, end):
                prefix = find(prefix_slots, prefix_key)
                if prefix < 0:
                    break
                key = EMPTY_KEY
                for at in range(begin + 1, end + 1 if prefix_masks[prefix, 0] else 0):
                    key = extend(key, data[at - 1])
                    stem = find(stem_slots, key) if _ends_letter(data, at, end) else -1
                    for use in range(stem_offsets[stem], stem_offsets[stem + 1]):
                        allowed = prefix_masks[prefix, 0] & stem_units[use, 1]
                        fits = _suffix(data, at, end, allowed, suffix_slots, suffix_masks)
                        # The longest stem is the best reading; of equal ones, the first found.
                        place = READINGS
                        while fits and place and ranks[place - 1] < at - begin:
                            place -= 1
                            if place + 1 < READINGS:
                                ranks[place + 1], readings[word, place + 1] = (
                                    ranks[place],
                                    readings[word, place],
                                )
                        if place < READINGS:
                            ranks[place] = at - begin
                            readings[word, place] = 2 * stem_units[use, 0] + (fits & ~negating == 0)
            prefix_key = extend(prefix_key, data[begin])


def read(words: Strings, affixes: Affixes) -> Array:
    """(words, READINGS): twice the unit, plus one if the affixes negate it; then -1."""
    readings = np.full((words.size, READINGS), -1, np.int32)
    _read(words, affixes, readings)
    return readings
