import json

import pytest
from scipy import stats

import tonesift
from tonesift.analysis.presets import parlar
from tonesift.lang.lists import shipped_path
from tonesift.lang.registry import language

THIRTEEN = list(range(1, 14))
QUICK = {"preset": "parlar2019", "classifier": "naive-bayes"}


@pytest.fixture(scope="module")
def whole(polar):
    return tonesift.study(*polar("en"), preset="parlar2019", show_leak=True)


def entry(result, **choices):
    wanted = {"punctuation": THIRTEEN, "stop_words": "keep", "stem": False, "select": "none", **choices}
    (found,) = (each for each in result.recipes if wanted.items() <= each.recipe.items())
    return found


def test_it_is_a_full_study(whole):
    assert len(whole.recipes) == 8 * 3 + 3 + 2 * 6 * 3
    assert (whole.data["metric"], whole.data["method"]["folds"]) == ("weighted_f1", 5)
    titles = [effect.title for effect in whole.effects]
    assert titles[:3] == ["Dropping punctuation", "Removing stop words", "Stemming"]
    assert whole.best.weighted_f1 <= max(each.weighted_f1 for each in whole.recipes)
    assert whole.model.recipe.to_json() == whole.best.recipe
    preset = json.loads(json.dumps(whole.data["preset"], allow_nan=False))
    assert all(len(row) == len(table["columns"]) for table in preset["tables"] for row in table["rows"])
    assert [series["x"] for series in preset["curves"][0]["series"]] == [list(range(500, 3001, 500))] * 5


def test_the_combinations_are_numbered_as_in_table_6(whole, tables):
    steps = ["nyn", "yyn", "nyy", "yyy", "nnn", "ynn", "nny", "yny"]
    rows = tables(whole)["combinations"]["rows"]
    for number, (row, counted, (pn, sr, st)) in enumerate(
        zip(rows, tables(whole)["features"]["rows"], steps, strict=True), 1
    ):
        assert row[0] == str(number) and [answer[0] for answer in row[1:4]] == [pn, sr, st]
        choices = {
            "punctuation": THIRTEEN if pn == "y" else "drop",
            "stop_words": "paper" if sr == "y" else "keep",
            "stem": st == "y",
        }
        cells = [entry(whole, **choices, classifier=each) for each in ("naive-bayes", "smo", "c45")]
        assert row[4:] == [cell.weighted_f1 for cell in cells]
        assert counted[4] == cells[0].features


def test_subsets_and_selection_go_on_from_combination_6(whole, tables):
    rows = tables(whole)["punctuation"]["rows"]
    assert [row[0] for row in rows] == ["5", "6¹", "6²", "6³", "6"]
    assert rows[2][2] == entry(whole, punctuation=[1, 2, 3, 4, 6, 7, 10, 11]).weighted_f1
    rows = tables(whole)["selection"]["rows"]
    for row, floor in ((rows[1], 1), (rows[7], None)):
        cell = entry(whole, select="qer", keep=500, min_df=floor, classifier="smo")
        assert row[4:6] == [cell.weighted_f1, cell.leaky_weighted_f1]


def test_one_corpus_has_an_anova_over_its_folds(whole, tables):
    folds = [each.fold_scores for each in whole.recipes[:24:3]]
    f, p = stats.f_oneway(*folds)
    assert tables(whole)["anova"]["rows"][0] == pytest.approx(["naive Bayes", "one-way", f, 7, 32, p])
    assert len(tables(whole)["tukey"]["rows"]) == 28


def test_the_selected_stop_words_and_patterns_are_named(tables):
    texts = [f"the {'not :(' if row % 2 else 'very'} thing{row} ." for row in range(40)]
    result = tonesift.study(texts, [row % 2 for row in range(40)], lang="en", keep=3, min_df=1, **QUICK)
    assert tables(result)["selected-counts"]["rows"] == [["This corpus", "QER", 3, 2, 3, 1, 2]]
    assert tables(result)["selected-words"]["rows"] == [["This corpus", "QER", ":(", "not very"]]


def test_several_corpora_have_a_column_each_and_an_anova_across_them(polar, tables):
    result = tonesift.study({"a": polar("en"), "b": polar("ar")}, select="none", **QUICK)
    alone = tonesift.study(*polar("ar"), select="none", **QUICK)
    table = tables(result)["combinations-naive-bayes"]
    assert table["columns"][4:] == ["a", "b"]
    assert [row[5] for row in table["rows"]] == [row[4] for row in tables(alone)["combinations"]["rows"]]
    one_way, blocked = tables(result)["anova"]["rows"]
    assert one_way[2] == pytest.approx(stats.f_oneway(*(row[4:] for row in table["rows"])).statistic)
    assert (one_way[3:5], blocked[3:5]) == ([7, 8], [7, 7])
    assert result.studies["b"].best == alone.best == result.data["corpora"][1]["best"]


def test_turkish_has_bare_roots():
    assert parlar.design(language("tr"), {}, {}).plan.factors["stem"] == [False, "roots"]


def test_a_language_with_no_stemmer_leaves_its_cells_empty(polar, tables):
    unknown = tonesift.read(shipped_path("en", "sample.csv"), lang="und")
    result = tonesift.study({"a": unknown, "b": polar("en")}, keep=50, **QUICK)
    rows = tables(result)["combinations-naive-bayes"]["rows"]
    assert [row[0] for row in rows if row[4] is None] == ["3", "4", "7", "8"]
    assert tables(result)["anova"]["rows"][0][3] == 3


def test_folds_metric_and_a_test_set_adjust_it(polar, tables):
    texts, labels = polar("en")
    test = texts[150:], labels[150:]
    result = tonesift.study(
        texts[:150], labels[:150], folds=3, metric="accuracy", test=test, stem=False, **QUICK
    )
    six = entry(result)
    assert len(six.fold_scores) == 3
    assert tables(result)["combinations"]["rows"][-1] == ["6", "yes", "no", "no", six.accuracy]
    assert tables(result)["test"]["rows"][-1][-1] == six.test["accuracy"]


def test_other_values_are_named():
    vary = {"stem": "snowball,false", "select": "chi2,none", "keep": "20,10"}
    design = parlar.design(language("en"), {"punctuation": "drop", "stop_words": "keep", "ngrams": 2}, vary)
    assert [heading[0] for heading in design.combinations] == ["5", "7 (stem=snowball)"]
    assert list(design.selections)[1:] == [("Chi-squared", 10), ("Chi-squared", 20)]
    assert {recipe.ngrams for recipe in design.plan.recipes} == {2} and not design.subsets


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"vary": {"ngrams": "1,2"}}, "no table that varies ngrams"),
        ({"select": "none", "keep": 5}, "select=none"),
        ({"classifier": "blend"}, "--set select=none"),
        ({"lexicon": "mined"}, "cannot use a lexicon"),
        ({"select": "none", "show_leak": True}, "needs a recipe that selects"),
        ({"preset": "parlar"}, "Did you mean 'parlar2019'"),
    ],
)
def test_a_choice_that_means_nothing_is_an_error(polar, choices, message):
    with pytest.raises(tonesift.RecipeError, match=message):
        tonesift.study(*polar("en"), **{"preset": "parlar2019", **choices})


def test_combination_6_is_close_to_wekas_own_scores(public_data, tables):
    corpus = tonesift.read(public_data / "corpora/en-blitzer-kitchen.csv")
    result = tonesift.study(corpus, preset="parlar2019", select="none", stem=False, stop_words="keep")
    six = tables(result)["combinations"]["rows"][-1]
    assert six[0] == "6" and six[4:] == pytest.approx([0.810, 0.826, 0.718], abs=0.02)
