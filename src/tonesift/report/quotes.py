"""Users' texts laid out for a page: their direction, their marked words, and what each step changed."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

_FAINTEST, _STRONGEST = 1, 3


def direction(text: str) -> str:
    """By most words. A browser goes by the first letter, which in an Arabic tweet is often a user name's."""
    votes: Counter[bool] = Counter()
    for word in text.split():
        kinds = set(map(unicodedata.bidirectional, word))
        if kinds & {"AL", "R"} or ("L" in kinds and not word.startswith(("@", "http"))):
            votes[bool(kinds & {"AL", "R"})] += 1
    return "rtl" if votes[True] and votes[True] >= votes[False] else "ltr"


def marked(text: str, spans: Sequence[Mapping[str, Any]]) -> Iterator[tuple[str, int]]:
    """The whole text in pieces, each with its weight: 0 for plain, up to ±3 for or against the answer."""
    largest, done = max((abs(span["value"]) for span in spans), default=0), 0
    for span in sorted(spans, key=lambda span: span["start"]):
        start = max(span["start"], done)
        if span["end"] > start and span["value"]:
            strength = max(_FAINTEST, round(_STRONGEST * abs(span["value"]) / largest))
            yield text[done:start], 0
            yield text[start : span["end"]], strength if span["value"] > 0 else -strength
            done = span["end"]
    yield text[done:], 0


def changes(stages: Sequence[Mapping[str, Any]]) -> Iterator[tuple[str, list[tuple[str, bool]]]]:
    """Each step that changed the text, and its tokens, each with whether it is new."""
    before = None
    for stage in stages:
        if (tokens := stage["tokens"]) != before:
            yield stage["step"], [(token, before is not None and token not in before) for token in tokens]
        before = tokens
