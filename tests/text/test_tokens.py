import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tonesift
from tonesift.text.cutter import LONGEST_WORD
from tonesift.text.tokens import LONGEST_TEXT


def tokens(text, lang="en", **keys):
    return tonesift.tokenize([text], lang=lang, **keys)[0]


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", "GREAT phone!!! Really.", "great phone !! really ."),
        ("en", "It’s <b>fine</b>&nbsp;&amp; cheap<br/>too", "it's fine & cheap too"),
        ("en", "<great movie> &#9829; &#x1F600;", "< great movie > ♥ 😀"),
        ("en", "see www.example.org/a?b=1 @some_one #TopBuy", "see <link> <user> topbuy"),
        ("en", "3.5/5, 1,200 at 10:30", "3.5/5 , 1,200 at 10:30"),
        ("en", "well-made… :-))) :(( ??? ;)", "well made .. :) :( ?? ;)"),
        ("en", "cooooool ｆｕｌｌ ﬁne", "cool full fine"),
        ("en", "ok👎🏿bye ☹️ 👩‍🚀 🇬🇧🇺🇸", "ok 👎 bye ☹ 👩‍🚀 🇬🇧 🇺🇸"),
        ("tr", "IŞIK İYİ çoooook", "isik iyi cok"),
        ("tr", "İzmir’den c\u0327abuk", "izmir'den cabuk"),
        ("ar", "رَائِعَة جـــداً إلى آخره", "راءعه جدا الي اخره"),
        ("ar", "حلوووو ١٠ مرات، ليه؟ okيعني", "حلو 10 مرات , ليه ? ok يعني"),
        ("ar", "#خدمة_سيئة \ufefb", "خدمه سيءه لا"),
        ("de", "Größe ÄRGERLICH", "größe ärgerlich"),
        ("hi", "अच्छा है।", "अच्छा है ."),
        ("zh", "很好。", "很 好 ."),
    ],
)
def test_the_default_cut(lang, text, expected):
    assert tokens(text, lang, negation=False) == expected.split(" ")


def test_without_normalising_the_spelling_stays_but_case_goes():
    assert tokens("IŞIK İyi çoook", "tr", normalize=False) == ["ışık", "iyi", "çoook"]
    assert tokens("رَائِعَة", "ar", normalize=False) == ["رَائِعَة"]


def test_without_cleaning_markup_and_names_stay():
    assert tokens("<br> @me", clean="none") == ["<", "br", ">", "@", "me"]


def test_the_published_cases(public_data):
    cases = json.loads((public_data / "text-cases.json").read_text(encoding="utf-8"))

    def cut(case, key):
        return tokens(case[key], case["lang"], **case.get("set", {}))

    assert [case for case in cases["same"] if cut(case, "a") != cut(case, "b")] == []
    assert [case for case in cases["different"] if cut(case, "a") == cut(case, "b")] == []
    assert [case for case in cases["count"] if len(cut(case, "text")) != case["tokens"]] == []


def test_a_very_long_word_is_cut_into_pieces_and_loses_nothing():
    found = tokens("ab" * 500_000)
    assert "".join(found) == "ab" * 500_000
    assert max(map(len, found)) == LONGEST_WORD


@pytest.mark.parametrize(
    ("character", "count"), [(")", 1), ("a", 1), ("<", 1), ("&", 1), ("@", 1), ("😀", 10**6)]
)
def test_a_megabyte_of_one_character(character, count):
    assert len(tokens(character * 10**6)) == count


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(tonesift.DataError, match="limit for one text"):
        tokens("a " * (LONGEST_TEXT // 2 + 1))


anything = st.text(st.characters() | st.sampled_from(" <>&#;:)'@.!\u200d\u0301\ud83dأİ"), max_size=40)


@given(st.lists(anything, max_size=5), st.sampled_from(["en", "tr", "ar", "und"]), st.booleans())
def test_any_text_gives_the_same_tokens_alone_as_in_a_batch(texts, lang, normalize):
    together = tonesift.tokenize(texts, lang=lang, normalize=normalize)
    assert together == [tokens(text, lang, normalize=normalize) for text in texts]
    assert all(token and " " not in token for row in together for token in row)
