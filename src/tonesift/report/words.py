"""A study's findings in plain sentences, for the terminal and the report alike."""

from collections.abc import Mapping, Sequence
from typing import Any

from tonesift.metrics import METRICS
from tonesift.recipe import show


def points(fraction: float) -> str:
    return f"{100 * fraction:.1f}"


def signed(fraction: float) -> str:
    return f"{round(100 * fraction, 1) + 0:+.1f}"


def metric_title(data: Mapping[str, Any]) -> str:
    return METRICS[data["metric"].replace("_", "-")]


def recipe_name(changes: Mapping[str, Any]) -> str:
    return " ".join(f"{key}={show(value)}" for key, value in changes.items()) or "the default blend"


def _listed(titles: Sequence[str]) -> str:
    first, *others = titles
    names = [first, *(title[0].lower() + title[1:] for title in others)]
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"


def _guessing(data: Mapping[str, Any]) -> bool:
    best = data["best"]
    return bool(best["balanced_accuracy"] - (best[data["metric"]] - best["low"]) <= 1 / len(data["classes"]))


def verdict(data: Mapping[str, Any]) -> list[str]:
    """What won and how well, then what the steps did."""
    best, key, title = data["best"], data["metric"], metric_title(data)
    kept = best["is_default"] and len(data["recipes"]) > 1
    sentences = [
        f"{'No recipe clearly beats' if kept else 'The best recipe is'} {recipe_name(best['changes'])}. "
        f"Expect {title} of {points(best[key])} (95% interval {points(best['low'])} to "
        f"{points(best['high'])}) on new text like this; always answering “{data['baseline']['label']}” "
        f"gives {points(data['baseline'][key])}."
    ]
    if _guessing(data):
        sentences.append("That is not clearly better than guessing: check the labels, or add rows.")
    clear = []
    for word in ("help", "hurt"):
        if titles := [effect["title"] for effect in data["effects"] if effect["verdict"] == f"{word}s"]:
            clear.append(f"{_listed(titles)} {word}{'s' * (len(titles) == 1)}.")
    plain = {each["recipe"]["classifier"] for each in data["recipes"] if each["recipe"] != best["recipe"]}
    if clear and best["recipe"]["classifier"] == "blend" and "blend" not in plain:
        clear[0] = f"With the plain classifiers, {clear[0][0].lower()}{clear[0][1:]}"
    if data["effects"]:
        sentences.append(" ".join(clear) or "No step clearly helps or hurts on this data.")
    if test := data["test"]:
        sentences.append(
            f"On the {test['rows']:,} test rows it gets {points(test[key])} ({points(test['low'])} to "
            f"{points(test['high'])})." + overlap(data)
        )
    return sentences


def overlap(data: Mapping[str, Any]) -> str:
    test = data["test"]
    if not test["overlap"]:
        return ""
    without = (
        f"; without them it gets {points(test['without_overlap'][data['metric']])}"
        if test["without_overlap"]
        else ""
    )
    return f" Test texts that are also in the training file: {test['overlap']:,}{without}."


def more_data(data: Mapping[str, Any]) -> str | None:
    gain = data["learning_curve"]["gain_from_doubling"]
    if gain is None or _guessing(data):
        return None
    if gain < 0.003:
        return "The learning curve is flat: more rows of this kind would add little."
    return f"By the learning curve, twice the rows would add roughly {points(gain)} points."
