"""What may stand before and after an Egyptian stem, and roughly how often it does.

A slot is written `affix:weight ...`, where `-` is no affix. The weights are model-written estimates.
"""

from itertools import product
from math import prod
from typing import NamedTuple

NOUN, VERB, PARTICLE, IRREGULAR = range(4)


class Frame(NamedTuple):
    """One way to inflect a kind of stem: a choice from each slot before it, and from each after it."""

    kind: int
    share: float  # of that kind's word forms
    before: tuple[str, ...]
    after: tuple[str, ...]
    restores: str = ""  # the stem's last letter, which the suffix has displaced
    negates: bool = False
    listed_only: bool = False


class Affix(NamedTuple):
    parts: tuple[str, ...]
    chance: float


_AND = "-:84 و:14 ف:2"
_PREPOSITION = "-:84 ب:7 ل:6 ك:.5 يا:2"
_ARTICLE = "ال:80 بال:9 لل:9 كال:.7 عال:.7 فال:.7 ياال:.1 هال:.3"
_OWNER = "ي:20 ه:18 ك:18 ها:14 هم:11 نا:10 كم:5 كو:1 كوا:1 كي:1 يا:.5 و:1.5 هما:.2"
_NUMBER = "-:62 ه:20 ات:7 ين:7 ون:1.5 ان:.4 تين:.6 يه:1 يات:.3 يين:.3"
_BEFORE_OWNER = "-:66 ت:22 ات:10 ين:1.5 ي:.5"

_PRESENT = "ي:22 ت:19 ا:13 ن:7 بي:10 بت:8 ب:6 با:.7 بن:2.5"
_FUTURE = "هي:3 هت:3 ه:1.5 ها:.5 هن:1.2 حي:.5 حت:.5 ح:.2 حا:.1 حن:.2 سي:.6 ست:.3 سا:.15 سن:.15"
_PURPOSE = "لي:.6 لت:.3 لن:.1"
_PERSON = f"{_PRESENT} {_FUTURE}"
_PRESENT_SUBJECT = "-:74 و:9 وا:9 ي:6 ون:2 ين:.3"
_PAST_SUBJECT = "-:42 ت:24 و:7 وا:8 نا:7 ي:3 تي:3 تو:1.5 توا:1 تم:1 يت:1 ينا:.4 يتي:.2 يتو:.1"
_OBJECT = "-:58 ني:7 ه:7 ك:5 ها:6 هم:3.5 نا:3 كم:1.3 كي:.3 كو:.3 كوا:.2"
_INDIRECT_OBJECT = (
    "لي:2.5 لك:2 له:1.2 لها:.7 لهم:.6 لنا:.8 لكم:.4 لكو:.1 لو:.2 هولي:.05 هالي:.05 هولك:.05 هالك:.05"
)
_OBJECTS = f"{_OBJECT} {_INDIRECT_OBJECT}"
_NOT = "م:65 ما:35 -:.4"
_SHEEN = "ش:99 شي:.2"
_NOT_END = (f"{_OBJECTS} هو:5", _SHEEN)
_FUSED = "ما:5 لا:4 مش:1"

FRAMES = (
    Frame(NOUN, 0.42, (_AND, _PREPOSITION), (f"{_NUMBER} ا:3",)),
    Frame(NOUN, 0.31, (_AND, _ARTICLE), (_NUMBER,)),
    Frame(NOUN, 0.25, (_AND, _PREPOSITION), (_BEFORE_OWNER, _OWNER)),
    # Only a stem as short as سنه keeps its feminine ending, so only such a one gets it back.
    Frame(NOUN, 0.1, (_AND, f"{_PREPOSITION} ال:40 بال:4 لل:4"), ("ات:3 تين:1",), restores="ه"),
    Frame(NOUN, 0.15, (_AND, _PREPOSITION), ("ت:9 ات:1", _OWNER), restores="ه"),
    Frame(VERB, 0.6, (_AND, f"{_PERSON} {_PURPOSE}"), (_PRESENT_SUBJECT, _OBJECTS)),
    Frame(VERB, 0.3, (_AND,), (_PAST_SUBJECT, _OBJECTS)),
    Frame(VERB, 0.04, (_AND, _PERSON), ("و:4 وا:4 ون:1 ا:2", _OBJECTS), restores="ي"),
    Frame(VERB, 0.06, (_AND,), ("و:2 وا:3 ت:4 ا:2", _OBJECTS), restores="ي"),
    # Few words but negations begin with م and end with ش, so these weigh far more than their true share.
    Frame(VERB, 1.2, (_AND, _NOT, _PRESENT), (_PRESENT_SUBJECT, *_NOT_END), negates=True),
    Frame(VERB, 0.6, (_AND, _NOT), (_PAST_SUBJECT, *_NOT_END), negates=True),
    Frame(VERB, 0.3, (_AND, _NOT, f"{_PRESENT} -:40"), ("و:4 ت:2 ا:4 نا:1", *_NOT_END), "ي", negates=True),
    Frame(PARTICLE, 0.3, (_AND, _NOT), (f"{_OWNER} -:40 هو:10", _SHEEN), negates=True, listed_only=True),
    # A negator typed with no space after it.
    Frame(VERB, 0.02, (_AND, _FUSED, _PRESENT), (_PRESENT_SUBJECT, _OBJECTS), negates=True, listed_only=True),
    Frame(VERB, 0.002, (_AND, _FUSED), (_PAST_SUBJECT, _OBJECTS), negates=True, listed_only=True),
    Frame(PARTICLE, 0.9, (_AND, "-:96 ب:2 ل:2"), (f"{_OWNER} -:40 ني:3 ا:3",), listed_only=True),
    Frame(IRREGULAR, 1.0, (_AND, "-:96 ب:1 ل:1.5 ك:.1 يا:1"), (), listed_only=True),
)


def spelt_out(slots: tuple[str, ...]) -> dict[str, Affix]:
    """Every string that the slots can spell, with its likeliest parts."""
    affixes: dict[str, Affix] = {}
    for choices in product(*map(_choices, slots)):
        parts = tuple(part for part, _ in choices if part)
        chance = prod(chance for _, chance in choices)
        if chance > affixes.get("".join(parts), Affix((), 0)).chance:
            affixes["".join(parts)] = Affix(parts, chance)
    return affixes


def _choices(slot: str) -> list[tuple[str, float]]:
    pairs = [choice.split(":") for choice in slot.split()]
    total = sum(float(weight) for _, weight in pairs)
    return [(affix.strip("-"), float(weight) / total) for affix, weight in pairs]
