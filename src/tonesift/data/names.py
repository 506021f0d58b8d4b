"""What a column's name says about its cells, and a label's name about its polarity."""

import re
import tomllib
import unicodedata
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Any

_LONGEST_NAME = 200
_WORD = re.compile(r"[^\W\d_]+|\d+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_SAME_LETTER = str.maketrans("ıةى", "iهي")
_COUNTS_AS: dict[str | None, str] = {"reply": "text", "seller": "other"}


def words_of(name: str) -> list[str]:
    """The words of a name, without case, accents or the Arabic article."""
    spaced = unicodedata.normalize("NFKD", _CAMEL_HUMP.sub(" ", name[:_LONGEST_NAME])).casefold()
    bare = "".join(letter for letter in spaced if not unicodedata.combining(letter))
    return [word.removeprefix("ال") for word in _WORD.findall(bare.translate(_SAME_LETTER))]


@cache
def _lists() -> dict[str, Any]:
    return tomllib.loads(files("tonesift.data").joinpath("names.toml").read_text(encoding="utf-8"))


@cache
def word_lists() -> dict[str, list[str]]:
    lists = {**_lists(), "polarity": " ".join(_lists()["polarity"].values())}
    return {role: words.split() for role, words in lists.items()}


@cache
def _polarity_of_word() -> dict[str, str]:
    lists = _lists()["polarity"]
    return {words_of(word)[0]: name for name in lists if name != "other" for word in lists[name].split()}


def polarity(label: object) -> str | None:
    """What a label's name says it is: "positive", "negative" or "neutral". A bare number says nothing."""
    return _polarity_of_word().get(" ".join(words_of(str(label))))


@cache
def _role_of_word() -> dict[str, str]:
    return {words_of(word)[0]: role for role, words in word_lists().items() for word in words}


def roles_of(name: str) -> list[str | None]:
    """Each word's list in names.toml."""
    return [_role_of_word().get(word) for word in words_of(name)]


def role_of(name: str) -> str | None:
    """What the column holds: `review_id` an id, `review_title` side text, `sentiment_text` text."""
    roles = [_COUNTS_AS.get(role, role) for role in roles_of(name)]
    if len(roles) > 4:  # a survey's question, in which "no" or "time" means nothing
        return "text" if "text" in roles else None
    # `sentiment_text` and `liked_text` are what was judged; `label_text` is the label spelt out.
    judged = set(roles) <= {"text", "qualifier", "label", "side_label"} and "label" not in words_of(name)
    if judged and roles[-1:] == ["text"]:
        return "text"
    order = ("id", "other", "rating", "label", "side_label", "vague_label", "side_text", "text")
    return next((role for role in order if role in roles), "other" if roles == ["qualifier"] else None)


def is_reply(name: str) -> bool:
    """`replyContent` and `Satıcı Yorumu` are the seller's words; `customer_response` is not."""
    roles = roles_of(name)
    if "seller" in roles:
        return "reply" in roles or "text" in roles
    return "reply" in roles and all(set(pair) != {"qualifier", "reply"} for pair in pairwise(roles))


def is_pattern(name: str) -> bool:
    """Whether Polars would take the name for a pattern that selects columns."""
    return name == "*" or (name.startswith("^") and name.endswith("$"))


def is_column_name(cell: str) -> bool:
    """Whether a cell is a usual name for a column, and not merely a text that holds such a word."""
    roles = roles_of(cell)
    if not roles or len(roles) > 4 or "polarity" in roles or cell.rstrip().endswith((".", "!", ":")):
        return False
    known = [role is not None for role in roles]
    return all(known) or (any(known) and re.fullmatch(r"[^\W\d]+_\w+", cell.strip()) is not None)
