"""How likely each string is to be a stem: because it is listed, is learnt, or looks like one."""

from functools import lru_cache

import numpy as np

from tonesift.kernels import Array, kernel
from tonesift.lang.ar.affixes import IRREGULAR, NOUN, PARTICLE, VERB
from tonesift.lang.ar.letters import (
    ALPHABET,
    BITS,
    KIND_SHIFT,
    LETTER_MASK,
    LONGEST_STEM,
    Table,
    keys_of,
    letters_of,
    strings_of,
)
from tonesift.lang.ar.readings import Readings
from tonesift.lang.stemmer import WordLists

LISTED = {
    "nouns": NOUN,
    "irregular_plurals": NOUN,
    "verbs": VERB,
    "particles": PARTICLE,
    "irregular_words": IRREGULAR,
}
_LEARNT = {"learnt_nouns": NOUN, "learnt_verbs": VERB}

# A weight is a number of distinct word forms.
_LISTED_WEIGHT = {"nouns": 10, "irregular_plurals": 30, "verbs": 15, "particles": 60, "irregular_words": 20}
_UNSEEN_WEIGHT = {NOUN: 4000, VERB: 1000}  # shared among all the strings that might be a stem
_LEAST_LEARNT = 0.5
_ROUNDS = 5


class Listed:
    """What follows from the shipped lists alone, and so is the same in every fold."""

    def __init__(self, *lists: tuple[str, ...]) -> None:
        keys, weights = [], []
        replacements: dict[int, int] = {}
        for (name, kind), entries in zip(LISTED.items(), lists, strict=True):
            pairs = [entry.partition(">") for entry in entries]
            forms = keys_of([form if stem else _bare(form) for form, _, stem in pairs], kind)
            stems = keys_of([_bare(stem or form) for form, _, stem in pairs], kind)
            replacements.update(
                zip(forms[forms != stems].tolist(), stems[forms != stems].tolist(), strict=True)
            )
            keys.append(np.union1d(forms, stems))
            weights.append(np.full(len(keys[-1]), float(_LISTED_WEIGHT[name])))
        self.weights = Table(np.concatenate(keys), np.concatenate(weights))
        self.replacements = Table(
            np.array([*replacements], np.int64), np.array([*replacements.values()], np.int64)
        )
        self._lengths, self._letters = _shapes(self.weights.keys)

    def unseen_weights(self, keys: Array) -> Array:
        weights = np.empty(len(keys))
        _weigh_shapes(keys, self._lengths, self._letters, weights)
        return weights


@lru_cache(maxsize=4)
def _listed(*lists: tuple[str, ...]) -> Listed:
    return Listed(*lists)


def listed(lists: WordLists) -> Listed:
    return _listed(*(tuple(lists.get(name, ())) for name in LISTED))


def _bare(stem: str) -> str:
    return stem.removesuffix("ة") if len(stem) > 3 else stem


def _shapes(keys: Array) -> tuple[Array, Array]:
    """By kind and length: the weight of unseen stems, and the chance of each letter at each place."""
    lengths = np.zeros((len(LISTED), LONGEST_STEM + 1))
    chances = np.zeros((*lengths.shape, LONGEST_STEM, len(ALPHABET)))
    for kind, weight in _UNSEEN_WEIGHT.items():
        letters = letters_of(keys[keys >> KIND_SHIFT == kind])
        sizes = np.count_nonzero(letters, axis=1)
        anywhere = np.bincount(letters[letters > 0], minlength=len(ALPHABET)) + 1
        for size in range(3, LONGEST_STEM + 1):
            stems = letters[sizes == size]
            lengths[kind, size] = weight * (len(stems) + 1) / (len(letters) + 1)
            for place in range(size):
                counts = (
                    np.bincount(stems[:, place], minlength=len(ALPHABET)) + 30 * anywhere / anywhere.sum()
                )
                chances[kind, size, place] = counts / counts.sum()
    return lengths, chances


@kernel
def _weigh_shapes(keys: Array, lengths: Array, letters: Array, weights: Array) -> None:
    for row in range(len(keys)):
        key, size = keys[row], 0
        while size < LONGEST_STEM and key >> BITS * size & LETTER_MASK:
            size += 1
        weights[row] = lengths[key >> KIND_SHIFT, size]
        for place in range(size):
            weights[row] *= letters[key >> KIND_SHIFT, size, place, key >> BITS * place & LETTER_MASK]


def stem_weights(lists: WordLists) -> Table:
    """The listed and the learnt stems together."""
    shipped = listed(lists).weights
    keys, weights = [shipped.keys], [shipped.values]
    for name, kind in _LEARNT.items():
        fields = " ".join(lists.get(name, ())).split()
        keys.append(keys_of(fields[::2], kind))
        weights.append(np.array(fields[1::2], float))
    return Table(np.concatenate(keys), np.concatenate(weights))


def learn(readings: Readings, shipped: Listed) -> WordLists:
    """Lines of `stem weight`, by expectation maximisation.

    Each word shares one vote among its readings, by how many votes their stems have from *other* words.
    So occurring does not make a string a stem; taking different affixes does.
    """
    keys, ids = np.unique(readings.key, return_inverse=True)
    prior = shipped.weights[keys] + shipped.unseen_weights(keys)
    votes: Array = np.zeros(len(ids))
    support: Array = np.zeros(len(keys))
    for _ in range(_ROUNDS):
        scores = readings.chance * ((prior + support)[ids] - votes).clip(prior[ids])
        shares = scores / np.bincount(readings.word, scores)[readings.word]
        # Half a step, or two words that back each other would swap their readings for ever.
        votes = (votes + shares) / 2 if votes.any() else shares
        support = np.bincount(ids, votes, len(keys))
    weights = (support - 1).round(1)
    lists = {}
    for name, kind in _LEARNT.items():
        kept = (keys >> KIND_SHIFT == kind) & (weights >= _LEAST_LEARNT)
        pairs = zip(strings_of(letters_of(keys[kept])), weights[kept].tolist(), strict=True)
        lists[name] = [f"{stem} {weight}" for stem, weight in pairs]
    return lists
