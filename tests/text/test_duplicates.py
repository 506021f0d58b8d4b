import pytest

from tonesift.model.examples import Examples

TWEET = "the new tram line is late again and nobody at the station can tell us why"


def groups(*texts, lang="en"):
    return Examples.of(texts, [row % 2 for row in range(len(texts))], lang).groups.tolist()


@pytest.mark.parametrize(
    ("lang", "tweet"), [("en", "so good"), ("tr", "çok güzel olmuş"), ("ar", "الخدمة حلوة اوي")]
)
def test_a_retweet_goes_with_its_tweet(lang, tweet):
    *copies, other = groups(tweet, f"RT @a_1: {tweet}", f"rt @b RT @a_1: {tweet}", f"{tweet} 2", lang=lang)
    assert len(set(copies)) == 1
    assert other not in copies


def test_retweets_cut_at_different_places_go_with_their_tweet():
    *copies, other = groups(TWEET, f"RT @a: {TWEET[:58]}…", f"RT @longer: {TWEET[:50]}...", TWEET[:30])
    assert len(set(copies)) == 1
    assert other not in copies


def test_texts_that_only_open_alike_stay_apart():
    assert len(set(groups(TWEET, f"{TWEET[:50]} fine", "RT @a: something else…"))) == 3
