"""Turkish roots: bare, or with the ending that turns a word into its opposite."""

import re
from collections.abc import Sequence

from tonesift.lang.stemmer import Stemmer
from tonesift.lang.tr.dictionary import Entry, look_up
from tonesift.lang.tr.spelling import fold

_WORD = re.compile(r"[a-zçğıöşüâîû][a-zçğıöşüâîû']+")

# The patterns read folded endings, in which `i` is also ı and `u` is also ü.
_WITHOUT = re.compile(r"s[iu]z")
# -me is the negation or the verbal noun (gelmedi, gelmesi), and what follows tells which.
_NOT = re.compile(
    r"""m[iu]yor
      | m[ae] (?: z | m$ | mis | m[ae] | di(?!r) | d[ae]n$ | s[ae] | sin(?:l[ae]r)?$
                | y[ae](?:c[ae]|n|r[ae]k|bil|lim|yim|sin) | yi[mnpz] )""",
    re.VERBOSE,
)
_SPOKEN_PRESENT = re.compile(r"(?<=[ıiuü]yo)(m|n|z|s[ua]n|sunuz|lar|du.*|sa.*|muş.*|mus.*)?$")
_SPOKEN_PERSONS = {"m": "um", "n": "sun", "z": "uz"}
_AFTER_APOSTROPHE = re.compile(r"(.*[^\W_])'([a-zçğıöşü]*[aeıioöuü][a-zçğıöşü]*)")


def _as_typed(stem: str, word: str) -> str:
    """A word without Turkish letters gets a stem without them, so normalised text stays normalised."""
    return fold(stem) if word.isascii() else stem


def _entries(words: Sequence[str]) -> list[Entry | None]:
    return look_up([word if _WORD.fullmatch(word) else "" for word in words])


class Roots(Stemmer):
    """Dictionary roots. A word that the dictionary lacks is left alone."""

    def stem(self, words: Sequence[str]) -> list[str]:
        pairs = zip(words, _entries(words), strict=True)
        return [_as_typed(entry.root, word) if entry else word for word, entry in pairs]

    def rules_fired(self, word: str) -> list[str]:
        return ["root"] if self.stem([word]) != [word] else []


class PolarRoots(Stemmer):
    """Roots that keep -me and -siz: beğenmedim gives beğenmez, and başarısızdı gives başarısız."""

    def stem(self, words: Sequence[str]) -> list[str]:
        return [stem for stem, _ in _analyse(words)]

    def rules_fired(self, word: str) -> list[str]:
        return list(_analyse([word])[0][1])


def _analyse(words: Sequence[str]) -> list[tuple[str, tuple[str, ...]]]:
    parts = [_AFTER_APOSTROPHE.fullmatch(word) if "'" in word else None for word in words]
    heads = [part[1] if part else word for word, part in zip(words, parts, strict=True)]
    entries = _entries(heads)
    spoken = [row for row, entry in enumerate(entries) if not entry and "yo" in heads[row]]
    for row, entry in zip(spoken, _entries([_written(heads[row]) for row in spoken]), strict=True):
        entries[row] = entry

    analyses = []
    for word, part, head, entry in zip(words, parts, heads, entries, strict=True):
        stem, fired = _polar_root(entry) if entry else (head, ())
        if part:
            fired = ("apostrophe", *fired)
            if _WITHOUT.match(fold(part[2])):
                stem, fired = stem + part[2][:3], (*fired, "-siz")
        analyses.append((_as_typed(stem, word), fired))
    return analyses


def _written(word: str) -> str:
    """gelmiyom as gelmiyorum."""
    return _SPOKEN_PRESENT.sub(lambda match: "r" + _SPOKEN_PERSONS.get(match[0], match[0]), word, count=1)


def _polar_root(entry: Entry) -> tuple[str, tuple[str, ...]]:
    form, root = entry
    if form == root:
        return root, ()
    stem, fired = root, ["root"]
    ending = fold(form[len(root) :])
    if without := _WITHOUT.search(ending):
        stem = form[: len(root) + without.end()]
        fired.append("-siz")
    if _NOT.search(ending):
        back, front = (max(map(stem.rfind, vowels)) for vowels in ("aıouâû", "eiöüî"))
        stem += "maz" if back > front else "mez"
        fired.append("-me")
    return stem, tuple(fired)
