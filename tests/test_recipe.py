import pytest

from tonesift import Recipe, RecipeError
from tonesift.recipe import show


def test_each_classifier_has_its_own_defaults():
    assert (Recipe.of({}).char_ngrams, Recipe.of({}).weighting, Recipe.of({}).lexicon) == (
        True,
        None,
        "builtin",
    )
    svm = Recipe.of({"classifier": "svm"})
    assert (svm.char_ngrams, svm.weighting, svm.lexicon) == (False, "tfidf", "none")


@pytest.mark.parametrize(
    "choices",
    [
        {},
        {"stem": "porter", "punctuation": "6^2", "ngrams": "3"},
        {"classifier": "smo", "select": "qer", "keep": 500, "min_df": 1},
    ],
)
def test_a_recipe_replays_from_its_json_and_from_its_printed_form(choices):
    recipe = Recipe.of(choices)
    assert Recipe.of(recipe.to_json()) == recipe
    assert Recipe.of({key: show(value) for key, value in recipe.changes().items()}) == recipe


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"stemm": True}, "Did you mean 'stem'"),
        ({"classifier": "bayes"}, "Did you mean 'naive-bayes'"),
        ({"ngrams": 4}, "Unknown value 4 for ngrams"),
        ({"punctuation": "14"}, "for punctuation"),
        ({"weighting": "tfidf"}, "blend takes no weighting"),
        ({"classifier": "svm", "keep": 10}, "needs select"),
        ({"classifier": "svm", "lexicon": "builtin"}, "cannot use a lexicon"),
        ({"classifier": "c45", "encoder": True}, "member of the blend"),
        ({"min_df": 0}, "1 or more"),
    ],
)
def test_what_means_nothing_is_an_error(choices, message):
    with pytest.raises(RecipeError, match=message):
        Recipe.of(choices)
