"""The default classifier: an SVM and a naive Bayes on word and on character n-grams, and the lexicon.

The SVMs scale each feature by √(|naive Bayes log ratio| x idf), halfway between NBSVM (Wang and Manning 2012)
and tf-idf. The members' mix is learnt from inner folds.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tonesift.features.cues import CUES
from tonesift.features.sparse import Sparse, class_totals
from tonesift.kernels import Array, in_threads
from tonesift.learn import orientation
from tonesift.learn.calibration import sharpness
from tonesift.learn.head import Head, fit_head
from tonesift.learn.mixing import fit_mix
from tonesift.learn.sample import Sample
from tonesift.learn.svm import fit_svm
from tonesift.learn.table import BLOCKS, Table, sides
from tonesift.recipe import Recipe

_COST = 0.5
_BALANCE = 0.7  # 0 would favour accuracy, and 1 weigh every class the same.
_MOST_WEIGHTS = 700_000  # for each member; the rarest features go first
_WORD_FLOOR, _LETTER_FLOOR = 10.0, 100.0  # Under the norm, they keep a very short text from seeming sure.


class Member(NamedTuple):
    columns: list[Array]  # (features, 2) for each side
    offsets: list[float]
    floor: float
    usual_share: float


def _common(frequencies: Array, least: int, classes: int) -> Array:
    most = _MOST_WEIGHTS // min(len(sides(classes)), 8) * (1 if classes == 2 else 2)
    if np.count_nonzero(frequencies >= least) > most:
        least = np.partition(frequencies, -most - 1)[-most - 1] + 1
    common: Array = frequencies >= least
    return common


def _svm_and_bayes(
    sample: Sample, matrix: Sparse, parts: Sparse | None, class_frequencies: Array, least: int
) -> list[Member]:
    classes, frequencies = sample.problem.classes, class_frequencies.sum(axis=0)
    kept = np.flatnonzero(_common(frequencies, least, classes))
    inside, frequencies = class_frequencies[:, kept], frequencies[kept]
    idf, floor = sample.idf(frequencies), _LETTER_FLOOR if parts else _WORD_FLOOR
    svm, bayes = Member([], [], floor, 0.4), Member([], [], floor, 0.05 if parts else 0.15)
    for side in sides(classes):
        # Smoothing in proportion to each side's size leaves an evenly spread feature at zero.
        share = (inside[side].sum() + 1) / (frequencies.sum() + 2)
        ratios = np.log((inside[side] / share + 2) / ((frequencies - inside[side]) / (1 - share) + 2))
        squared_scales = np.zeros(class_frequencies.shape[1], np.float32)
        squared_scales[kept] = np.abs(ratios) * idf
        positive, costs = sample.targets == side, _COST * sample.balance
        column, offset = fit_svm(
            matrix, sample.rows, positive, costs, squared_scales, floor=floor, parts=parts
        )
        svm.columns.append(column)
        svm.offsets.append(offset)
        column = np.zeros_like(column)
        column[kept, 0], column[kept, 1] = ratios * idf, idf**2
        bayes.columns.append(column)
        bayes.offsets.append(0.0)
    return [svm, bayes]


def _on_words(sample: Sample, recipe: Recipe) -> list[Member]:
    matrix = sample.problem.features.weighted("binary")
    members = _svm_and_bayes(sample, matrix, None, sample.class_frequencies, recipe.min_df or 1)
    if recipe.lexicon == "mined":
        listed = orientation.mined(sample) & (members[1].columns[0][:, 1] > 0)
        leanings = orientation.orientations(sample, listed, "binary") - listed / sample.problem.classes
        columns = [np.column_stack([leanings[side], listed]) for side in sides(sample.problem.classes)]
        members.append(Member(columns, [0.0] * len(columns), 1.0, 0.2))
    return members


def _letter_frequencies(sample: Sample) -> Array:
    """(classes, character n-grams): each counts once for every distinct term of a row that holds it."""
    problem, words, letters = sample.problem, sample.problem.features.words, sample.problem.features.letters
    if not (words and letters):
        return np.zeros((problem.classes, 0))
    by_term = class_totals(words, sample.rows, sample.targets, (problem.classes, letters.rows))
    terms, shape = np.arange(letters.rows), (1, problem.letter_columns)
    return np.vstack([class_totals(letters, terms, terms * 0, shape, counts) for counts in by_term])


def _on_letters(sample: Sample, recipe: Recipe) -> list[Member]:
    words, letters = sample.problem.features.words, sample.problem.features.letters
    return (
        _svm_and_bayes(sample, words, letters, _letter_frequencies(sample), recipe.min_df or 1)
        if words
        else []
    )


def feature_count(sample: Sample, recipe: Recipe) -> int:
    blocks = sample.frequencies, _letter_frequencies(sample).sum(axis=0)
    return sum(int(_common(block, recipe.min_df or 1, sample.problem.classes).sum()) for block in blocks)


def _head(sample: Sample) -> tuple[Head, Array] | None:
    """No step touches the encoder's vectors, so every recipe shares the fit on these rows."""
    problem, key = sample.problem, sample.rows.tobytes()
    if (vectors := problem.features.embeddings) is None:
        return None
    if key not in problem.heads:
        positive = sample.targets == np.array(sides(problem.classes))[:, None]
        problem.heads[key] = fit_head(vectors, sample.rows, positive, sample.balance)
    return problem.heads[key]


def _side_by_side(columns: list[Array]) -> Array:
    if not columns:
        return np.zeros((0, 0, 2), np.float32)
    # Moving each (weight, scale²) pair as one 8-byte item is several times faster.
    return np.stack(
        [column.astype(np.float32, copy=False).view(np.int64) for column in columns], axis=1
    ).view(np.float32)


def _halved(table: Table) -> Table:
    """Half precision halves the file and costs no accuracy."""
    blocks = {name: getattr(table, name).clip(-6e4, 6e4) for name in BLOCKS}
    return replace(
        table, **{name: block.astype(np.float16).astype(np.float32) for name, block in blocks.items()}
    )


def _unmixed(sample: Sample, recipe: Recipe) -> tuple[Table, Array]:
    """The members side by side, and their usual shares."""
    blocks = [_on_words(sample, recipe), _on_letters(sample, recipe)]
    grams, letters = (
        _side_by_side([column for member in block for column in member.columns]) for block in blocks
    )
    members, head = [member for block in blocks for member in block], None
    if fitted := _head(sample):
        head, head_offsets = fitted
        members.append(Member([], head_offsets.tolist(), 1.0, 1.2))
    floors = np.array([member.floor for member in members for _ in member.offsets])
    offsets = np.array([offset for member in members for offset in member.offsets])
    table = Table(grams, floors, offsets, np.empty(0), np.empty(0), letters, head)
    return table, np.array([member.usual_share for member in members])


def fit_blend(sample: Sample, recipe: Recipe) -> tuple[Table, float]:
    """The table, and the factor that calibrates its scores."""
    problem = sample.problem

    def fit(job: tuple[Sample, Array | None]) -> tuple[Table | Array, Array]:
        part, held_out = job
        table, usual = _unmixed(part, recipe)
        return _halved(table) if held_out is None else table.inputs(problem.features, held_out, None), usual

    inner = list(sample.inner_splits())
    (table, usual), *held = in_threads(fit, [(sample, None), *inner])
    assert isinstance(table, Table)
    width = len(table.floors) + (0 if problem.features.cues is None else CUES)
    inputs = np.vstack([np.empty((0, width)), *(np.asarray(values) for values, _ in held)])
    targets = problem.truth.targets[np.concatenate([sample.rows[:0], *(rows for _, rows in inner)])]
    weights = (len(sample.rows) / problem.classes / sample.sizes[targets]) ** _BALANCE
    mix, bias = fit_mix(inputs, targets, weights, usual, problem.classes)
    table = replace(table, mix=mix, bias=bias)
    return table, sharpness(table.scores(inputs), targets)
