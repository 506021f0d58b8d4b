"""The errors that a user can cause, and mend."""

from collections.abc import Iterable
from difflib import get_close_matches


class TonesiftError(ValueError):
    """A mistake in the input. The command prints its message and exits 2."""


class DataError(TonesiftError):
    """A file, a column or a set of labels that cannot be used as it is."""


class RecipeError(TonesiftError):
    """An unknown key or value, or a combination that means nothing."""


class ModelError(TonesiftError):
    """A model that cannot be saved, loaded or run."""


class TonesiftWarning(UserWarning):
    """The result is valid, but the input is probably not what was meant."""


def nearest(given: str, valid: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest valid one, then all of them."""
    choices = list(valid)
    close = get_close_matches(given, choices, n=1, cutoff=0.5)
    guess = f"Did you mean {close[0]!r}? " if close else ""
    return f"{guess}Choose from: {', '.join(choices)}."
