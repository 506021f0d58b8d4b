"""How a study was done, as a paragraph for a paper; and how to train its winner again."""

from collections.abc import Mapping
from typing import Any

from tonesift.lang.registry import BUILT_IN, language
from tonesift.report import words


def language_name(data: Mapping[str, Any]) -> str:
    return language(data["lang"]).name if data["lang"] in BUILT_IN else f"language {data['lang']}"


def agreement(data: Mapping[str, Any]) -> str | None:
    if not (found := (data.get("reading") or {}).get("agreement")):
        return None
    kappa = "" if found["kappa"] is None else f" ({found['method']}’s κ = {found['kappa']:.2f})"
    return (
        f"Each label is the majority vote of {found['raters']} raters. On the {found['rows']:,} rows that "
        f"two or more labelled, {found['agreement']:.0%} of pairs of raters agreed{kappa}."
    )


def paragraph(data: Mapping[str, Any]) -> str:
    method, metric, recipes = data["method"], words.metric_title(data), len(data["recipes"])
    samples = f"{method['bootstrap_samples']:,} bootstrap samples"
    classifiers = ", ".join(dict.fromkeys(each["recipe"]["classifier"] for each in data["recipes"]))
    sentences = [
        f"The corpus has {data['rows']:,} texts in {language_name(data)} and {len(data['classes'])} classes.",
        agreement(data),
        f"We scored {f'{recipes:,} combinations' if recipes > 1 else 'one combination'} of preprocessing and "
        f"classifier ({classifiers}), or recipe{'s' * (recipes > 1)}, by {metric}, pooled over stratified "
        f"{method['folds']}-fold cross-validation with seed {method['seed']}.",
        method["sampled_rows"]
        and f"The comparison used a stratified sample of {method['sampled_rows']:,} rows; the chosen recipe "
        "was then scored on all rows.",
        "Texts that are equal after normalisation shared a fold, and vocabularies, weights and feature "
        "selection were learnt from the training folds only.",
        method["pool_rows"] and f"A pool of {method['pool_rows']:,} unlabelled texts was also supplied.",
        f"Intervals come from {samples} of the out-of-fold predictions, drawn by group of equal texts.",
    ]
    if data["effects"]:
        sentences.append(
            "A step’s effect is the mean difference between recipes that differ only in it. Its standard "
            f"error was multiplied by {method['widening']:g} to allow for variation in the training rows, "
            f"and it is said to help or hurt only if the 95% intervals of {metric} and of balanced accuracy "
            "both lie on that side of zero."
        )
    if recipes > 1:
        sentences += [
            "The recipe with the highest score was chosen."
            if method["default_index"] is None
            else "The default recipe was kept unless another beat it by more than the 95% margin of their "
            f"difference, widened by {method['widening']:g}.",
            "The reported score is corrected for that choice, by repeating it on each bootstrap sample and "
            "scoring the rows left out (Tsamardinos, Greasidou and Borboudakis, 2018); uncorrected, it is "
            f"{words.points(data['best']['uncorrected'])}.",
        ]
    if data["test"]:
        sentences.append(
            f"Every recipe was also trained on all rows and scored on {data['test']['rows']:,} test rows, "
            "which played no part in the choice."
        )
    versions = ", ".join(f"{name} {version}" for name, version in method["versions"].items())
    return " ".join([*filter(None, sentences), f"Software: {versions}."])


def python_call(data: Mapping[str, Any]) -> str:
    changes, method = data["best"]["changes"], data["method"]
    arguments = ["texts", "labels", f"lang={data['lang']!r}"]
    arguments += [f"seed={method['seed']}"] * bool(method["seed"]) + ["pool=pool"] * bool(method["pool_rows"])
    arguments += [f"{key}={_argument(key, value)}" for key, value in changes.items()]
    return f"tonesift.train({', '.join(arguments)})"


def _argument(key: str, value: Any) -> str:
    if key in ("stop_words", "lexicon") and isinstance(value, list):  # too long to print
        return f"result.best.recipe[{key!r}]"
    if key == "stem" and str(value).startswith("function"):
        name = value.removeprefix("function").strip()
        return name if name.isidentifier() else "your_stemmer"
    return repr(value)
