"""A language is data: how it is spelt, its word lists, and how its words inflect."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from tonesift.lang.lists import shipped
from tonesift.lang.stemmer import Stemmer, WordLists

_WORD_LISTS = ("negators", "negators_after", "fillers", "contrast")


class Spelling(NamedTuple):
    lower: tuple[tuple[str, str], ...] = ()  # where `str.lower` is wrong
    fold: tuple[tuple[str, str], ...] = ()  # what normalising rewrites
    repeat_to: int = 2  # what normalising leaves of three or more equal letters


class Inflection(NamedTuple):
    """Forms that a lexicon entry also matches: any prefix + the entry less `drop` + any suffix.

    Affixes are separated by spaces. `-` is no affix, and a suffix that ends in `*` may go on.
    """

    mark: str  # for entries that end in this: "" a word, "*" an open stem, "-" a verb
    prefixes: str
    suffixes: str
    negates: bool = False
    drop: str = ""
    shortest: int = 1  # the shortest entry, in letters


@dataclass(frozen=True)
class Rules:
    """All that labelling needs of a language. A model saves its own copy."""

    code: str
    spelling: Spelling = field(default_factory=Spelling)
    negators: tuple[str, ...] = ()
    negators_after: tuple[str, ...] = ()
    reach: tuple[int, int] = (4, 2)  # how many words a negator governs, ahead and behind
    fillers: tuple[str, ...] = ()  # words that do not count towards that reach
    contrast: tuple[str, ...] = ()
    intensifiers: tuple[str, ...] = ()
    inflections: tuple[Inflection, ...] = (Inflection("*", "-", "*"), Inflection("-", "-", "*"))

    @classmethod
    def shipped(cls, code: str, **rules: Any) -> Self:
        lists: dict[str, Any] = {name: shipped(code, f"{name}.txt") for name in _WORD_LISTS}
        return cls(code, intensifiers=shipped(code, "intensifiers.tsv"), **lists, **rules)

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> Self:
        lower, fold, repeat_to = saved["spelling"]
        spelling = Spelling(tuple(map(tuple, lower)), tuple(map(tuple, fold)), min(max(int(repeat_to), 1), 2))
        lists = {name: tuple(saved[name]) for name in (*_WORD_LISTS, "intensifiers")}
        ahead, behind = map(int, saved["reach"])
        inflections = tuple(Inflection(*inflection) for inflection in saved["inflections"])
        return cls(saved["code"], spelling, reach=(ahead, behind), inflections=inflections, **lists)


@dataclass(frozen=True)
class Language:
    name: str
    rules: Rules
    stemmers: Mapping[str, Callable[[WordLists | None], Stemmer]]  # the first is the best

    def words(self, name: str) -> tuple[str, ...]:
        return shipped(self.rules.code, name)

    @property
    def lexicon(self) -> tuple[str, ...]:
        """Lines of `entry<TAB>score`. Emoji mean much the same in every language."""
        return shipped("", "emoji.tsv") + self.words("lexicon.tsv")
