"""Shoukry and Rafea's rules for broken plurals."""

from typing import NamedTuple

import numpy as np

from tonesift.kernels import Array
from tonesift.lang.ar.letters import ALPHABET, BITS, LETTER_MASK, Table


class Rule(NamedTuple):
    """In a pattern, `a` to `e` stand for the plural's first to fifth letters."""

    name: str
    plural: tuple[str, ...]
    singular: tuple[str, ...]
    unless: tuple[tuple[str, str], ...] = ()  # a place, and letters that it may not hold


A, W, Y, H, HAMZA = "اويهء"

# The narrower rule comes first: R10 before R5, R11 before R6. A stem of more than three letters has no
# feminine ending, so the paper's "add ه, or else do not" is one look-up here.
RULES = (
    Rule("R1", ("a", "b", A, HAMZA, "e"), ("a", "b", Y, "e"), (("b", W), ("e", Y + H))),
    Rule("R2", ("a", W, A, HAMZA, "e"), ("a", A, HAMZA, "e"), (("e", Y + H),)),
    Rule("R3", ("a", "b", A, Y, A), ("a", "b", Y), (("b", W),)),
    Rule("R3", ("a", "b", "c", A, Y, A), ("a", "b", "c", Y), (("b", W),)),
    Rule("R4", ("a", "b", "b"), ("a", "b", H)),
    Rule("R4", ("a", "b", "b"), ("a", "b")),
    Rule("R10", ("a", "b", W, "b"), ("a", "b")),
    Rule("R5", ("a", "b", W, "d"), ("a", "b", "d"), (("d", H + HAMZA),)),
    Rule("R11", ("a", W, A, "d", "e"), ("a", A, "d", "e")),
    Rule("R6", ("a", "b", A, "d", "e"), ("a", "b", "d", "e")),
    Rule("R7", ("a", "b", "c", A, HAMZA), ("a", "b", Y, "c")),
    Rule("R8", (A, "b", "c", "d", H), ("b", "c", A, "d")),
    Rule("R9", (A, "b", "c", A, "e"), ("b", "c", "e"), (("b", Y),)),
)
NO_RULE = -1
_PLACES = "abcde"


def singulars(keys: Array, weights: Table, least: Array) -> tuple[Array, Array]:
    """Each noun's singular and the rule that made it, if that singular weighs `least` or more."""
    results, fired = keys.copy(), np.full(len(keys), NO_RULE)
    of_length = {
        length: np.flatnonzero(_has_length(keys, length)) for length in {len(r.plural) for r in RULES}
    }
    for number, rule in enumerate(RULES):
        rows = of_length[len(rule.plural)]
        rows = rows[_spelt(rule.plural, keys[rows]) == keys[rows]]
        for place, letters in rule.unless:
            for letter in letters:
                rows = rows[_spelt((place,), keys[rows]) != ALPHABET.index(letter)]
        singular = _spelt(rule.singular, keys[rows])
        confirmed = (weights[singular] >= least[rows]) & (fired[rows] == NO_RULE)
        results[rows[confirmed]], fired[rows[confirmed]] = singular[confirmed], number
    return results, fired


def _has_length(keys: Array, length: int) -> Array:
    return (keys >= 1 << BITS * (length - 1)) & (keys < 1 << BITS * length)


def _spelt(pattern: tuple[str, ...], keys: Array) -> Array:
    spelt = np.zeros_like(keys)
    for at, part in enumerate(pattern):
        letter = keys >> BITS * _PLACES.index(part) & LETTER_MASK if part in _PLACES else ALPHABET.index(part)
        spelt |= letter << BITS * at
    return spelt
