"""A study's report, from its results alone."""

from collections.abc import Mapping, Sequence
from typing import Any

from markupsafe import Markup

from tonesift.report import method, quotes, words
from tonesift.report.charts import Series, line_chart
from tonesift.report.page import render
from tonesift.report.tables import metric_heading, preset_table, study_tables

_LEAST_REACH = 0.01  # of the forest plot, so that tiny effects look tiny
_LEAST_SPAN = 0.05  # of the learning curve, so that a flat one looks flat


def report(data: Mapping[str, Any]) -> str:
    """The whole of report.html."""
    preset = data.get("preset")
    return render(
        "study.html",
        **_shared(data),
        language=method.language_name(data),
        retrain=data.get("command") or method.python_call(data),
        paragraph=method.paragraph(data),
        agreement=method.agreement(data),
        forest=_forest_scale(data["effects"]),
        learning_chart=_learning_chart(data),
        calibration_chart=_calibration_chart(data["calibration"]["bins"]),
        preset=preset,
        preset_tables=list(map(preset_table, preset["tables"])) if preset else [],
        preset_charts=[(curve["title"], _preset_chart(curve)) for curve in preset["curves"]]
        if preset
        else [],
        quotes=quotes,
    )


def notebook(data: Mapping[str, Any]) -> str:
    """The answer as a fragment with no style or script, which takes on the notebook's own look."""
    return render("notebook.html", **_shared(data))


def _shared(data: Mapping[str, Any]) -> dict[str, Any]:
    recipes = data["recipes"]
    return {
        "data": data,
        "tables": study_tables(data),
        "verdict": words.verdict(data),
        "metric": metric_heading(data),
        "ranking": sorted(range(len(recipes)), key=lambda place: -recipes[place][data["metric"]]),
        "words": words,
    }


def _forest_scale(effects: Sequence[Mapping[str, Any]]) -> dict[str, float]:
    """A value is drawn at `zero + value * unit` percent of the plot's width."""
    values = [effect.get(key, 0) for effect in effects for key in ("low", "high", "test_delta")]
    low, high = min([-_LEAST_REACH, *values]), max([_LEAST_REACH, *values])
    unit = 92 / (high - low)
    return {"zero": 4 - low * unit, "unit": unit}


def _learning_chart(data: Mapping[str, Any]) -> Markup:
    curve = data["learning_curve"]["points"]
    rows, scores = [point["rows"] for point in curve], [point["score"] for point in curve]
    margin = max(_LEAST_SPAN - (max(scores) - min(scores)), 0.02) / 2
    return line_chart(
        [Series("", rows, [100 * score for score in scores])],
        title="Learning curve",
        x_label="Training rows",
        y_label=metric_heading(data),
        x_ticks=rows,
        y_limits=(100 * max(min(scores) - margin, 0), 100 * min(max(scores) + margin, 1)),
        log_x=True,
    )


def _calibration_chart(bins: Sequence[Mapping[str, Any]]) -> Markup:
    stated, right = ([100 * each[key] for each in bins] for key in ("confidence", "accuracy"))
    diagonal = [min(stated) // 10 * 10, 100]
    return line_chart(
        [Series("This model", stated, right), Series("Perfect calibration", diagonal, diagonal, guide=True)],
        title="Calibration",
        x_label="Stated confidence, %",
        y_label="Right answers, %",
    )


def _preset_chart(curve: Mapping[str, Any]) -> Markup:
    series = [Series(line["name"], line["x"], line["y"]) for line in curve["series"]]
    return line_chart(series, title=curve["title"], x_label=curve["x_label"], y_label=curve["y_label"])
