import pickle

import pytest

from tonesift.lang.tr.roots import PolarRoots, Roots
from tonesift.lang.tr.spelling import fold

both = pytest.mark.parametrize("stemmer", [Roots(), PolarRoots()])


def test_folding():
    assert fold("çğıöşü kâğıt millî sükût") == "cgiosu kagit milli sukut"


@both
def test_roots_keep_the_spelling_they_were_given(stemmer):
    words, roots = (
        ["kitapları", "güzeldi", "çalışıyor", "çocuğu", "kötü"],
        ["kitap", "güzel", "çalış", "çocuk", "kötü"],
    )
    assert stemmer.stem(words) == roots
    assert stemmer.stem([fold(word) for word in words]) == [fold(root) for root in roots]
    assert stemmer.stem(["öldü", "oldu", "calışıyor"]) == ["öl", "ol", "çalış"]


@both
def test_unknown_words_and_other_tokens_are_unchanged(stemmer):
    tokens = ["xyzlerden", "!", ":'(", "😍", "2019", "isn't", "wonderful", "جميل", "a"]
    assert pickle.loads(pickle.dumps(stemmer)).stem(tokens) == tokens
    assert stemmer.stem([]) == []
    assert stemmer.rules_fired("xyzlerden") == []


def test_bare_roots_lose_polarity():
    assert Roots().stem(["beğenmedim", "begenmedim", "başarısız"]) == ["beğen", "begen", "başarı"]


@pytest.mark.parametrize(
    ("stem", "words"),
    [
        ("beğenmez", "beğenmedim beğenmiyorum beğenmem beğenmemiş beğenmeyen beğenilmedi beğenmezsiniz"),
        ("beğen", "beğendim beğeniyorum beğenmiş beğenmek"),
        ("almaz", "almayın almam almadan almayacağım almasa alamadım almamalı almasın"),
        ("al", "almayı almamız almasını almalı almaktadır almaya"),
        ("çalışmaz", "çalışmıyor çalışmadı çalışmıyo çalışmıyodu"),
        ("başarısız", "başarısız başarısızdı"),
        ("başarı", "başarılı"),
        ("sinema", "sinemadan"),
        ("değil", "değil değildi değilim"),
    ],
)
def test_polar_roots_keep_polarity(stem, words):
    assert set(PolarRoots().stem(words.split())) == {stem}
    assert set(PolarRoots().stem(fold(words).split())) == {fold(stem)}


def test_apostrophe_suffixes():
    words = ["ankara'dan", "iphone'u", "2019'da", "wifi'siz", "türkiye'nin"]
    assert PolarRoots().stem(words) == ["ankara", "iphone", "2019", "wifisiz", "türkiye"]


def test_rules_are_named():
    assert PolarRoots().rules_fired("begenmedim") == ["root", "-me"]
    assert PolarRoots().rules_fired("wifi'siz") == ["apostrophe", "-siz"]
