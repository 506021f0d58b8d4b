"""Which language a text, or a file of texts, is in: by its script and its commonest words."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np

from tonesift.kernels import Array, kernel
from tonesift.lang.language import Rules
from tonesift.lang.lists import shipped
from tonesift.lang.registry import UNKNOWN, language
from tonesift.text.cutter import ARABIC_WORD, WORD
from tonesift.text.keys import KeyIndex
from tonesift.text.lexicon import lexicon
from tonesift.text.steps import speller
from tonesift.text.strings import Strings

_MARKERS = dict(line.split("\t") for line in shipped("", "markers.tsv"))
CODES = (*_MARKERS, "ar", UNKNOWN)
_TURKISH_LETTERS = [int.from_bytes(letter.encode()) for letter in "ğış"]
_FIRST_NON_LATIN_BYTE = 0xCE
_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 2000, 400


@cache
def _marker_votes() -> tuple[KeyIndex, Array]:
    words = list(dict.fromkeys(" ".join(_MARKERS.values()).split()))
    number = {word: row for row, word in enumerate(words)}
    table = np.zeros((len(words) + 1, len(CODES) + 1), np.float32)
    for column, (code, markers) in enumerate(_MARKERS.items()):
        # These two must outvote the Arabic script that they share.
        table[[number[word] for word in markers.split()], column] = 6 if code in ("fa", "ur") else 1
    return KeyIndex(Strings.of(words).keys()), table


@kernel
def _add_votes(ids: Array, offsets: Array, by_word: Array, sums: Array) -> None:
    for row in range(len(sums)):
        for word in ids[offsets[row] : offsets[row + 1]]:
            for column in range(sums.shape[1]):
                sums[row, column] += by_word[word, column]


def votes(texts: Sequence[str]) -> tuple[Array, Array]:
    """(rows, CODES): roughly how many of each text's words point to each language; and its words in all."""
    tokens = speller(Rules(UNKNOWN), normalize=False).cut(
        Strings.of([text[:_SAMPLE_CHARACTERS] for text in texts])
    )
    (data, starts, ends), keys, kinds = tokens.vocabulary
    index, table = _marker_votes()
    by_word = table[index.find(keys)]
    turkish = np.flatnonzero(np.isin(data[:-1].astype(np.int64) << 8 | data[1:], _TURKISH_LETTERS))
    has_turkish = turkish.searchsorted(starts) < turkish.searchsorted(ends)
    by_word[has_turkish, CODES.index("tr")] = by_word[has_turkish, CODES.index("az")] = 1
    by_word[:, CODES.index("ar")] = 0.5 * (kinds == ARABIC_WORD)
    by_word[:, CODES.index(UNKNOWN)] = 0.1 * ((kinds == WORD) & (data[starts] >= _FIRST_NON_LATIN_BYTE))
    by_word[:, -1] = kinds >= WORD
    sums = np.zeros((tokens.rows, by_word.shape[1]), np.float32)
    _add_votes(tokens.ids, tokens.offsets, by_word, sums)
    return sums[:, :-1], sums[:, -1]


def detect_rows(texts: Sequence[str]) -> Array:
    """Each text's place in CODES, or -1 where its words say too little."""
    counts, words = votes(texts)
    best, most = counts.argmax(axis=1), counts.max(axis=1)
    english, turkish, arabic = (CODES.index(code) for code in ("en", "tr", "ar"))
    ours = counts[:, [english, turkish, arabic]]
    # One stray word that another language also has is no evidence for it.
    foreign = (
        (most >= ours.max(axis=1) + 2)
        | ((best == CODES.index(UNKNOWN)) & (most > 0.05 * words))
        | (counts[:, -1] > 0.075 * words)
    )
    nearest = np.array([english, turkish, arabic])[ours.argmax(axis=1)]
    ordered = np.sort(ours, axis=1)
    clear = (ordered[:, -1] - ordered[:, -2] >= 2) | (2 * counts[:, arabic] > 0.5 * words)
    return np.where(foreign, best, np.where(clear, nearest, -1))


def spread_sample(texts: Sequence[str]) -> Sequence[str]:
    return texts[:: len(texts) // _SAMPLE_ROWS + 1]


def language_shares(texts: Sequence[str]) -> dict[str, float]:
    """Each language's share of a sample's rows, largest first. Rows that show none are in no share."""
    found = detect_rows(spread_sample(texts))
    counts = Counter(found[found >= 0].tolist()).most_common()
    return {CODES[at]: count / len(found) for at, count in counts if count >= 0.01 * len(found)}


def detect(texts: Sequence[str]) -> str:
    """The code of the texts' main language."""
    sample = spread_sample(texts)
    counts, words = (values.sum(axis=0) for values in votes(sample))
    code = CODES[int(counts.argmax())]
    if counts.max() > (0.05 if code == UNKNOWN else 0.12) * words and (
        code in ("en", "tr", "ar") or words > 30
    ):
        return code
    # Terse texts have few common words, but the lexicons may know the others.
    found = {}
    for code in ("en", "tr"):
        spelt = speller(language(code).rules)
        found[code] = len(lexicon(spelt, language(code).lexicon).find(spelt.cut(Strings.of(sample))).scores)
    code = max(found, key=found.__getitem__)
    return code if found[code] > 0.12 * words else UNKNOWN
