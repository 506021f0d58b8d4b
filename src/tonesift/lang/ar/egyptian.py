"""Shoukry and Rafea's light stemmer for Egyptian Arabic, with the future in ح and negation added.

The paper strips prefixes, suffixes and infixes in turn, and stops at a word that its dictionary has. Here all
the ways to do so compete, the whole word among them, so an early removal cannot spoil a later rule.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from tonesift.kernels import Array
from tonesift.lang.ar.affixes import FRAMES, IRREGULAR
from tonesift.lang.ar.dictionary import LISTED, learn, listed, stem_weights
from tonesift.lang.ar.letters import KIND_SHIFT, Table, letters_of, spell, strings_of
from tonesift.lang.ar.plurals import NO_RULE, RULES, singulars
from tonesift.lang.ar.readings import Readings, affixes, readings_of
from tonesift.lang.lists import shipped
from tonesift.lang.stemmer import Stemmer, WordLists

_NEGATES = np.array([frame.negates for frame in FRAMES])
_WHOLE_WORD_ODDS = 1e6  # A listed word is not read as another one with affixes.
_LEAST_SINGULAR = 3.0  # the weight of a noun that confirms a plural rule
_PLURAL_SHARE = 0.2  # of its singular's weight
_BATCH = 50_000  # words; bounds the memory that their readings take


class _Choices(NamedTuple):
    readings: Readings  # the best one of each word that has any
    stems: Array
    plural_rules: Array


class Egyptian(Stemmer):
    learns = True

    def shipped_lists(self) -> WordLists:
        return {name: " ".join(shipped("ar", f"stem_{name}.txt")).split() for name in LISTED}

    @cached_property
    def _weights(self) -> Table:
        return stem_weights(self.lists)

    def fitted(self, counts: Mapping[str, int]) -> Self:
        words = sorted(word for word, count in counts.items() if count > 0)
        return type(self)({**self.lists, **learn(self._readings(words), listed(self.lists))})

    def stem(self, words: Sequence[str]) -> list[str]:
        stems = np.fromiter(words, object, len(words))
        for start in range(0, len(words), _BATCH):
            readings, keys, _ = self._choose(words[start : start + _BATCH])
            found = np.array(strings_of(letters_of(keys)), object)
            negated = _NEGATES[readings.frame]
            found[negated] = "ما" + found[negated] + "ش"
            stems[start + readings.word] = found
        result: list[str] = stems.tolist()
        return result

    def rules_fired(self, word: str) -> list[str]:
        readings, stems, plural_rules = self._choose([word])
        if not len(stems):
            return []
        _, key, frame, start, cut, _ = (column.item() for column in readings)
        (spelt,) = strings_of(spell([word]))
        prefixes, suffixes = affixes()
        fired = [f"{part}-" for part in prefixes[frame][spelt[:start]].parts]
        fired += [f"-{part}" for part in reversed(suffixes[frame][spelt[len(spelt) - cut :]].parts)]
        if plural_rules[0] != NO_RULE:
            fired.append(RULES[plural_rules[0]].name)
        elif stems[0] != key:
            fired.append("irregular plural")
        elif key >> KIND_SHIFT == IRREGULAR:
            fired.append("irregular word")
        return [*fired, "negation"] if FRAMES[frame].negates else fired

    def _readings(self, words: Sequence[str]) -> Readings:
        known = listed(self.lists).weights
        readings = readings_of(spell(words), known.keys)
        whole = np.flatnonzero(readings.prefix + readings.suffix == 0)
        readings.chance[whole[known[readings.key[whole]] > 0]] *= _WHOLE_WORD_ODDS
        return readings

    def _choose(self, words: Sequence[str]) -> _Choices:
        known, readings = listed(self.lists), self._readings(words)
        keys, ids = np.unique(readings.key, return_inverse=True)
        weights = self._weights[keys]
        # A singular is seldom much rarer than its plural, and a listed noun is no plural.
        least = np.where(known.weights[keys] > 0, np.inf, (weights / 2).clip(_LEAST_SINGULAR))
        stems, plural_rules = singulars(keys, self._weights, least)
        by_rule = plural_rules != NO_RULE
        weights[by_rule] += _PLURAL_SHARE * self._weights[stems[by_rule]]
        replacements = known.replacements[keys]
        stems = np.where(replacements, replacements, stems)
        best = _best(readings.word, readings.chance * (weights + known.unseen_weights(keys))[ids])
        return _Choices(readings.take(best), stems[ids[best]], plural_rules[ids[best]])


def _best(groups: Array, scores: Array) -> Array:
    """The first row with the top score in each run of equal `groups`."""
    top = np.zeros(groups.max(initial=0) + 1)
    np.maximum.at(top, groups, scores)
    rows = np.flatnonzero(scores == top[groups])
    return rows[np.diff(groups[rows], prepend=-1) > 0]
