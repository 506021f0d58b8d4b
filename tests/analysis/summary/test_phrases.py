import pytest

from tonesift.analysis.summary.phrases import risen_phrases

USUAL = [
    "Too noisy for the price.",
    "The box was dented",
    "It is not what I ordered",
    "Slow delivery again",
] * 30
OPENINGS = ("Sadly", "Honestly", "Ugh,", "Well", "Today")


def phrases(*new):
    texts = [f"{opening} {text}" for text in new for opening in OPENINGS * 2]
    usual = [f"{opening} {text}" for text in USUAL for opening in OPENINGS]
    return [each.text for each in risen_phrases(texts + usual[:8], usual, "en")]


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        (["the Battery Died after a week", "my Battery Died overnight", "Battery Died."], "Battery Died"),
        (["the lid came off in my hand on day one."], "lid came off in my hand on day one"),
        (["it won't turn on.", "this won't turn on!"], "won't turn on"),
        (["the Wi-Fi drops"], "Wi-Fi drops"),
        (["error 404"], "error 404"),
    ],
)
def test_a_complaint_is_one_whole_phrase_in_its_own_spelling(new, expected):
    assert phrases(*new) == [expected]


def test_a_phrase_ends_with_its_clause_or_line():
    assert sorted(phrases("lid leaks, cord melts\nhandle snapped")) == [
        "cord melts",
        "handle snapped",
        "lid leaks",
    ]


def test_spellings_are_counted_together_and_the_commonest_is_shown():
    texts = ["şarj tutmuyor"] * 4 + ["SARJ TUTMUYOR"] * 3 + ["sarj tutmuyor"] * 3
    (found,) = risen_phrases(texts, ["kargo geç geldi"] * 50, "tr")
    assert (found.text, len(found.rows), found.other_rows) == ("şarj tutmuyor", 10, 0)


def test_function_words_numbers_and_the_groups_own_name_are_no_news():
    assert risen_phrases(["they were, not very, 42, my kettle"] * 20, USUAL, "en", "Kettle") == []


def test_a_shorter_phrase_keeps_its_own_count_when_no_longer_one_covers_it():
    texts = [f"{letter}x battery {letter}y" for letter in "abcdefgh"]
    (found,) = risen_phrases(texts, [*USUAL, "battery"], "en")
    assert (found.text, len(found.rows), found.other_rows) == ("battery", 8, 1)


def test_nothing_rises_between_like_texts():
    assert risen_phrases(USUAL[:40], USUAL, "en") == risen_phrases(["!!!"] * 5, ["?"] * 5, "en") == []
