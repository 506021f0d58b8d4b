"""Which words a negator governs."""

import numpy as np

from tonesift.kernels import Array, kernel

# What a token does in a clause. A contrast word ends a scope, as a stop does.
PLAIN, SILENT, NEGATOR, NEGATOR_AFTER, STOP, CONTRAST = range(6)


@kernel
def _mark(roles: Array, offsets: Array, ahead: int, behind: int, negated: Array) -> None:
    for row in range(len(offsets) - 1):
        reach, clause = 0, offsets[row]
        for at in range(offsets[row], offsets[row + 1]):
            role = roles[at]
            if role == PLAIN:
                negated[at] = reach > 0
                reach -= 1
            elif role != SILENT:
                reach = ahead if role == NEGATOR else 0
                if role == NEGATOR_AFTER:
                    for earlier in range(max(clause, at - behind), at):
                        negated[earlier] = roles[earlier] == PLAIN
                clause = at + 1


def scope(roles: Array, offsets: Array, ahead: int, behind: int) -> Array:
    """Per token: is it within `ahead` words after a negator, or `behind` before one, in the same clause?"""
    negated = np.zeros(len(roles), np.bool_)
    _mark(roles, offsets, ahead, behind, negated)
    return negated
