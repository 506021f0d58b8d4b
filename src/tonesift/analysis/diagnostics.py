"""What the winner's out-of-fold predictions say about it, and about the labels."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from tonesift import folds
from tonesift.analysis.stages import stages
from tonesift.kernels import Array
from tonesift.learn.calibration import sharpness
from tonesift.learn.classifier import calibrated
from tonesift.metrics import Metric, Tally, confusion
from tonesift.model.examples import Examples
from tonesift.model.model import Model
from tonesift.model.prepare import steps_for
from tonesift.model.training import train
from tonesift.model.validation import Outcome, held_out, validate
from tonesift.recipe import Recipe
from tonesift.text.cutter import PICTURE, WORD
from tonesift.text.steps import speller
from tonesift.text.tokens import encode

_LISTED = 12
_SHARES = (8, 4, 2)  # The learning curve trains on one part in so many.
_ENOUGH_TESTED = 8000
_AGREEMENT = 0.9  # of the recipes, for a label to be suspect
_COMMON_WORDS = 3000
_SHOWN_CHARACTERS = 600


def in_this_run(model: Model, examples: Examples) -> Model:
    """With the run's own encoder, which already holds its texts."""
    return replace(model, reader=replace(model.reader, encoder=examples.encoder(model.recipe.encoder)))


def probabilities(outcome: Outcome, recipe: Recipe, targets: Array) -> Array:
    """The blend was calibrated inside each fold. For another classifier the one factor is fitted here."""
    scores = outcome.scores.astype(np.float64)
    scores *= 1 if recipe.classifier == "blend" else sharpness(scores, targets)
    prior = np.bincount(targets, minlength=scores.shape[1]) / len(targets)
    return calibrated(recipe, scores, outcome.predicted, outcome.blind, prior)


def learning_curve(
    examples: Examples, recipe: Recipe, splits: Sequence[folds.Split], predicted: Array, metric: Metric
) -> dict[str, Any]:
    """The score with an eighth, a quarter, half and all of each fold's training rows."""
    splits = splits[: int(np.cumsum([len(split.test) for split in splits]).searchsorted(_ENOUGH_TESTED)) + 1]
    rows, classes = held_out(splits), len(examples.classes)
    eighth = folds.assign(examples.targets, examples.groups, _SHARES[0], examples.seed + 1)
    smaller = [
        [split._replace(train=split.train[eighth[split.train] * share < 8]) for split in splits]
        for share in _SHARES
    ]
    smaller = [parts for parts in smaller if min(len(part.train) for part in parts) >= 2 * classes]
    every = [part for parts in smaller for part in parts]
    answers = (
        validate(examples, [recipe], every, title="Learning curve")[0].predicted if every else predicted[:0]
    )
    points = [
        {
            "rows": round(float(np.mean([len(part.train) for part in parts]))),
            "score": float(metric(Tally.of(confusion(examples.targets[rows], found, classes)))),
        }
        for parts, found in zip(
            [*smaller, splits], [*answers.reshape(-1, len(rows)), predicted[rows]], strict=True
        )
    ]
    return {"points": points, "gain_from_doubling": _next_gain(points)}


def _next_gain(points: list[dict[str, Any]]) -> float | None:
    """The slope of the last two doublings, a little flattened, as such curves do flatten."""
    if len(points) < 3:
        return None
    doublings = np.log2(points[-1]["rows"] / points[-3]["rows"])
    return (
        max(0.0, float(0.8 * (points[-1]["score"] - points[-3]["score"]) / doublings)) if doublings else None
    )


def doubtful_rows(
    examples: Examples,
    recipe: Recipe,
    predicted: Array,
    proba: Array,
    disagreement: Array,
    row_numbers: Array,
) -> dict[str, list[dict[str, Any]]]:
    """Suspect labels, which nearly every recipe contradicts; then the winner's surest other mistakes."""
    wrong = np.flatnonzero((predicted != examples.targets) & (predicted >= 0))
    wrong = wrong[np.sort(np.unique(examples.groups[wrong], return_index=True)[1])]
    wrong = wrong[np.argsort(-proba[wrong, predicted[wrong]], kind="stable")]
    suspects = wrong[(disagreement[wrong] >= _AGREEMENT) & (proba[wrong, predicted[wrong]] > 0.75)][:_LISTED]
    mistakes = wrong[~np.isin(wrong, suspects)][:_LISTED]
    # The final model has learnt these rows' labels, so it cannot show what spoke against them.
    others = np.flatnonzero(~np.isin(examples.groups, examples.groups[np.append(suspects, mistakes)]))
    complete = len(np.unique(examples.targets[others])) == len(examples.classes)
    witness = in_this_run(train(examples, recipe, others), examples) if len(wrong) and complete else None

    def described(row: int) -> dict[str, Any]:
        text, label, answer = examples.texts[row], examples.targets[row], predicted[row]
        return {
            "row": int(row_numbers[row]),
            "text": text[:_SHOWN_CHARACTERS] + "…" * (len(text) > _SHOWN_CHARACTERS),
            "label": examples.classes[label],
            "predicted": examples.classes[answer],
            "confidence": float(proba[row, answer]),
            "words": _highlights(witness, text, examples.classes[answer]) if witness else [],
        }

    return {
        "suspects": list(map(described, suspects.tolist())),
        "mistakes": list(map(described, mistakes.tolist())),
    }


def _highlights(model: Model, text: str, label: Any) -> list[dict[str, Any]]:
    """The spans that weigh most for that label, or against it."""
    words = [word for word in model.explain(text, label).words if word.end and word.end <= _SHOWN_CHARACTERS]
    words = sorted(words, key=lambda word: -abs(word.value))[:10]
    strong = [word for word in words if abs(word.value) > 0.15 * abs(words[0].value)]
    return [
        {"start": start, "end": end, "value": value}
        for _, value, start, end in sorted(strong, key=lambda w: w[2:])
    ]


def strongest_words(examples: Examples, model: Model) -> list[dict[str, Any]]:
    """Words in their usual spelling, by how far each alone leans to a class and how often it is used."""
    typed = speller(examples.language.rules, normalize=False)
    tokens = examples.cut(typed)
    counts = tokens.word_counts() * ((tokens.vocabulary.kinds >= WORD) | (tokens.vocabulary.kinds == PICTURE))
    common = np.argsort(-counts, kind="stable")[: min(_COMMON_WORDS, np.count_nonzero(counts > 1))]
    words = tokens.vocabulary.words.take(common).tolist()
    steps = model.reader.steps
    first = np.sort(np.unique(steps.apply(steps.speller.cut(encode(words))).row_keys(), return_index=True)[1])
    words, counts = [words[at] for at in first], counts[common[first]]
    scores = model.label([*words, ""]).scores
    leanings = scores[:-1] - scores[-1]
    found = []
    for side, label in enumerate(examples.classes):
        lead = leanings[:, side] - np.delete(leanings, side, axis=1).max(axis=1)
        best = [at for at in np.argsort(-lead * np.log(counts), kind="stable")[: _LISTED + 3] if lead[at] > 0]
        listed = [{"word": words[at], "weight": float(lead[at]), "count": int(counts[at])} for at in best]
        found.append({"label": label, "words": listed})
    return found


def worked_examples(examples: Examples) -> list[dict[str, Any]]:
    """A few short texts that the steps change most, after each of them."""
    language = examples.language
    choices = {"punctuation": "drop", "stem": bool(language.stemmers), "classifier": "svm"}
    stop_words = "remove" if language.words("stop_words.txt") else "keep"
    steps = steps_for(examples, Recipe.of({**choices, "stop_words": stop_words}), examples.rows)
    spread = list(dict.fromkeys(examples.texts[:: len(examples.texts) // 400 + 1]))
    texts = sorted(spread, key=lambda text: not 30 <= len(text) <= 120)[:60]
    texts = [text if len(text) <= 120 else text[:120].rpartition(" ")[0] for text in texts]
    shown: list[dict[str, Any]] = [{"text": text, "stages": stages(text, steps)} for text in texts]
    return sorted(shown, key=lambda each: -len({tuple(stage["tokens"]) for stage in each["stages"]}))[:3]
