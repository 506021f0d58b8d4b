"""Turkish roots."""

from collections.abc import Sequence

from tonesift.lang.stemmer import Stemmer


class Roots(Stemmer):
    def stem(self, words: Sequence[str]) -> list[str]:
        import simplemma

        return [simplemma.lemmatize(word, "tr").lower() if word.isalpha() else word for word in words]


class PolarRoots(Roots):
    pass
