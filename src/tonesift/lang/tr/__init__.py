"""Turkish."""

from tonesift.lang.language import Language, Rules, Spelling
from tonesift.lang.stemmer import snowball_stemmer
from tonesift.lang.tr.inflections import INFLECTIONS
from tonesift.lang.tr.roots import PolarRoots, Roots
from tonesift.lang.tr.spelling import FOLD

SPELLING = Spelling(lower=(("I", "ı"),), fold=tuple(FOLD.items()), repeat_to=1)

LANGUAGE = Language(
    "Turkish",
    Rules.shipped("tr", spelling=SPELLING, inflections=INFLECTIONS, reach=(1, 2)),
    {"polar-roots": PolarRoots, "roots": Roots, "snowball": snowball_stemmer("turkish")},
)
