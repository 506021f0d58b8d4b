"""English."""

from tonesift.lang.language import Inflection, Language, Rules
from tonesift.lang.stemmer import snowball_stemmer

INFLECTIONS = (
    Inflection("", "-", "s es d ed ing ly 's", shortest=4),
    Inflection("", "-", "ing", drop="e", shortest=4),
    Inflection("", "-", "ies ied ily", drop="y", shortest=4),
    Inflection("*", "-", "*"),
)

LANGUAGE = Language(
    "English",
    Rules.shipped("en", inflections=INFLECTIONS),
    {"porter": snowball_stemmer("porter"), "snowball": snowball_stemmer("english")},
)
