"""A classifier, a vectoriser and a feature score for scikit-learn. A recipe key of None is its default."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, Self, TypeAlias

import numpy as np

from tonesift.api.models import train
from tonesift.errors import DataError
from tonesift.features.extract import Columns, Features
from tonesift.features.selection import qer_floor, qer_scores
from tonesift.features.sparse import Sparse
from tonesift.kernels import Array
from tonesift.lang.registry import language
from tonesift.learn.classifier import tree_values
from tonesift.learn.fit import weigh
from tonesift.learn.sample import Sample
from tonesift.model import choices
from tonesift.model.columns import as_labels, as_texts
from tonesift.model.detect import detect
from tonesift.model.examples import Examples
from tonesift.model.prepare import prepare
from tonesift.recipe import KEYS, Recipe, parse
from tonesift.text.keys import KeyIndex
from tonesift.text.tokens import encode

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, check_X_y, column_or_1d
except ImportError as error:
    raise ImportError("The scikit-learn estimators need an extra: pip install 'tonesift[sklearn]'") from error

__all__ = ["TonesiftClassifier", "TonesiftVectorizer", "qer"]

Words: TypeAlias = str | Iterable[str] | None
Stem: TypeAlias = bool | str | Callable[[str], str] | None


def _texts(X: Any) -> list[str]:
    """Also from a table of one column, which is what `ColumnTransformer` passes for a list of one name."""
    if hasattr(X, "nnz"):
        raise DataError(
            "X must be raw texts, not a sparse matrix. Leave out the vectoriser before this step."
        )
    shape: tuple[int, ...] = getattr(X, "shape", ())
    if len(shape) == 2:
        if shape[1] != 1:
            raise DataError(
                f"X must be one column of texts, not a {type(X).__name__} of shape {shape}. "
                "Pass the text column, or pick it with a ColumnTransformer."
            )
        X = np.asarray(X, dtype=object)[:, 0]
    return as_texts(X)


def _labels(y: Any, needed_by: str) -> list[Any]:
    if y is None:
        raise DataError(f"{needed_by} requires y to be passed, but the target y is None. Pass the labels.")
    if not isinstance(y, Iterable) or len(getattr(y, "shape", ())) == 2:
        y = column_or_1d(np.asarray(y), warn=True)
    labels = as_labels(y)
    if len(labels) == 1:
        raise DataError(f"{needed_by} cannot learn from one sample. Give it rows of two or more classes.")
    if fractions := [label for label in set(labels) if isinstance(label, float)]:
        check_classification_targets(np.array(fractions))
    return labels


class _TextEstimator(BaseEstimator):  # type: ignore[misc]
    def _recipe_keys(self) -> dict[str, Any]:
        return {key: value for key, value in self.get_params(deep=False).items() if key in KEYS}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = tags.input_tags.allow_nan = True
        tags.input_tags.two_d_array = False
        return tags


class TonesiftClassifier(ClassifierMixin, _TextEstimator):  # type: ignore[misc]
    """Raw texts to labels, as `tonesift.train`. Once fitted, `model_` is the model, to explain or save."""

    def __init__(
        self,
        *,
        lang: str | None = None,
        clean: str | None = None,
        normalize: bool | None = None,
        punctuation: str | Iterable[int | str] | None = None,
        stop_words: Words = None,
        stem: Stem = None,
        negation: bool | None = None,
        ngrams: int | None = None,
        classifier: str | None = None,
        char_ngrams: bool | None = None,
        weighting: str | None = None,
        select: str | None = None,
        keep: int | None = None,
        min_df: int | None = None,
        lexicon: Words = None,
        encoder: bool | str | None = None,
        pool: Iterable[str] | None = None,
        seed: int = 0,
    ) -> None:
        self.lang, self.clean, self.normalize, self.punctuation = lang, clean, normalize, punctuation
        self.stop_words, self.stem, self.negation, self.ngrams = stop_words, stem, negation, ngrams
        self.classifier, self.char_ngrams, self.weighting = classifier, char_ngrams, weighting
        self.select, self.keep, self.min_df = select, keep, min_df
        self.lexicon, self.encoder, self.pool, self.seed = lexicon, encoder, pool, seed

    def fit(self, X: Any, y: Any) -> Self:
        texts, labels = _texts(X), _labels(y, type(self).__name__)
        self.model_ = train(
            texts, labels, lang=self.lang, seed=self.seed, pool=self.pool, recipe=self._recipe_keys()
        )
        classes = self.model_.classes
        self.classes_ = np.array(classes, None if len(set(map(type, classes))) == 1 else object)
        return self

    def predict_proba(self, X: Any) -> Array:
        """(texts, classes): calibrated, in the order of `classes_`."""
        check_is_fitted(self)
        return self.model_.predict_proba(_texts(X))

    def predict(self, X: Any) -> Array:
        """Always one of `classes_`: where `classifier="lexicon"` would say "other", the commonest class."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        labels: Array = self.classes_[likeliest]
        return labels

    def decision_function(self, X: Any) -> Array:
        """Log-probabilities; of two classes, the log-odds of the second."""
        logs: Array = np.log(self.predict_proba(X).clip(np.finfo(float).tiny))
        return logs[:, 1] - logs[:, 0] if logs.shape[1] == 2 else logs


class _Names:
    """Spelling out every feature takes longer than fitting, so it waits until the names are wanted."""

    def __init__(self, features: Features, columns: Columns, kept: Array) -> None:
        slim = replace(
            features, grams=Sparse(np.zeros(1, np.int64), np.empty(0, np.int32), np.empty(0, np.float32))
        )
        self._held: tuple[Features, Columns, Array] | list[str] = (slim, columns, kept)

    def spelt(self) -> list[str]:
        held = self._held
        self._held = names = held if isinstance(held, list) else held[0].names(held[1], held[2])
        return names

    def __getstate__(self) -> dict[str, Any]:
        return {"_held": self.spelt()}  # A pickle must not carry the training texts.


class TonesiftVectorizer(TransformerMixin, _TextEstimator):  # type: ignore[misc]
    """Raw texts to a sparse matrix of weighted n-grams; tf-idf unless `weighting` says otherwise."""

    def __init__(
        self,
        *,
        lang: str | None = None,
        clean: str | None = None,
        normalize: bool | None = None,
        punctuation: str | Iterable[int | str] | None = None,
        stop_words: Words = None,
        stem: Stem = None,
        negation: bool | None = None,
        ngrams: int | None = None,
        char_ngrams: bool | None = None,
        weighting: str | None = None,
        select: str | None = None,
        keep: int | None = None,
        min_df: int | None = None,
        pool: Iterable[str] | None = None,
        seed: int = 0,
    ) -> None:
        self.lang, self.clean, self.normalize, self.punctuation = lang, clean, normalize, punctuation
        self.stop_words, self.stem, self.negation, self.ngrams = stop_words, stem, negation, ngrams
        self.char_ngrams, self.weighting = char_ngrams, weighting
        self.select, self.keep, self.min_df = select, keep, min_df
        self.pool, self.seed = pool, seed

    def _examples(self, texts: list[str], y: Any, recipe: Recipe) -> Examples:
        if recipe.select != "none" or recipe.stop_words == "mined":
            step = "stop_words=mined" if recipe.select == "none" else f"select={recipe.select}"
            return Examples.of(texts, _labels(y, step), self.lang, self.pool, self.seed)
        # No step looks at y, so it may be missing or a regression's target.
        texts, pool = list(filter(str.strip, texts)), [] if self.pool is None else as_texts(self.pool)
        if not texts:
            raise DataError("Every text is empty, so there is no vocabulary to learn. Check the column.")
        spoken, rows = language(self.lang or detect(texts)), np.arange(len(texts))
        return Examples(texts, np.zeros_like(rows), [None], spoken, pool, self.seed, rows)

    def fit(self, X: Any, y: Any = None) -> Self:
        """Only `select` and `stop_words="mined"` need `y`."""
        recipe = Recipe.of({**self._recipe_keys(), "classifier": "svm"})
        examples = self._examples(_texts(X), y, recipe)
        recipe = choices.resolve(recipe, examples.language)
        reader, problem, columns, _ = prepare(examples, recipe, examples.rows)
        weighted = weigh(Sample(problem, examples.rows), recipe)
        kept = np.flatnonzero(weighted.scales)
        if not len(kept):
            raise DataError("No feature is left. Lower min_df, or remove fewer words.")
        self._reader, self._index = reader, KeyIndex(columns.keys[kept])
        self._scales, self._norms = weighted.scales[kept], weighted.norms_only().keeping(kept, kept[:0])
        self._names = _Names(problem.features, columns, kept)
        self.lang_ = examples.lang
        return self

    def transform(self, X: Any) -> Any:
        """(texts, features) as compressed rows of float32. A missing text is a row of zeros."""
        check_is_fitted(self)
        texts, steps = _texts(X), self._reader.steps
        cut = steps.speller.cut(encode(texts))
        features = self._reader.features(texts, cut, (self._index.find, Columns()))
        normed = tree_values(self._norms, features, steps.recipe.weighting)
        scaled = normed._replace(values=normed.values * self._scales[normed.indices])
        return scaled.to_scipy(len(self._scales)).sorted_indices()

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """A negated word begins with ¬, and a character n-gram is in square brackets."""
        check_is_fitted(self)
        return np.array(self._names.spelt(), object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = []
        return tags


def qer(X: Any, y: Any, *, min_df: int | None = None) -> Array:
    """Query expansion ranking for `SelectKBest`: the inverse of the paper's score, so larger is better.

    Only a feature's presence counts. One in fewer than `min_df` rows (by default √rows / 4) scores 0.
    """
    X, y = check_X_y(X, y, accept_sparse="csr")
    check_classification_targets(y)
    classes, targets = np.unique(y, return_inverse=True)
    if len(classes) < 2:
        raise DataError(f"Every row has the label {classes.tolist()[0]!r}. QER compares two or more classes.")
    membership = np.eye(len(classes))[targets]
    class_frequencies = np.asarray((X != 0).T @ membership)
    floor = qer_floor(len(y)) if min_df is None else parse("min_df", min_df)
    merits = 1 / qer_scores(class_frequencies, membership.sum(axis=0))
    return np.where(class_frequencies.sum(axis=1) >= floor, merits, 0.0)
