import inspect
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest

import tonesift
from tonesift.recipe import KEYS

pa = pytest.importorskip("pyarrow")
pytest.importorskip("sklearn")

from sklearn.base import clone  # noqa: E402
from sklearn.compose import ColumnTransformer  # noqa: E402
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer  # noqa: E402
from sklearn.feature_selection import SelectKBest  # noqa: E402
from sklearn.linear_model import LogisticRegression, Ridge  # noqa: E402
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_predict  # noqa: E402
from sklearn.naive_bayes import MultinomialNB  # noqa: E402
from sklearn.pipeline import make_pipeline  # noqa: E402

from tonesift.integrations.sklearn import TonesiftClassifier, TonesiftVectorizer, qer  # noqa: E402

pytestmark = pytest.mark.filterwarnings("ignore::tonesift.TonesiftWarning")

COLUMNS = {
    "list": list,
    "numpy": lambda cells: np.array(cells, object),
    "pandas": lambda cells: pd.Series(cells, index=range(len(cells), 0, -1)),
    "polars": pl.Series,
    "arrow": pa.array,
    "chunked": lambda cells: pa.chunked_array([cells[:7], cells[7:]]),
}
TABLES = {
    "numpy table": lambda cells: np.array(cells, object)[:, None],
    "pandas table": lambda cells: pd.DataFrame({"text": cells}),
    "polars table": lambda cells: pl.DataFrame({"text": cells}),
    "arrow table": lambda cells: pa.table({"text": cells}),
}


def test_every_recipe_key_is_a_parameter():
    assert set(TonesiftClassifier().get_params()) == {*KEYS, "lang", "pool", "seed"}
    unused = {"classifier", "lexicon", "encoder"}
    assert set(TonesiftVectorizer().get_params()) == {*KEYS, "lang", "pool", "seed"} - unused


@pytest.mark.parametrize("kind", [TonesiftClassifier, TonesiftVectorizer])
def test_clone_keeps_each_parameter_apart(kind):
    given = {name: f"the {name}" for name in inspect.signature(kind).parameters}
    assert clone(kind(**given)).get_params() == given


@pytest.mark.parametrize(
    ("lang", "keys"),
    [
        ("en", {}),
        ("tr", {"classifier": "svm", "stem": "snowball"}),
        ("ar", {"classifier": "smo", "stem": True}),
    ],
)
def test_the_classifier_is_the_trained_model(sample, lang, keys):
    texts, labels = sample(lang)
    fitted = TonesiftClassifier(seed=3, **keys).fit(texts[::2], labels[::2])
    model = tonesift.train(texts[::2], labels[::2], seed=3, **keys)
    assert (fitted.model_.lang, fitted.classes_.tolist()) == (lang, model.classes)
    assert fitted.predict(texts).tolist() == model.predict(texts)
    assert np.array_equal(fitted.predict_proba(texts), model.predict_proba(texts))


def test_a_lexicon_tie_is_still_one_of_the_classes():
    fitted = TonesiftClassifier(lang="en", classifier="lexicon").fit(["good", "great", "bad"], [1, 1, 0])
    assert fitted.model_.predict(["table"]) == ["other"]
    assert fitted.predict(["table", "bad"]).tolist() == [1, 0]


@pytest.mark.parametrize("kind", [*COLUMNS, *TABLES])
def test_any_column_with_missing_texts_cross_validates(sample, kind):
    texts, labels = (part[:90] for part in sample())
    texts[4] = None
    X, y = {**COLUMNS, **TABLES}[kind](texts), COLUMNS.get(kind, list)(labels)
    folds = list(StratifiedKFold(2).split(labels, labels))
    for estimator in (
        TonesiftClassifier(lang="en", classifier="naive-bayes"),
        make_pipeline(TonesiftVectorizer(lang="en"), MultinomialNB()),
    ):
        expected = np.empty(len(texts), object)
        for train, test in folds:
            fitted = clone(estimator).fit([texts[row] or "" for row in train], [labels[row] for row in train])
            expected[test] = fitted.predict([texts[row] or "" for row in test])
        assert cross_val_predict(estimator, X, y, cv=folds).tolist() == expected.tolist()


def test_a_grid_search_in_two_processes_agrees_with_one(sample):
    pipeline = make_pipeline(TonesiftVectorizer(), SelectKBest(qer, k=50), MultinomialNB())
    for estimator, grid in (
        (pipeline, {"tonesiftvectorizer__stem": [False, True]}),
        (TonesiftClassifier(), {"classifier": ["svm", "naive-bayes"], "ngrams": np.arange(1, 3)}),
    ):
        alone, together = (
            GridSearchCV(estimator, grid, cv=2, n_jobs=jobs, error_score="raise").fit(*sample())
            for jobs in (1, 2)
        )
        scores = [search.cv_results_["mean_test_score"].tolist() for search in (alone, together)]
        assert scores[0] == scores[1]
        assert len(set(scores[0])) > 1


@pytest.mark.parametrize("lang", ["en", "tr", "ar"])
@pytest.mark.parametrize(
    ("keys", "peer"),
    [
        ({}, TfidfVectorizer(sublinear_tf=True)),
        ({"min_df": 2}, TfidfVectorizer(sublinear_tf=True, min_df=2)),
        ({"weighting": "count"}, CountVectorizer()),
        ({"weighting": "binary"}, CountVectorizer(binary=True)),
    ],
)
def test_the_matrix_is_scikit_learns_on_the_same_tokens(sample, lang, keys, peer):
    texts = sample(lang)[0]
    tokens = tonesift.tokenize(texts, lang=lang)
    peer = clone(peer).set_params(analyzer=lambda words: [*words, *map(" ".join, zip(words, words[1:]))])  # noqa: B905, RUF007
    ours, theirs = TonesiftVectorizer(lang=lang, **keys).fit(texts[::2]), peer.fit(tokens[::2])
    names = ours.get_feature_names_out()
    assert names[names.argsort()].tolist() == theirs.get_feature_names_out().tolist()
    matrix = ours.transform(texts)
    assert matrix.has_canonical_format
    assert np.allclose(matrix.toarray()[:, names.argsort()], theirs.transform(tokens).toarray(), atol=1e-6)


def test_names_show_negation_and_letters_and_the_pool_is_counted():
    fitted = TonesiftVectorizer(lang="en", ngrams=1, char_ngrams=True).fit(["not ok"])
    assert {"not", "¬ok", "[ no]", "¬[ok ]"} <= set(fitted.get_feature_names_out())
    pooled = TonesiftVectorizer(lang="en", ngrams=1, weighting="pool-frequency", pool=["red red", "green"])
    assert pooled.fit_transform(["red blue", None]).toarray().tolist() == [[3, 1], [0, 0]]
    assert pooled.transform([]).shape == (0, 2)


def test_a_pickle_keeps_the_names_but_not_the_training_texts():
    fitted = TonesiftVectorizer(lang="en", min_df=2).fit(["good zzsecret", "good one"])
    packed = pickle.dumps(fitted)
    assert b"zzsecret" not in packed
    assert pickle.loads(packed).get_feature_names_out().tolist() == ["good"]


@pytest.mark.parametrize("table", [pd.DataFrame, pl.DataFrame])
def test_a_column_transformer_joins_texts_and_numbers(table):
    frame = table({"title": ["fine", "awful", None], "body": ["works", "broke", "works"], "price": [1, 2, 3]})
    words = TonesiftVectorizer(lang="en", ngrams=1, weighting="count")
    columns = ColumnTransformer(
        [("title", words, "title"), ("body", words, ["body"]), ("price", "passthrough", ["price"])],
        sparse_threshold=0,
    )
    pipeline = make_pipeline(columns, LogisticRegression(C=100)).fit(frame, [1, 0, 1])
    names = ["title__fine", "title__awful", "body__works", "body__broke", "price__price"]
    assert columns.get_feature_names_out().tolist() == names
    assert columns.transform(frame).tolist() == [[1, 0, 1, 0, 1], [0, 1, 0, 1, 2], [0, 0, 1, 0, 3]]
    assert pipeline.predict(frame).tolist() == [1, 0, 1]


def test_the_vectoriser_serves_a_regression():
    pipeline = make_pipeline(TonesiftVectorizer(lang="en"), Ridge(1e-6)).fit(["good", "bad"], [4.5, 1.25])
    assert pipeline.predict(["bad"]) == pytest.approx([1.25], abs=1e-3)


def test_qer_is_the_inverse_of_the_papers_score():
    X, y = np.array([[0, 1, 0], [0, 1, 0], [3, 1, 1], [1, 1, 0]]), [0, 0, 1, 1]
    p, q = np.array([2.5, 2.5, 1.5]) / 3, np.array([0.5, 2.5, 0.5]) / 2.5
    assert qer(X, y) == pytest.approx(abs(p - q) / (p + q))
    assert qer(X, y, min_df=2)[2] == 0
    assert SelectKBest(qer, k=1).fit(X, y).get_support().tolist() == [True, False, False]


def test_select_k_best_picks_what_the_recipe_picks(sample):
    texts, labels = sample()
    pipeline = make_pipeline(TonesiftVectorizer(), SelectKBest(qer, k=40)).fit(texts, labels)
    merit = dict(zip(pipeline[0].get_feature_names_out(), pipeline[1].scores_, strict=True))
    own = TonesiftVectorizer(select="qer", keep=40).fit(texts, labels).get_feature_names_out()
    assert sorted(map(merit.get, own)) == pytest.approx(
        sorted(map(merit.get, pipeline.get_feature_names_out()))
    )


@pytest.mark.parametrize(
    ("estimator", "X", "y", "message"),
    [
        (TonesiftClassifier(), "one text", [0], "not one string"),
        (TonesiftClassifier(), pd.DataFrame({"a": ["x", "y"], "b": [0, 1]}), [0, 1], r"shape \(2, 2\)"),
        (TonesiftClassifier(), ["a", "b"], [0.5, 1.7], "continuous"),
        (TonesiftClassifier(), ["a", "b"], None, "Pass the labels"),
        (TonesiftClassifier(weighting="count"), ["a", "b"], [0, 1], "takes no weighting"),
        (TonesiftVectorizer(select="qer"), ["a", "b"], None, "select=qer requires y"),
        (TonesiftVectorizer(ngrams=7), ["a", "b"], None, "7 for ngrams"),
        (TonesiftVectorizer(min_df=3), ["a", "b"], None, "Lower min_df"),
        (TonesiftVectorizer(), ["", None], None, "Every text is empty"),
        (SelectKBest(qer, k=1), np.eye(2), [1, 1], "two or more classes"),
    ],
)
def test_a_mistake_is_named(estimator, X, y, message):
    with pytest.raises(ValueError, match=message):
        estimator.fit(X, y)
