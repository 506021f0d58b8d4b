"""Which texts are copies of each other, and so must share a fold."""

from collections.abc import Sequence

import numpy as np

from tonesift.kernels import Array
from tonesift.text.keys import sequence_keys
from tonesift.text.steps import IS_WORD
from tonesift.text.strings import Strings
from tonesift.text.tokens import Tokens

_OPENING = 8  # words


def duplicate_groups(texts: Sequence[str], tokens: Tokens) -> Array:
    """Per row: a number shared by the texts that have the same words, and by a tweet and its retweets."""
    vocabulary = tokens.vocabulary
    words = tokens.keeping(IS_WORD[vocabulary.kinds] & (vocabulary.keys != Strings.of(["rt"]).keys()))
    keys, lengths = words.row_keys(), np.diff(words.offsets)
    # X cuts a long retweet short, at a place that depends on the user's name, so only its opening is sure.
    cut_short = [text.startswith("RT @") and text.rstrip().endswith(("…", "...")) for text in texts]
    if any(cut_short):
        places = np.arange(len(words.ids)) - words.offsets[:-1].repeat(lengths)
        offsets = np.append(0, lengths.clip(max=_OPENING).cumsum())
        openings = sequence_keys(vocabulary.keys[words.ids[places < _OPENING]], offsets)
        keys = np.where(np.isin(openings, openings[cut_short]), openings, keys)
    return np.unique(keys, return_inverse=True)[1]
