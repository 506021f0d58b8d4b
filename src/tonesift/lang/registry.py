"""Finding a language by its code."""

import re
from functools import cache
from importlib import import_module

import Stemmer as snowball

from tonesift.errors import RecipeError
from tonesift.lang.language import Language, Rules
from tonesift.lang.stemmer import snowball_stemmer

BUILT_IN = ("en", "tr", "ar")
UNKNOWN = "und"  # ISO 639's "undetermined"
_ALIASES = {"eng": "en", "tur": "tr", "ara": "ar", "arb": "ar", "arz": "ar"}


@cache
def language(code: str) -> Language:
    """A built-in language; or the neutral rules, with a Snowball stemmer if there is one."""
    # "en-GB" and "tr_TR" are the same languages as "en" and "tr".
    match = re.fullmatch(r"([a-z]{2,3})([-_][a-z0-9]+)*", code.lower())
    if not match:
        raise RecipeError(f"{code!r} is not a language code. Give one such as {', '.join(BUILT_IN)} or de.")
    code = _ALIASES.get(match[1], match[1])
    if code in BUILT_IN:
        found: Language = import_module(f"tonesift.lang.{code}").LANGUAGE
        return found
    name = "another language" if code == UNKNOWN else repr(code)
    try:
        snowball.Stemmer(code)
    except KeyError:
        return Language(name, Rules(code), {})
    return Language(name, Rules(code), {"snowball": snowball_stemmer(code)})
