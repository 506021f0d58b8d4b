import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

import tonesift
from tonesift.learn.calibration import softmax

RECIPES = [
    {},
    {"stem": True, "stop_words": "remove", "punctuation": "drop", "ngrams": 3, "lexicon": "mined"},
    {"classifier": "svm"},
    {"classifier": "smo", "weighting": "pool-frequency"},
    {"classifier": "naive-bayes", "char_ngrams": True, "weighting": "tfidf"},
    {"classifier": "smo", "select": "info-gain", "keep": 400},
    {"classifier": "c45", "char_ngrams": True, "weighting": "tfidf"},
    {"classifier": "c45"},
    {"classifier": "lexicon"},
]


@pytest.fixture(scope="module", params=RECIPES, ids=str)
def model(request, samples):
    return tonesift.train(samples["en"].texts, samples["en"].labels, **request.param)


def test_it_learns_its_training_rows(model, samples):
    assert np.mean(np.array(model.predict(samples["en"].texts)) == samples["en"].labels) > 0.75


def test_probabilities_agree_with_labels(model, samples):
    found = model.label(samples["en"].texts)
    answered = found.predicted >= 0
    assert found.proba.sum(axis=1) == pytest.approx(1)
    assert (found.proba.argmax(axis=1) == found.predicted)[answered].all()


def test_contributions_add_up_to_the_score(model, samples):
    for text in [*samples["en"].texts[:25], "", "...", "good good good, not good good"]:
        found = model.explain(text)
        assert found.bias + sum(word.value for word in found.words) == pytest.approx(found.score, abs=1e-9)
        assert found.label == model.predict([text])[0]


def test_saving_and_pickling_change_nothing(model, samples, tmp_path):
    model.save(tmp_path / "m.tonesift")
    texts = [*samples["en"].texts, "unheardof wordings, greatest"]
    for copy in (tonesift.load(tmp_path / "m.tonesift"), pickle.loads(pickle.dumps(model))):
        assert (copy.predict_proba(texts) == model.predict_proba(texts)).all()
        assert (copy.recipe, copy.classes) == (model.recipe, model.classes)


def test_a_text_with_no_known_word_gets_the_prior(model, samples):
    found = model.label(["", "zzqx qxzz.", "http://x.co"])
    assert found.known_words.tolist() == [0, 0, 0]
    shares = [samples["en"].labels.count(label) / len(samples["en"].labels) for label in model.classes]
    assert found.proba == pytest.approx(np.array([shares] * 3))


def test_the_lexicon_classifier_answers_other_at_zero():
    texts, labels = ["fine day", "fine food", "grim day", "grim food"], ["p", "p", "n", "n"]
    model = tonesift.train(texts, labels, lang="en", classifier="lexicon", lexicon=["fine", "grim"])
    assert model.predict(["fine fine grim", "fine grim", "day", "grim"]) == ["p", "other", "other", "n"]


words = st.sampled_from(["good", "not", "bad", "güzel", "değil", "حلو", "مش", "!", "😍"]) | st.text(
    max_size=8
)


@pytest.mark.filterwarnings("ignore::tonesift.TonesiftWarning")
@given(
    st.lists(st.lists(words, max_size=8).map(" ".join), min_size=1, max_size=6),
    st.sampled_from(["en", "tr", "ar"]),
)
def test_batch_and_single_predictions_agree(models, texts, code):
    model = models[code]
    assert (model.predict_proba(texts) == np.vstack([model.predict_proba([text]) for text in texts])).all()
    found = model.explain(texts[0])
    assert found.bias + sum(word.value for word in found.words) == pytest.approx(found.score, abs=1e-9)


def test_words_are_explained_as_they_were_typed(models):
    text = "ÇOOOK güzel<br>ama İADE ettim 👍🏽"
    found = models["tr"].explain(text)
    assert [word.word for word in found.words] == ["ÇOOOK", "güzel", "ama", "İADE", "ettim", "👍🏽"]
    assert all(text[word.start : word.end] == word.word for word in found.words)


def test_a_tree_explains_by_its_path():
    model = tonesift.train(
        ["fine x", "fine y", "fine z", "x", "y", "z"] * 3, [1, 1, 1, 0, 0, 0] * 3, classifier="c45"
    )
    assert [word.word for word in model.explain("x y").words] == ["fine: absent"]


def test_threads_change_nothing(samples, monkeypatch):
    texts, found = samples["en"].texts * 20, []
    for threads in ("1", "2"):
        monkeypatch.setenv("TONESIFT_THREADS", threads)
        model = tonesift.train(samples["en"].texts, samples["en"].labels)
        with ThreadPoolExecutor(4) as pool:
            found += pool.map(model.predict_proba, [texts] * 4)
    assert all((each == found[0]).all() for each in found)


@pytest.mark.parametrize("labels", [["b", "a"], [2, 10], [True, False], [0.5, 1.5], ["x", 1]])
def test_labels_come_back_as_given(labels, tmp_path):
    model = tonesift.train(["great thing", "awful thing"] * 2, labels * 2)
    model.save(tmp_path / "m")
    found = tonesift.load(tmp_path / "m").predict(["great", "awful"])
    assert (found, list(map(type, found))) == (labels, list(map(type, labels)))


@pytest.mark.parametrize(
    "column", [tuple, pd.Series, pl.Series, pa.array, lambda values: np.array(values, object)]
)
def test_any_kind_of_column_with_missing_values(column):
    texts, labels = ["great", "awful", None, "great one", "awful one", "meh"], ["p", "n", "p", "p", "n", None]
    with pytest.warns(tonesift.TonesiftWarning, match="Left out 2 of 6"):
        model = tonesift.train(column(texts), column(labels))
    assert model.classes == ["n", "p"]
    assert model.label(column(texts)).known_words.tolist() == [1, 1, 0, 2, 2, 1]


@pytest.mark.parametrize(
    ("texts", "labels", "message"),
    [
        (["a", "b"], ["x", "x"], "two or more classes"),
        (["a", "b"], ["x"], "2 texts but 1 labels"),
        ("ab", ["x", "y"], "not one string"),
        ([], [], "no rows"),
        (list("abcdefghijkl"), range(12), "look like ids"),
        (pd.DataFrame({"text": ["a", "b"]}), [0, 1], "one column"),
    ],
)
def test_bad_input_is_named(texts, labels, message):
    with pytest.raises(tonesift.DataError, match=message):
        tonesift.train(texts, labels)


def test_texts_without_a_word_still_train():
    assert tonesift.train(["...", "!!", "...", "?"], [0, 1, 0, 0], punctuation="drop").predict(["x"]) == [0]


def test_another_language_and_drift_are_warned_of(models, samples):
    with pytest.warns(tonesift.TonesiftWarning, match="look like Turkish, but the model is for English"):
        models["en"].predict(samples["tr"].texts)
    with pytest.warns(tonesift.TonesiftWarning, match="drifted"):
        models["en"].predict([f"the enzyme{n} of substrate{n} ligand{n}" for n in range(30)])


def as_tokens(texts):
    return tonesift.tokenize(texts, lang="en")


def test_naive_bayes_is_the_textbooks(samples):
    texts, labels = samples["en"].texts, samples["en"].labels
    vectorizer = CountVectorizer(tokenizer=list, preprocessor=list, token_pattern=None, ngram_range=(1, 2))
    sizes = np.unique(labels[:250], return_counts=True)[1] + 1
    reference = MultinomialNB(class_prior=sizes / sizes.sum()).fit(
        vectorizer.fit_transform(as_tokens(texts[:250])), labels[:250]
    )
    scores = tonesift.train(texts[:250], labels[:250], classifier="naive-bayes").label(texts[250:]).scores
    assert softmax(scores) == pytest.approx(
        reference.predict_proba(vectorizer.transform(as_tokens(texts[250:]))), abs=1e-5
    )


def test_the_svm_is_liblinears(samples):
    texts, labels = samples["en"].texts, np.array(samples["en"].labels) == "negative"
    vectorizer = TfidfVectorizer(analyzer=list, sublinear_tf=True)
    reference = LinearSVC(class_weight="balanced").fit(
        vectorizer.fit_transform(as_tokens(texts[:250])), labels[:250]
    )
    scores = (
        tonesift.train(texts[:250], labels[:250], classifier="svm", ngrams=1).label(texts[250:]).scores[:, 1]
    )
    assert scores == pytest.approx(
        reference.decision_function(vectorizer.transform(as_tokens(texts[250:]))), abs=0.06
    )


def test_the_blend_is_accurate_and_calibrated_on_real_reviews(public_data):
    corpus = tonesift.read(public_data / "corpora" / "en-rt-polarity.csv")
    model = tonesift.train(corpus.texts[::2], corpus.labels[::2])
    found = tonesift.evaluate(model, corpus.texts[1::2], corpus.labels[1::2])
    assert found.macro_f1 > 0.8
    assert found.calibration_error < 0.03


@pytest.mark.parametrize("keys", [{}, {"classifier": "svm", "char_ngrams": True}])
def test_a_script_without_spaces_is_known_by_its_parts(keys):
    rng, common = np.random.default_rng(0), ["อาหาร", "ราคา", "บรการ", "มาก", "เลย", "ของ", "และ", "เวลา"]
    texts = [
        "".join(rng.permutation([*rng.choice(common, 6), ("เยยม", "แยจง")[row % 2]])) for row in range(200)
    ]
    labels = [0, 1] * 100
    assert tonesift.train(texts[:150], labels[:150], **keys).predict(texts[150:]) == labels[150:]


@pytest.mark.parametrize(
    "lines", ["zork\t2,5\nblick\t-2,5", "zork;2,5\r\nblick;-2,5", 'zork,2.5\n"blick",-2.5']
)
def test_a_lexicon_file_as_spreadsheets_save_it(lines, tmp_path):
    (tmp_path / "words.csv").write_text(lines, encoding="utf-8")
    model = tonesift.train(["zork", "blick"], [1, 0], lang="en", lexicon=tmp_path / "words.csv")
    assert model.recipe.lexicon == ("zork\t2.5", "blick\t-2.5")


def test_labels_that_differ_only_in_spelling_are_warned_of():
    with pytest.warns(tonesift.TonesiftWarning, match="'POS', 'pos '"):
        tonesift.train(["good", "fine", "bad"], ["POS", "pos ", "neg"])


def test_marks_work_in_a_bare_word_list():
    model = tonesift.train(
        ["wonderful", "terrible"], [1, 0], classifier="lexicon", lexicon=["wonder*", "terrib*"]
    )
    assert model.predict(["wonderful", "terrible"]) == [1, 0]


@pytest.mark.parametrize(
    ("keys", "message"), [({"pool": ["a"]}, "pool has no effect"), ({"stop_words": ["a lot"]}, "'a lot'")]
)
def test_what_has_no_effect_is_warned_of(keys, message):
    with pytest.warns(tonesift.TonesiftWarning, match=message):
        tonesift.train(["good", "bad"], [1, 0], **keys)
