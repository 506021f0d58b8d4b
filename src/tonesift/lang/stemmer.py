"""What every stemmer offers, and the Snowball ones."""

from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar, Self, TypeAlias

import Stemmer as snowball

WordLists: TypeAlias = Mapping[str, Sequence[str]]


class Stemmer:
    """Maps distinct lower-case words to stems. Immutable, picklable and safe to share between threads.

    `lists` is everything that the stems depend on, shipped or learnt. A model saves it and passes it back,
    so that better word lists never change a saved model.
    """

    learns: ClassVar[bool] = False

    def __init__(self, lists: WordLists | None = None) -> None:
        self.lists: WordLists = self.shipped_lists() if lists is None else lists

    def shipped_lists(self) -> WordLists:
        return {}

    def fitted(self, counts: Mapping[str, int]) -> Self:
        """A stemmer that has learnt from how often each word occurs in the training rows and the pool."""
        return self

    def stem(self, words: Sequence[str]) -> list[str]:
        """One non-empty stem for each word."""
        raise NotImplementedError

    def rules_fired(self, word: str) -> list[str]:
        """The names of the rules that made this word's stem, in order."""
        return []


class Snowball(Stemmer):
    def __init__(self, algorithm: str) -> None:
        super().__init__()
        self.algorithm = algorithm

    def stem(self, words: Sequence[str]) -> list[str]:
        # A PyStemmer object is not thread-safe, and its cache is no use on distinct words.
        stems = snowball.Stemmer(self.algorithm, 0).stemWords(words)
        return [stem or word for stem, word in zip(stems, words, strict=True)]


def snowball_stemmer(algorithm: str) -> Callable[[WordLists | None], Stemmer]:
    return lambda _lists: Snowball(algorithm)


class FunctionStemmer(Stemmer):
    def __init__(self, function: Callable[[str], str]) -> None:
        super().__init__()
        self.function = function

    def stem(self, words: Sequence[str]) -> list[str]:
        return [self.function(word) or word for word in words]
