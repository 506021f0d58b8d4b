import pytest

from tonesift.errors import DataError
from tonesift.lang.registry import language
from tonesift.text.lexicon import Lexicon
from tonesift.text.steps import speller
from tonesift.text.strings import Strings


def hits(lang, entries, text):
    spelt = speller(language(lang).rules)
    found = Lexicon(spelt, [f"{entry}\t{score}" for entry, score in entries.items()]).find(
        spelt.cut(Strings.of([text]))
    )
    return [
        (round(float(score), 2), bool(negated))
        for score, negated in zip(found.scores, found.negated, strict=True)
    ]


def test_the_longest_entry_wins_and_zero_blocks():
    entries = {"waste": -2, "waste of money": -4, "pretty": 2, "pretty much": 0}
    assert hits("en", entries, "pretty much a waste of money, waste of air") == [(-4, False), (-2, False)]


def test_english_endings():
    assert hits("en", {"love": 3, "annoy": -2, "happy": 2}, "loving annoyed happily glove") == [
        (3, False),
        (-2, False),
        (2, False),
    ]


def test_a_negator_inside_a_phrase_negates_nothing_else():
    entries = {"can't wait": 3, "enjoy": 2}
    assert hits("en", entries, "cant wait to enjoy") == [(3, False), (2, False)]
    assert hits("en", entries, "can't enjoy") == [(2, True)]


def test_an_intensifier_scales_the_next_word():
    (plain, _), (strong, _), (mild, _) = hits("en", {"good": 2}, "good. very good. slightly good")
    assert mild < plain == 2 < strong


@pytest.mark.parametrize(
    ("word", "negated"),
    [
        ("beğendim", False),
        ("begenmedim", True),
        ("beğenmiyorum", True),
        ("beğenmek", False),
        ("faydasız", True),
        ("faydalı", False),
    ],
)
def test_turkish_endings_that_negate(word, negated):
    assert hits("tr", {"beğen-": 2, "fayda*": 2}, word) == [(2, negated)]


@pytest.mark.parametrize(
    ("word", "negated"),
    [("عجبني", False), ("معجبنيش", True), ("مابيعجبش", True), ("والجميلة", False), ("مش جميل", True)],
)
def test_arabic_clitics_and_negation(word, negated):
    assert hits("ar", {"عجب-": 2, "جميل": 2}, word) == [(2, negated)]


@pytest.mark.parametrize("line", ["good", "good\tvery", "good\tnan", "good\t100"])
def test_a_line_without_a_score_is_refused(line):
    with pytest.raises(DataError, match="a tab and a score"):
        Lexicon(speller(language("en").rules), [line])
