import numpy as np
import pytest
from sklearn.metrics import precision_recall_fscore_support

import tonesift
from tonesift.analysis.presets import shoukry
from tonesift.analysis.presets.shoukry_tables import against_other, sixty_forty
from tonesift.lang.registry import language
from tonesift.model.examples import Examples


@pytest.fixture(scope="module")
def whole(polar):
    texts, labels = polar("ar")
    return tonesift.study(texts[:160], labels[:160], preset="shoukry2012", pool=texts[160:], folds=3)


def stages(vary=None, **pinned):
    design = shoukry.design(language("ar"), pinned, vary or {})
    return [stage.table for stage, *_ in design.learnt], [stage.table + 5 for stage, _ in design.oriented]


def test_the_stages_accumulate(whole, tables):
    assert list(tables(whole)) == [f"table-{number}" for number in range(2, 11)]
    expected = [
        (False, False, "keep"),
        (True, False, "keep"),
        (True, True, "keep"),
        (True, "light", "keep"),
        (True, True, "mined"),
    ]
    for number, stage in enumerate(expected, 2):
        cells = [
            each
            for each in whole.recipes
            if tuple(map(each.recipe.get, ("normalize", "stem", "stop_words", "classifier")))
            == (*stage, "smo")
        ]
        assert [(each.recipe["ngrams"], each.recipe["weighting"]) for each in cells] == [
            (n, "pool-frequency") for n in (1, 2, 3)
        ]
        shown = [(row[1], row[4], row[5]) for row in tables(whole)[f"table-{number}"]["rows"]]
        assert shown == [(each.accuracy, each.weighted_f1, each.features) for each in cells]
    assert len(whole.recipes) == 19 and {each.recipe["clean"] for each in whole.recipes} == {"arabic-only"}
    last = whole.recipes[whole.data["cumulative"][-1]["recipes"]["smo"]].recipe
    assert (last["stem"], last["stop_words"], last["ngrams"]) == (True, "mined", 3)


def test_precision_and_recall_are_weighted_by_class_size(whole, tables):
    answers = whole.frame("recipe_predictions")
    expected = precision_recall_fscore_support(answers["label"], answers["recipe_0"], average="weighted")
    assert tables(whole)["table-2"]["rows"][0][2:5] == pytest.approx(expected[:3])


def test_each_class_is_scored_against_other():
    # Of 4 positives 2 are found; of 6 others 1 is called positive. -1 is no class.
    targets, predicted = np.array([1] * 4 + [0] * 6), np.array([1, 1, -1, 0, 1, 0, 0, 0, -1, -1])
    precision = 0.4 * 2 / 3 + 0.6 * 5 / 7
    expected = [0.7, precision, 0.7, 2 * precision * 0.7 / (precision + 0.7)]
    assert against_other(targets, predicted, 1) == pytest.approx(expected)


def test_orientation_learns_from_60_percent_and_tests_the_rest():
    splits = sixty_forty(Examples.of([f"word{row}" for row in range(100)], [0, 1] * 50, "en"))
    assert [(len(split.train), len(np.union1d(*split))) for split in splits] == [(60, 100)] * 5
    assert set(np.bincount(np.concatenate([split.test for split in splits]))) == {2}


def test_a_plain_word_list_matches_only_after_stemming(tables):
    texts = [
        f"{'والجميل' if row % 2 else 'والسخيف'} {'د' + chr(0x633 + row // 6) + chr(0x641 + row % 6)}"
        for row in range(36)
    ]
    labels = ["negative", "positive"] * 18
    result = tonesift.study(
        texts, labels, lang="ar", preset="shoukry2012", classifier="lexicon", lexicon=["جميل", "سخيف"]
    )
    found = tables(result)
    assert found["table-7"]["columns"] == ["Measure", "positive", "negative", "Average"]
    assert [table["rows"][0][-1] for table in found.values()] == pytest.approx([0.5, 0.5, 1, 1])


def test_the_figures_show_the_mined_list(whole, polar):
    texts, labels = polar("ar")
    mined = tonesift.stopwords(texts[:160], labels[:160], pool=texts[160:])
    _, bands, uses = (curve["series"][0]["y"] for curve in whole.data["preset"]["curves"])
    assert (bands[::-1], uses) == ([band.words for band in mined.bands], mined.uses)


def test_choices_narrow_it():
    assert stages(classifier="smo") == ([2, 3, 4, 5, 6], [])
    assert stages({"classifier": "lexicon"}) == ([], [7, 8, 9, 10])
    assert stages(stem="snowball") == ([4, 6], [9])
    assert stages(normalize=False) == ([2], [7])
    assert stages(weighting="tfidf", lexicon="mined", stop_words="keep") == ([2, 3, 4, 5], [7, 8, 9, 10])


def test_a_function_is_one_more_rival(polar, tables):
    def first_three(word):
        return word[:3]

    vary = {"stem": ["snowball", "light", first_three], "stop_words": ["keep"]}
    result = tonesift.study(*polar("ar"), preset="shoukry2012", vary=vary, ngrams=1, classifier="smo")
    assert list(tables(result)) == ["table-4", "table-5", "table-5-2"]
    assert "first_three" in tables(result)["table-5-2"]["title"]
    assert result.data["method"]["folds"] == 10


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"lang": "en"}, "is for Arabic"),
        ({"normalize": False, "stem": True}, "no such stage"),
        ({"vary": {"weighting": "count,binary"}}, "no table that varies weighting"),
        ({"classifier": "smo", "lexicon": "mined"}, "cannot use a lexicon"),
        ({"classifier": "lexicon", "select": "qer"}, "cannot use select"),
        ({"classifier": "lexicon", "vary": {"ngrams": "1,2"}}, "does not vary ngrams"),
    ],
)
def test_a_choice_that_means_nothing_is_an_error(polar, choices, message):
    with pytest.raises(tonesift.RecipeError, match=message):
        tonesift.study(*polar("ar"), preset="shoukry2012", **choices)
