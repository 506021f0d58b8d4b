"""The clitics and endings with which an Arabic lexicon entry is still matched."""

from tonesift.lang.language import Inflection


def _joined(firsts: str, seconds: str) -> str:
    pairs = (first + second for first in firsts.split() for second in seconds.split())
    return " ".join(pair.replace("-", "") or "-" for pair in pairs)


_NOUN_PREFIXES = _joined("- و ف", "- ال بال لل كال ب ل يا")
_OWNERS = "ه ي ك ها هم كم نا"
_PERSONS = "- ا ي ت ن ب بي بت بن با ه هي هت هن ها ح حي حت سي ست"
_SUBJECTS_AND_OBJECTS = _joined("- ت و وا نا تي تو ي", "- ني ه ك كي ها هم كم نا لي لك")

INFLECTIONS = (
    Inflection("", _NOUN_PREFIXES, f"- ة ا ين ون ات ان ية يين {_OWNERS}", shortest=3),
    Inflection("", _NOUN_PREFIXES, "ات " + _joined("ت ات", _OWNERS), drop="ة", shortest=4),
    Inflection("*", _NOUN_PREFIXES, "*"),
    Inflection("-", _joined("- و ف", _PERSONS), f"ون {_SUBJECTS_AND_OBJECTS}"),
    Inflection("-", _joined("- م ما وم وما", _PERSONS), _joined(_SUBJECTS_AND_OBJECTS, "ش"), negates=True),
)
