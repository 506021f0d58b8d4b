import pytest

import tonesift
from tonesift.model.detect import detect

CASES = {
    "en": [
        ("Works perfectly, love it", "positive"),
        ("not good at all", "negative"),
        ("It came on Monday", "neutral"),
        ("Looks nice but it broke", "negative"),
    ],
    "tr": [
        ("Harika bir ürün", "positive"),
        ("hic begenmedim", "negative"),
        ("güzel değil", "negative"),
        ("Salı günü saat üçte", "neutral"),
    ],
    "ar": [
        ("الأكل تحفة", "positive"),
        ("الفيلم معجبنيش", "negative"),
        ("مش حلو", "negative"),
        ("الاجتماع يوم الخميس", "neutral"),
    ],
}
GERMAN = ["Das ist nicht sehr gut und ich bin auch nicht zufrieden mit dem Gerät"] * 5


@pytest.mark.parametrize("code", CASES)
def test_each_lexicon(code):
    texts, labels = zip(*CASES[code], strict=True)
    assert tonesift.builtin(code).predict(texts) == list(labels)


def test_mixed_languages_go_row_by_row():
    cases = [case for each in CASES.values() for case in each] + [("berbat", "negative"), ("😍", "positive")]
    texts, labels = zip(*cases, strict=True)
    assert tonesift.builtin().predict(texts) == list(labels)
    assert [tonesift.builtin().explain(text).label for text in texts] == list(labels)


def test_a_language_with_no_lexicon_is_told_to_train():
    for attempt in (lambda: tonesift.builtin("hu"), lambda: tonesift.builtin().check(GERMAN)):
        with pytest.raises(tonesift.ModelError, match="train a model"):
            attempt()


def test_languages_are_worked_out(samples):
    assert {code: detect(corpus.texts) for code, corpus in samples.items()} == {
        code: code for code in samples
    }
    assert detect(GERMAN) == "de"
    assert detect(["bu urun cok guzel", "kargo gec geldi"]) == "tr"
    assert detect(["terrible", "awesome"]) == "en"
    assert detect(["این محصول خیلی خوب است و من از خرید آن راضی هستم"] * 5) == "fa"
    assert detect(["とても良い商品です"]) == detect([]) == "und"


@pytest.mark.parametrize(
    "text",
    [
        "I don't think this is a very good product",
        "güzel olduğunu düşünmüyorum",
        "لم تكن الخدمة جيدة",
        "ما كان حلو",
        "مفيش اي حاجة حلوة",
    ],
)
def test_negated_praise_is_negative_across_filler_words(text):
    assert tonesift.builtin().predict([text]) == ["negative"]


@pytest.mark.parametrize(
    "text", ["hiçbir sorunla karşılaşmadım", "لا يوجد أي عيب", "لم أواجه أي مشكلة", "ما في مشاكل"]
)
def test_negated_blame_is_not_negative(text):
    assert tonesift.builtin().predict([text]) != ["negative"]


@pytest.mark.parametrize("missing", [None, float("nan")])
def test_a_missing_text_is_explained_as_an_empty_one(missing):
    assert tonesift.builtin().explain(missing) == tonesift.builtin().explain("")
