"""What a lexicon's hits say about a text, as a few numbers that are each a sum over the hits."""

import numpy as np

from tonesift.kernels import Array, kernel
from tonesift.text.lexicon import Hits
from tonesift.text.negation import CONTRAST

POLARITY, STRENGTH, DENSITY, NEGATED_PRAISE, NEGATED_BLAME, LATE, OUTER, EXTREME, CONCEDED = range(9)
CUES = 9

_NEGATED = -0.6  # "Not good" is milder than "bad".
_QUIET = 4.0  # Added under each norm, so that one mild word is not as sure as ten.
_CONCESSION = 8  # how many tokens before "but" are conceded


@kernel
def _add_cues(hits: Hits, token_offsets: Array, each_hit: bool, sums: Array) -> None:
    offsets, spans, scores, negated, roles = hits
    for row in range(len(offsets) - 1):
        begin, end = token_offsets[row], token_offsets[row + 1]
        energy = _QUIET
        for hit in range(offsets[row], offsets[row + 1]):
            energy += scores[hit] * scores[hit]
        for hit in range(offsets[row], offsets[row + 1]):
            into, score = hit if each_hit else row, scores[hit] / np.sqrt(energy)
            polarity = _NEGATED * score if negated[hit] else score
            place = (2 * (spans[hit, 0] - begin) + 1) / (end - begin) - 1  # from -1 to 1
            sums[into, POLARITY] += polarity
            sums[into, (NEGATED_PRAISE if score > 0 else NEGATED_BLAME) if negated[hit] else STRENGTH] += abs(
                score
            )
            sums[into, DENSITY] += abs(scores[hit]) / (end - begin + _QUIET)
            sums[into, LATE] += polarity * place
            sums[into, OUTER] += polarity * (2 * abs(place) - 1)
            sums[into, EXTREME] += polarity * (min(abs(scores[hit]), 6) / 2 - 1)
            for at in range(spans[hit, 1], min(end, spans[hit, 1] + _CONCESSION)):
                if roles[at] == CONTRAST:
                    sums[into, CONCEDED] += polarity
                    break


def cues(hits: Hits, token_offsets: Array, *, each_hit: bool = False) -> Array:
    """(rows, CUES), or each hit's part of that."""
    sums = np.zeros((len(hits.scores) if each_hit else len(token_offsets) - 1, CUES))
    _add_cues(hits, token_offsets, each_hit, sums)
    return sums
