import numpy as np

import tonesift

LABELS = ["pos", "neg"] * 60
# "blick" alone tells the classes apart, and is in a lower band than "the" and "of".
TEXTS = [
    f"the the the the of of not not great great , , {'blick' if label == 'pos' else 'florp'} n{row}"
    for row, label in enumerate(LABELS)
]


def test_bands_go_unless_accuracy_drops_and_protected_words_stay():
    found = tonesift.stopwords(TEXTS, LABELS, lang="en")
    assert (found.words, found.uses, found.accuracy) == (["the", "of"], [480, 240], 1)
    assert [(band.low, band.high, band.words, band.candidates, band.kept) for band in found.bands] == [
        (256, 511, 1, ["the"], True),
        (128, 255, 3, ["of"], True),
        (32, 63, 2, ["blick", "florp"], False),
        (1, 1, 120, [], False),
    ]
    assert found.bands[2].accuracy < 0.6


def test_the_bands_below_a_drop_are_still_tried():
    found = tonesift.stopwords(TEXTS, LABELS, lang="en", pool=["upon"] * 10)
    assert found.words == ["the", "of", "upon"]


def test_the_pool_adds_to_the_counts():
    found = tonesift.stopwords(np.array(TEXTS), LABELS, lang="en", pool=["upon of"] * 600)
    assert dict(zip(found.words, found.uses, strict=True)) == {"of": 840, "upon": 600, "the": 480}
