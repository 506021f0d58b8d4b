"""Every table of a study. The page, the CSV and LaTeX files and the data frames are all made from these."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from tonesift.model.labeller import OTHER
from tonesift.recipe import show
from tonesift.report import words
from tonesift.report.table import Column, Table, count, distinct, is_number
from tonesift.report.words import points, signed

Data = Mapping[str, Any]

_SCORES = ("accuracy", "macro_f1", "weighted_f1", "balanced_accuracy")


def study_tables(data: Data) -> dict[str, Table]:
    """The tables of scores, by the name of their file. A preset's come last."""
    found = {
        "recipes": _recipes(data),
        "effects": _effects(data),
        "cumulative": _cumulative(data),
        "per_class": _per_class(data["best"], "Scores by class"),
        "confusion": _confusion(data["best"], data["classes"], "Confusion matrix"),
        "learning_curve": _learning_curve(data),
        "calibration": _calibration(data["calibration"]),
        "corpus": _corpus(data["corpus"]),
    }
    if test := data["test"]:
        found["test_per_class"] = _per_class(test, "Scores by class, on the test rows")
        found["test_confusion"] = _confusion(test, data["classes"], "Confusion matrix, on the test rows")
    papers = data["preset"]["tables"] if data.get("preset") else []
    names = distinct([*found, *(table["name"] for table in papers)])
    return dict(zip(names, [*found.values(), *map(preset_table, papers)], strict=True))


def text_tables(data: Data) -> dict[str, Table]:
    """The tables that quote the corpus. They are for working with, so they are not typeset."""
    strongest = [
        {"label": side["label"], **word} for side in data["strongest_words"] for word in side["words"]
    ]
    doubtful = ("row", "label", "predicted", "confidence", "text")
    return {
        "strongest_words": Table("Strongest words", _hidden(strongest, "label", "word", "weight", "count")),
        "suspects": Table("Suspect labels", _hidden(data["suspects"], *doubtful)),
        "mistakes": Table("Confident mistakes", _hidden(data["mistakes"], *doubtful)),
    }


def preset_table(table: Data) -> Table:
    columns = []
    for place, name in enumerate(table["columns"]):
        values = [row[place] for row in table["rows"]]
        columns.append(Column(name, name, values, _three_decimals, place > 0 and any(map(is_number, values))))
    return Table(table["title"], columns, table["note"])


def metric_heading(data: Data) -> str:
    title = words.metric_title(data)
    return title[0].upper() + title[1:]


def _three_decimals(value: Any) -> str:
    return f"{value:z.3f}" if isinstance(value, float) else str(value)


def _text(entries: Sequence[Data], key: str, title: str) -> Column:
    return Column(key, title, [entry[key] for entry in entries])


def _numbers(
    entries: Sequence[Data], key: str, title: str | None, shown: Callable[[Any], str] = points
) -> Column:
    return Column(key, title, [entry[key] for entry in entries], shown, numeric=True)


def _hidden(entries: Sequence[Data], *keys: str) -> list[Column]:
    return [Column(key, None, [entry[key] for entry in entries], show) for key in keys]


def _recipes(data: Data) -> Table:
    """The scores come first, so that a phone shows them without scrolling."""
    recipes, metric, chosen = data["recipes"], data["metric"], data["best"]["index"]
    places = range(len(recipes))
    scores = [key for key in dict.fromkeys((metric, *_SCORES)) if key in recipes[0]]
    columns = [
        Column("recipe", "No.", places),
        _numbers(recipes, metric, metric_heading(data)),
        _numbers(recipes, "low", "Low"),
        _numbers(recipes, "high", "High"),
    ]
    for key in scores:
        if data["test"]:
            tested = [each["test"][key] for each in recipes]
            columns.append(Column(f"test_{key}", "Test" if key == metric else None, tested, points, True))
        if any(leaky := [each.get(f"leaky_{key}") for each in recipes]):
            columns.append(Column(f"leaky_{key}", "Leaky" if key == metric else None, leaky, points, True))
    columns += [_numbers(recipes, key, "Accuracy" if key == "accuracy" else None) for key in scores[1:]]
    columns += [
        *_choices(recipes),
        _numbers(recipes, "features", "Features", count),
        Column("chosen", None, [place == chosen for place in places]),
    ]
    for side, label in enumerate(data["classes"]):
        columns.append(Column(f"f1_{label}", None, [each["class_f1"][side] for each in recipes]))
    for fold, on_fold in enumerate(zip(*(each["fold_scores"] for each in recipes), strict=True), 1):
        columns.append(Column(f"fold_{fold}", None, on_fold))
    note = (
        f"Recipe {chosen} was chosen. The scores are cross-validated, and not corrected for picking. "
        f"Low and high bound the 95% interval of {words.metric_title(data)}."
    )
    return Table("All recipes", columns, note)


def _choices(recipes: Sequence[Data]) -> Iterator[Column]:
    """A key that is constant or only follows the classifier, as the weighting does, is left to the frame."""
    for key in recipes[0]["recipe"]:
        values = [each["recipe"][key] for each in recipes]
        varied = any(key in each["changes"] for each in recipes) and values.count(values[0]) < len(values)
        yield Column(key, key if varied else None, values, show)


def _effects(data: Data) -> Table:
    effects = data["effects"]
    columns = [
        *_hidden(effects, "step", "from", "to"),
        _text(effects, "title", "Step"),
        _numbers(effects, "delta", "Change", signed),
        _numbers(effects, "low", "Low", signed),
        _numbers(effects, "high", "High", signed),
        *([_numbers(effects, "test_delta", "Test", signed)] if data["test"] else []),
        _text(effects, "verdict", "Verdict"),
        _numbers(effects, "pairs", None),
    ]
    if any("texts_per_second" in effect for effect in effects):
        for end in ("from", "to"):
            speeds = [effect.get("texts_per_second", {}).get(end) for effect in effects]
            columns.append(Column(f"texts_per_second_{end}", None, speeds))
    note = (
        f"Points of {words.metric_title(data)} gained or lost, with the 95% interval: the mean over pairs of "
        "recipes that differ only in that step."
    )
    return Table("What each step does", columns, note)


def _cumulative(data: Data) -> Table:
    stages, metric = data["cumulative"], data["metric"]
    columns = [*_hidden(stages, "step"), _text(stages, "title", "Step added")]
    for classifier in dict.fromkeys(name for stage in stages for name in stage["recipes"]):
        places = [stage["recipes"].get(classifier) for stage in stages]
        recipes = [None if place is None else data["recipes"][place] for place in places]
        scores = [each and each[metric] for each in recipes]
        columns.append(Column(classifier, classifier, scores, points, numeric=True))
        if data["test"]:
            scores = [each and each["test"][metric] for each in recipes]
            columns.append(Column(f"test_{classifier}", f"{classifier}, test", scores, points, numeric=True))
    note = f"{metric_heading(data)} of each classifier. Each row keeps the steps above it."
    return Table("From raw text, one step at a time", columns, note)


def _per_class(scored: Data, title: str) -> Table:
    classes = scored["per_class"]
    scores = [_numbers(classes, key, key.capitalize()) for key in ("precision", "recall", "f1")]
    columns = [_text(classes, "label", "Class"), *scores, _numbers(classes, "rows", "Rows", count)]
    return Table(title, columns, "Precision, recall and F1 are out of 100.")


def _confusion(scored: Data, classes: Sequence[Any], title: str) -> Table:
    answers = zip(map(str, [*classes, OTHER]), zip(*scored["confusion"], strict=True), strict=False)
    columns = [Column(name, name, cells, count, numeric=True) for name, cells in answers]
    note = "Rows are the true class, columns the answer."
    if len(columns) > len(classes):
        note += " The last column counts the texts that were given no class."
    return Table(title, [Column("label", "True class", classes), *columns], note)


def _learning_curve(data: Data) -> Table:
    curve = data["learning_curve"]["points"]
    columns = [
        _numbers(curve, "rows", "Training rows", count),
        _numbers(curve, "score", metric_heading(data)),
    ]
    return Table("Learning curve", columns, words.more_data(data))


def _calibration(calibration: Data) -> Table:
    bins = calibration["bins"]
    columns = [_numbers(bins, key, key.capitalize()) for key in ("confidence", "accuracy")]
    note = (
        "Stated confidence and the share of right answers differ by "
        f"{points(calibration['error'])} points on average."
    )
    return Table("Calibration", [*columns, _numbers(bins, "rows", "Rows", count)], note)


def _corpus(corpus: Data) -> Table:
    numbers = corpus["statistics"]
    measures = {
        "Rows": corpus["rows"],
        "Words": numbers["words"],
        "Distinct words": numbers["distinct_words"],
        "Characters per word": numbers["characters_per_word"],
        "Words per sentence": numbers["words_per_sentence"],
        "Words per text": numbers["words_per_document"],
    }
    values = Column("value", "Value", list(measures.values()), _count_or_mean, numeric=True)
    return Table("Corpus statistics", [Column("measure", "Measure", list(measures)), values])


def _count_or_mean(value: float) -> str:
    return f"{value:.2f}" if isinstance(value, float) else count(value)
