from tonesift.lang.ar.light import Light


def test_affixes_come_off_with_no_dictionary():
    assert Light().stem(["والمدرسات", "بالقلم", "جميلة", "عشان"]) == ["مدرس", "قلم", "جميل", "عش"]
    assert Light().rules_fired("والمدرسات") == ["و-", "ال-", "-ات"]


def test_short_words_and_other_tokens_are_unchanged():
    tokens = ["وحش", "في", "!", "😍", "good", "ـ"]
    assert Light().stem(tokens) == tokens
