import json
from itertools import pairwise

import numpy as np
import polars as pl
import pytest

import tonesift
from tonesift.analysis import study as engine
from tonesift.analysis.effects import verdict
from tonesift.analysis.plan import make_plan
from tonesift.lang.registry import language


def negated_reviews(rows=400, seed=0):
    """Only negation tells the classes apart, and it is too far from its word for a pair to see."""
    rng, texts, labels = np.random.default_rng(seed), [], []
    for _ in range(rows):
        negated, good = rng.integers(2, size=2)
        filler = " ".join(f"w{word}" for word in rng.integers(500, size=2))
        texts.append(f"{'not ' * negated}{filler} {'zork' if good else 'blick'} .")
        labels.append("up" if good != negated else "down")
    return texts, labels


@pytest.fixture(scope="module")
def result():
    return tonesift.study(*negated_reviews(), lang="en")


def test_a_planted_effect_is_found_and_no_other(result):
    verdicts = {effect.step: effect.verdict for effect in result.effects}
    assert set(verdicts) == {"normalize", "punctuation", "stem", "stop_words", "negation", "ngrams"}
    assert (verdicts["negation"], verdicts["normalize"], verdicts["stem"]) == (
        "helps",
        *["no real difference"] * 2,
    )
    assert len(result.recipes) == 2**6 * 2 + 1
    assert (
        result.data["baseline"]["macro_f1"]
        < 0.4
        < 0.95
        < result.best.low
        <= result.best.macro_f1
        <= result.best.high
    )


def test_the_default_stays_unless_clearly_beaten(result):
    assert result.best.is_default
    beaten = tonesift.study(
        *negated_reviews(), lang="en", vary={"negation": [False, True]}, ngrams=1, classifier="svm"
    )
    assert beaten.best.is_default
    # Here only punctuation matters, as noise: each row has more of it than of words.
    texts, labels = negated_reviews()
    marks = np.random.default_rng(0).choice(list("$%^*()[]{}|~+"), (400, 3))
    noisy = [" ".join(row.repeat(30)) + f" . {text}" for row, text in zip(marks, texts, strict=True)]
    found = tonesift.study(
        noisy, labels, lang="en", vary={"punctuation": ["keep", "drop"]}, classifier="naive-bayes"
    )
    assert found.best.changes == {"punctuation": "drop", "classifier": "naive-bayes"}


def test_training_the_winners_recipe_gives_the_winners_model(result, tmp_path):
    result.save(tmp_path)
    recipe = json.loads((tmp_path / "results.json").read_text(encoding="utf-8"))["best"]["recipe"]
    tonesift.train(*negated_reviews(), lang="en", **recipe).save(tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == (tmp_path / "model.tonesift").read_bytes()


def test_one_core_gives_what_two_do(samples, monkeypatch):
    found = []
    for threads, seed in (("1", 3), ("2", 3), ("2", 4)):
        monkeypatch.setenv("TONESIFT_THREADS", threads)
        found.append(tonesift.study(samples["ar"], vary={"stem": [False, True]}, seed=seed).data)
    assert found[0] == found[1]
    assert found[0]["recipes"] != found[2]["recipes"]


def test_saved_predictions_give_the_saved_score(result, tmp_path):
    result.save(tmp_path)
    rows = pl.read_csv(tmp_path / "recipe_predictions.csv")
    assert (rows["recipe_0"] == rows["label"]).mean() == pytest.approx(result.recipes[0].accuracy)
    assert sorted(pl.read_csv(tmp_path / "predictions.csv")["fold"].unique()) == [1, 2, 3, 4, 5]


def test_the_cumulative_table_adds_one_step_at_a_time(result):
    recipes = [result.recipes[stage["recipes"]["svm"]].recipe for stage in result.data["cumulative"]]
    changed = [[key for key in after if after[key] != before[key]] for before, after in pairwise(recipes)]
    assert changed == [["normalize"], ["punctuation"], ["stem"], ["stop_words"], ["negation"], ["ngrams"]]


def test_flipped_labels_are_the_suspects():
    texts, labels = negated_reviews()
    for row in (5, 50, 150):
        labels[row] = {"up": "down", "down": "up"}[labels[row]]
    data = tonesift.study(texts, labels, lang="en", vary={"stem": [False, True]}).data
    assert sorted(each["row"] for each in data["suspects"]) == [5, 50, 150]
    first = data["suspects"][0]
    strongest = max(first["words"], key=lambda word: word["value"])
    assert first["text"][strongest["start"] : strongest["end"]] in ("zork", "blick")


def test_a_test_file_is_scored_and_picks_nothing():
    (texts, labels), (new, answers) = negated_reviews(), negated_reviews(100, seed=1)
    flipped = [{"up": "down", "down": "up"}[label] for label in answers]
    options = {"lang": "en", "vary": {"negation": [False, True]}, "metric": "accuracy"}
    plain = tonesift.study(texts, labels, **options)
    tested = tonesift.study(texts, labels, test=(new + texts[:7], flipped + labels[:7]), **options)
    assert tested.best == plain.best
    assert (tested.data["test"]["overlap"], tested.data["test"]["without_overlap"]["accuracy"]) == (7, 0)
    assert all("test" in recipe for recipe in tested.recipes)
    with pytest.raises(tonesift.DataError, match="--map"):
        tonesift.study(texts, labels, test=(["a"], ["sideways"]), **options)


def test_a_large_study_samples_and_says_so(monkeypatch):
    monkeypatch.setattr(engine, "_MOST_ROWS", 100)
    monkeypatch.setattr(engine, "_FEWEST_ROWS", 100)
    found = tonesift.study(*negated_reviews(), lang="en", normalize=True, stem=False, stop_words="keep")
    assert found.data["method"]["sampled_rows"] == pytest.approx(100, abs=3)
    assert "on a sample" in found.data["notices"][0]
    assert np.sum(found.best.confusion) == 400


def test_a_class_smaller_than_the_folds_is_named():
    texts, labels = negated_reviews(50)
    with pytest.raises(tonesift.DataError, match=r"'rare' has 3 different texts.*--folds 3"):
        tonesift.study([*texts, "a", "b", "c"], [*labels, *["rare"] * 3])


@pytest.mark.parametrize(
    ("code", "pinned", "vary", "recipes", "compared"),
    [
        ("hu", {}, {}, 2**4 * 2 + 1, "normalize punctuation stem ngrams"),
        (
            "en",
            {"stem": True, "lexicon": "none"},
            {},
            2**5 * 2 + 1,
            "normalize punctuation stop_words negation ngrams",
        ),
        ("en", {"weighting": "binary"}, {"ngrams": "1,2,3"}, 6, "ngrams"),
        ("en", {"select": "chi2"}, {"keep": "50,100"}, 4, "keep"),
        ("en", {}, {"lexicon": "none,builtin"}, 2, "lexicon"),
        ("en", {"classifier": "smo", "keep": 9}, {"select": "none,qer"}, 2, "select"),
    ],
)
def test_plans(code, pinned, vary, recipes, compared):
    plan = make_plan(language(code), pinned, vary)
    assert (len(plan.recipes), plan.compared) == (recipes, compared.split())


@pytest.mark.parametrize(
    ("pinned", "vary"), [({"stem": True}, {"stem": "true,false"}), ({}, {"stem": "false,porterr"})]
)
def test_a_plan_that_means_nothing(pinned, vary):
    with pytest.raises(tonesift.RecipeError, match="stem"):
        make_plan(language("en"), pinned, vary)


def test_a_verdict_needs_balanced_accuracy_to_agree():
    assert verdict(0.03, 0.01, 0.03, 0.01) == "helps"
    assert verdict(-0.03, 0.01, -0.03, 0.01) == "hurts"
    assert verdict(0.03, 0.01, 0.0, 0.01) == "unclear"
    assert verdict(0.003, 0.005, 0.0, 0.01) == "no real difference"


def test_the_blend_is_the_default_wherever_it_is_named():
    plan = make_plan(language("en"), {}, {"classifier": "svm,blend", "ngrams": "1,2"})
    assert plan.recipes[plan.default] == tonesift.Recipe.of({})


def test_the_feature_count_is_the_models():
    found = tonesift.study(
        *negated_reviews(), lang="en", vary={"stem": [False]}, classifier="blend", min_df=3
    )
    assert found.recipes[0].features == found.model.features


def test_a_tie_between_classifiers_that_learnt_nothing_is_unclear():
    texts = [f"w{row} the thing" for row in range(200)]
    found = tonesift.study(
        texts,
        [row < 6 for row in range(200)],
        lang="en",
        vary={"stem": [False, True]},
        classifier="naive-bayes",
    )
    assert found.effects[0].verdict == "unclear"
