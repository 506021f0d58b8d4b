"""A plain light stemmer with no dictionary: light10 of Larkey, Ballesteros and Connell (2007)."""

from collections.abc import Sequence

from tonesift.lang.ar.spelling import fold
from tonesift.lang.stemmer import Stemmer

_ARTICLES = ("ال", "بال", "كال", "فال", "لل")
_SUFFIXES = ("ها", "ان", "ات", "ون", "ين", "يه", "ه", "ي")


class Light(Stemmer):
    def stem(self, words: Sequence[str]) -> list[str]:
        return [_strip(word)[0] for word in words]

    def rules_fired(self, word: str) -> list[str]:
        return _strip(word)[1]


def _strip(word: str) -> tuple[str, list[str]]:
    stem, fired = fold(word) or word, []
    if stem.startswith("و") and len(stem) > 3:
        stem, fired = stem[1:], ["و-"]
    for article in _ARTICLES:
        if stem.startswith(article) and len(stem) - len(article) >= 2:
            stem = stem.removeprefix(article)
            fired.append(f"{article}-")
            break
    for suffix in _SUFFIXES:
        if stem.endswith(suffix) and len(stem) - len(suffix) >= 2:
            stem = stem.removesuffix(suffix)
            fired.append(f"-{suffix}")
    return stem, fired
