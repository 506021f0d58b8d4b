"""A text after each preprocessing step."""

from dataclasses import replace
from typing import Any

from tonesift.text.steps import Steps, speller
from tonesift.text.tokens import encode


def stages(text: str, steps: Steps) -> list[dict[str, Any]]:
    """Each step's name and the tokens after it. The stem's entry also says which rules fired."""
    encoded, recipe = encode([text]), steps.recipe
    found = [("cut", speller(steps.rules, clean=False, normalize=False).cut(encoded))]
    if recipe.clean != "none":
        found.append(("clean", speller(steps.rules, normalize=False).cut(encoded)))
    if recipe.normalize:
        found.append(("normalize", steps.speller.cut(encoded)))
    found += steps.trace(found[-1][1])
    shown: list[dict[str, Any]] = [{"step": name, "tokens": tokens.tolist()[0]} for name, tokens in found]
    if steps.stemmer:
        before = found[-2][1]
        words = replace(before, negated=before.negated & False).tolist()[0]
        shown[-1]["rules"] = {word: rules for word in words if (rules := steps.stemmer.rules_fired(word))}
    return shown
