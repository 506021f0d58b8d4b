"""Measure which preprocessing helps, train a small sentiment model, and label text fast."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tonesift.api.corpus import Corpus, inspect, read
    from tonesift.api.models import evaluate, tokenize, train
    from tonesift.api.results import Study
    from tonesift.api.stop_lists import stopwords
    from tonesift.api.studies import study
    from tonesift.api.summaries import Summary, summary
    from tonesift.errors import DataError, ModelError, RecipeError, TonesiftError, TonesiftWarning
    from tonesift.model.builtin import builtin
    from tonesift.model.file import load
    from tonesift.model.model import Model
    from tonesift.recipe import Recipe

__version__ = "0.1.0"
__all__ = [
    "Corpus",
    "DataError",
    "Model",
    "ModelError",
    "Recipe",
    "RecipeError",
    "Study",
    "Summary",
    "TonesiftError",
    "TonesiftWarning",
    "builtin",
    "evaluate",
    "inspect",
    "load",
    "read",
    "stopwords",
    "study",
    "summary",
    "tokenize",
    "train",
]

# Each name is imported on first use, so that `tonesift --help` starts at once.
_HOMES = {
    "api.corpus": ("Corpus", "inspect", "read"),
    "api.models": ("evaluate", "tokenize", "train"),
    "api.results": ("Study",),
    "api.stop_lists": ("stopwords",),
    "api.studies": ("study",),
    "api.summaries": ("Summary", "summary"),
    "errors": ("DataError", "ModelError", "RecipeError", "TonesiftError", "TonesiftWarning"),
    "model.builtin": ("builtin",),
    "model.file": ("load",),
    "model.model": ("Model",),
    "recipe": ("Recipe",),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"tonesift.{module}"), name)
    raise AttributeError(f"module 'tonesift' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
