"""The endings that turn a Turkish lexicon entry into its opposite."""

from tonesift.lang.language import Inflection

# Passive, causative and potential endings come between a verb and its negation.
_VOICES = ("", "l", "n", "ıl", "il", "ul", "ül", "ın", "in", "un", "ün", "t", "tır", "tir", "dır", "dir")
_ABLE = ("", "a", "e", "ya", "ye")


def _after_verb(endings: str) -> str:
    return " ".join(
        f"{voice}{able}{ending}*" for voice in _VOICES for able in _ABLE for ending in endings.split()
    )


INFLECTIONS = (
    Inflection("*", "-", "*"),
    Inflection("*", "-", "sız* siz* suz* süz*", negates=True),
    Inflection("-", "-", "*"),
    Inflection("-", "-", _after_verb("ma me mıy miy muy müy"), negates=True),
    # The infinitive, the verbal noun and "must" begin like the negation.
    Inflection("-", "-", _after_verb("mak mek malı meli ması mesi mamız memiz manız meniz")),
    Inflection("-", "-", "ma me maya meye mayı meyi"),
)
