import pytest

import tonesift
from tonesift.lang.registry import BUILT_IN, language
from tonesift.recipe import PATTERNS


def joined(text, lang="en", **keys):
    return " ".join(tonesift.tokenize([text], lang=lang, **keys)[0])


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", "not very good, nice box", "not ¬very ¬good , nice box"),
        ("en", "dont like it but fine", "dont ¬like it but fine"),
        ("en", "never one two three four five", "never ¬one ¬two ¬three ¬four five"),
        ("tr", "kargo hızlı, ürün iyi değil yani", "kargo hizli , ¬urun ¬iyi degil yani"),
        ("tr", "güzel. değil", "guzel . degil"),
        ("ar", "ما كان الاكل لذيذ", "ما كان ¬الاكل ¬لذيذ"),
        ("ar", "ما شاء الله", "ما شاء الله"),
        ("ar", "مش حلو خالص بجد", "مش ¬حلو ¬خالص بجد"),
    ],
)
def test_negation_scope(lang, text, expected):
    assert joined(text, lang) == expected


def test_a_scope_ends_with_its_text():
    assert tonesift.tokenize(["not", "good"], lang="en") == [["not"], ["good"]]
    assert tonesift.tokenize(["ما", "كان حلو"], lang="ar") == [["ما"], ["كان", "حلو"]]


def test_negation_is_marked_before_anything_is_removed():
    assert joined("not good. nice", punctuation="drop", stop_words="paper") == "¬good nice"


@pytest.mark.parametrize("number", range(1, 14))
def test_each_pattern_can_be_kept_alone(number):
    assert joined("a " + " ".join(PATTERNS), punctuation=[number]) == f"a {PATTERNS[number - 1]}"


def test_the_papers_subsets():
    marks = " ".join(PATTERNS)
    assert joined(marks, punctuation="6¹") == ":) :( =) =( !! ??"
    assert joined(marks, punctuation="6^2") == ":) :( =) =( !! ?? ! ?"
    assert joined(marks, punctuation="6^3") == ":) :( =) =( .. !! ?? ! ?"


def test_dropping_punctuation_keeps_emoji():
    assert joined("ok (really)! 😍", punctuation="drop") == "ok really 😍"


def test_arabic_only_cleans_as_the_paper_did():
    assert joined("@a حلو nice http://x.co #tag #جميل 😍", "ar", clean="arabic-only") == "حلو جميل"


@pytest.mark.parametrize("code", BUILT_IN)
@pytest.mark.parametrize("stem", [False, True])
def test_the_ordinary_stop_list_spares_negators_and_sentiment(code, stem):
    spoken = language(code)
    scored = (line.split("\t") for line in spoken.words("lexicon.tsv"))
    words = [entry for entry, score in scored if float(score) and entry.isalpha()]
    words += [*spoken.rules.negators, *spoken.rules.negators_after]
    found = tonesift.tokenize(words, lang=code, stop_words="remove", stem=stem)
    assert [word for word, tokens in zip(words, found, strict=True) if not tokens] == []


def test_a_users_stop_list_is_spelt_and_stemmed_like_the_text(tmp_path):
    (path := tmp_path / "stop.txt").write_bytes("ÜRÜN\r\n# a comment\r\nKargo\r\n".encode("utf-16"))
    assert joined("urun ve kargo", "tr", stop_words=path) == "ve"
    assert joined("products arrived", stop_words=["Product"], stem=True) == "arriv"


def test_stemmers_by_name_and_function():
    assert joined("generously dying", stem=True) == "gener dy"
    assert joined("generously dying", stem="snowball") == "generous die"
    assert joined("generously dying", stem=lambda word: word[:2]) == "ge dy"
    assert joined("Häuser", "de", stem=True) == "haus"
