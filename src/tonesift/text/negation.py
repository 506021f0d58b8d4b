"""Which words a negator governs."""

import numpy as np

from tonesift.kernels import Array, kernel

# What a token does in a clause. A contrast word ends a scope, as a stop does.
PLAIN, SILENT, NEGATOR, NEGATOR_AFTER, STOP, CONTRAST = range(6)


@kernel
def _mark(roles: Array, offsets: Array, ahead: int, behind: int, negated: Array) -> None:
    for row in range(len(offsets) - 1):
        begin, end = offsets[row], offsets[row + 1]
        for at in range(np.uint64(begin), np.uint64(end)):
            if roles[at] >> 1 != NEGATOR >> 1:  # One test, and a rare one, finds both kinds of negator.
                continue
            step, reach = (1, ahead) if roles[at] == NEGATOR else (-1, behind)
            near = np.int64(at) + step
            while reach and begin <= near < end and roles[near] <= SILENT:
                negated[near] = roles[near] == PLAIN
                reach -= roles[near] == PLAIN
                near += step


def scope(roles: Array, offsets: Array, ahead: int, behind: int) -> Array:
    """Per token: is it within `ahead` words after a negator, or `behind` before one, in the same clause?"""
    negated = np.zeros(len(roles), np.bool_)
    _mark(roles, offsets, ahead, behind, negated)
    return negated
