"""Arabic: Egyptian and Standard."""

from tonesift.lang.ar.egyptian import Egyptian
from tonesift.lang.ar.inflections import INFLECTIONS
from tonesift.lang.ar.light import Light
from tonesift.lang.ar.spelling import FOLD
from tonesift.lang.language import Language, Rules, Spelling
from tonesift.lang.stemmer import snowball_stemmer

# Letters from Persian and Urdu keyboards, and marks from the Quran, which Shoukry's table does not have.
_VARIANTS = dict(zip("یېێکگڪھہۀەٱٲٳ", "يييكككههههااا", strict=True))
_MARKS = dict.fromkeys(
    map(chr, (*range(0x610, 0x61B), *range(0x653, 0x660), 0x670, *range(0x6D6, 0x6EE))), ""
)
SPELLING = Spelling(fold=tuple({**_VARIANTS, **_MARKS, **FOLD}.items()), repeat_to=1)

LANGUAGE = Language(
    "Arabic",
    Rules.shipped("ar", spelling=SPELLING, inflections=INFLECTIONS, reach=(2, 0)),
    {"egyptian": Egyptian, "light": Light, "snowball": snowball_stemmer("arabic")},
)
