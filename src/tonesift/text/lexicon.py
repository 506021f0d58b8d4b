"""Finding a graded lexicon's words and phrases in tokens."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tonesift.errors import DataError
from tonesift.kernels import Array, inline, kernel
from tonesift.text import negation
from tonesift.text.affixes import READINGS, compile_affixes, read
from tonesift.text.keys import KeyIndex, find
from tonesift.text.steps import Speller
from tonesift.text.strings import Strings
from tonesift.text.tokens import Tokens

_MOST_PATHS = 16  # partial phrases followed at once
_OPENINGS, _SPREAD = 1 << 18, 40_503
_STRONGEST = 5
_SEVERAL = -2  # in place of a unit, for a word with more than one reading


class _Trie(NamedTuple):
    """Its first nodes are the units themselves; a unit is a spelt word and its mark."""

    edges: Array  # a hash table of node << 32 | unit
    values: Array  # per node: its entry's score, or NaN
    leads: Array  # per node: does a longer entry go on from it?
    openings: Array  # a Bloom filter of the first two units of every phrase
    units: int


class Hits(NamedTuple):
    """The entries found, in order. Row r's are `offsets[r]:offsets[r + 1]`."""

    offsets: Array
    spans: Array  # (hits, 2): the first token, and the one after the last
    scores: Array  # with intensifiers applied
    negated: Array
    roles: Array  # per token

    def covered(self) -> Array:
        """Per token: is it part of a hit?"""
        covered = np.zeros(len(self.roles), np.bool_)
        _cover(self.spans, covered)
        return covered


@kernel
def _cover(spans: Array, covered: Array) -> None:
    for hit in range(len(spans)):
        for at in range(spans[hit, 0], spans[hit, 1]):
            covered[at] = True


def scored(lines: Sequence[str]) -> tuple[list[str], list[float]]:
    """The entries and scores of `entry<TAB>score` lines."""
    entries, scores = [], []
    for line in lines:
        entry, _, typed = line.rpartition("\t")
        try:
            score = float(typed)
        except ValueError:
            score = math.nan
        if not entry or "\t" in entry or not abs(score) <= _STRONGEST:
            raise DataError(
                f"The lexicon line {line!r} needs an entry, a tab and a score within ±{_STRONGEST}."
            )
        entries.append(entry)
        scores.append(score)
    return entries, scores


def split_mark(word: str) -> tuple[str, str]:
    """A word of an entry without its closing * or -, and that mark."""
    return (word[:-1], word[-1]) if word[-1] in "*-" and word[-2:-1].isalnum() else (word, "")


class Lexicon:
    def __init__(self, speller: Speller, lines: Sequence[str]) -> None:
        self.speller = speller
        entries, scores = scored(lines)
        listed = list(zip(entries, scores, strict=True))
        listed += [(entry.replace("'t", "t"), score) for entry, score in listed if "'t" in entry]
        typed = list(dict.fromkeys(word for entry, _ in listed for word in entry.split()))
        split = list(map(split_mark, typed))
        spelt = speller.cut(Strings.of([word for word, _ in split])).tolist()
        units: dict[tuple[str, str], int] = {}
        paths = {
            word: [
                units.setdefault((part, mark * (at == len(parts))), len(units))
                for at, part in enumerate(parts, 1)
            ]
            for word, (_, mark), parts in zip(typed, split, spelt, strict=True)
        }
        edges: dict[int, int] = {}
        node_scores: dict[int, float] = {}
        for entry, score in listed:
            node = -1
            for word in entry.split():
                for unit in paths[word]:
                    node = unit if node < 0 else edges.setdefault(node << 32 | unit, len(units) + len(edges))
            if node >= 0:
                node_scores.setdefault(node, score)
        edge_keys = np.fromiter(edges, np.uint64, len(edges))
        parents, children = (edge_keys >> np.uint64(32)).astype(np.int64), edge_keys.astype(np.uint32)
        values = np.full(len(units) + len(edges), np.nan, np.float32)
        values[list(node_scores)] = list(node_scores.values())
        leads, openings = np.zeros(len(values), np.bool_), np.zeros(_OPENINGS, np.bool_)
        leads[parents] = True
        first = parents < len(units)
        for second in (children[first].astype(np.int64), _SEVERAL):
            openings[(parents[first] * _SPREAD + second) % _OPENINGS] = True
        self._trie = _Trie(KeyIndex(edge_keys).slots, values, leads, openings, len(units))
        self._affixes = compile_affixes(speller, list(units))

        words, factors = scored(speller.rules.intensifiers)
        intensifiers, which = speller.listed(words)
        self._intensifiers = KeyIndex(intensifiers.keys)
        self._factors = np.append(np.array(factors)[which], 1).astype(np.float32)

    def find(self, tokens: Tokens) -> Hits:
        """At each token the longest entry wins. A negator inside a phrase negates nothing else."""
        words, keys, _ = tokens.vocabulary
        roles, readings = self.speller.roles(tokens), read(words, self._affixes)
        starts = _possible_starts(tokens.ids, readings, self._trie)
        offsets, spans = np.zeros(tokens.rows + 1, np.int64), np.empty((len(starts), 2), np.int64)
        scores, flipped = np.empty(len(starts), np.float32), np.empty(len(starts), np.bool_)
        hits, factors = (
            Hits(offsets, spans, scores, flipped, roles),
            self._factors[self._intensifiers.find(keys)],
        )
        found = _match(tokens.ids, tokens.offsets, starts, readings, factors, self._trie, hits)
        governed = negation.scope(roles, tokens.offsets, *self.speller.rules.reach)
        spans = spans[:found]
        negated = flipped[:found] | governed.take(spans[:, 0]) | governed.take(spans[:, 1] - 1)
        return Hits(offsets, spans, scores[:found], negated, roles)


@lru_cache(maxsize=8)
def lexicon(speller: Speller, lines: tuple[str, ...]) -> Lexicon:
    return Lexicon(speller, lines)


@kernel
def _possible_starts(ids: Array, readings: Array, trie: _Trie) -> Array:
    """The tokens at which an entry may begin. Most cannot, and this finds them without a branch."""
    units, alone = np.empty(len(readings), np.int32), np.empty(len(readings), np.bool_)
    for word in range(len(readings)):
        unit = units[word] = _SEVERAL if readings[word, 1] >= 0 else readings[word, 0] >> 1
        alone[word] = unit == _SEVERAL or (unit >= 0 and not np.isnan(trie.values[unit]))
    starts, count, openings = np.empty(len(ids), np.int64), np.uint64(0), trie.openings
    for at in range(np.uint64(len(ids))):
        here, following = np.uint32(ids[at]), np.uint32(ids[min(at + np.uint64(1), np.uint64(len(ids) - 1))])
        opens = openings[np.uint64(units[here] * _SPREAD + units[following] & _OPENINGS - 1)]
        starts[count] = at
        count += np.uint64(alone[here] | opens)
    return starts[:count]


@inline
def _longest(ids: Array, at: int, end: int, readings: Array, trie: _Trie, paths: Array) -> tuple[int, int]:
    """The longest entry at a token, as twice its node plus its flip (or -1), and the token after it."""
    known = 0
    while known < READINGS and readings[ids[at], known] >= 0:
        paths[known, 0], paths[known, 1] = readings[ids[at], known], at + 1
        known += 1
    best, after, path = -1, at, 0
    while path < known:
        state, following = paths[path, 0], paths[path, 1]
        path += 1
        if following > after and not np.isnan(trie.values[state >> 1]):
            best, after = state, following
        for place in range(READINGS if following < end and trie.leads[state >> 1] else 0):
            reading = readings[ids[following], place]
            if reading < 0:
                break
            edge = find(trie.edges, np.uint64(state >> 1 << 32 | reading >> 1))
            if edge >= 0 and known < _MOST_PATHS:
                paths[known, 0] = 2 * (trie.units + edge) + ((state | reading) & 1)
                paths[known, 1] = following + 1
                known += 1
    return best, after


@kernel
def _match(
    ids: Array, offsets: Array, starts: Array, readings: Array, factors: Array, trie: _Trie, hits: Hits
) -> int:
    hit_offsets, spans, scores, flipped, roles = hits
    paths, values = np.empty((_MOST_PATHS, 2), np.int64), trie.values
    count = start = after = 0
    for row in range(len(offsets) - 1):
        end = offsets[row + 1]
        while start < len(starts) and starts[start] < end:
            at = starts[start]
            start += 1
            if at < after:
                continue
            best, after = _longest(ids, at, end, readings, trie, paths)
            for inside in range(at, after if after > at + 1 else at):
                if negation.NEGATOR <= roles[inside] <= negation.NEGATOR_AFTER:
                    roles[inside] = negation.PLAIN
            if best >= 0 and values[best >> 1] != 0:
                factor = factors[ids[at - 1]] if at > offsets[row] else 1.0
                if factor == 1 and after < end and roles[after] == negation.PLAIN:
                    factor = np.sqrt(factors[ids[after]])  # It may belong to the next word instead.
                spans[count, 0], spans[count, 1] = at, after
                scores[count], flipped[count] = values[best >> 1] * factor, best & 1
                count += 1
        hit_offsets[row + 1] = count
    return count
