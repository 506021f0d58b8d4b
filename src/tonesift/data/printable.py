"""Users' text, made safe to show in a terminal."""

import re

# C0 and C1 controls, line separators, bidi embeddings, overrides and isolates, and lone surrogates.
# The direction marks and joiners of ordinary Arabic and emoji reorder nothing around them, so they stay.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str, *, lines: bool = False) -> str:
    """`text` with control codes and bidi overrides spelt out as escapes.

    Tabs and line breaks become spaces; `lines=True` keeps line feeds, for a message of several lines.
    """

    def spelt_out(match: re.Match[str]) -> str:
        code = match.group()
        if code == "\n" and lines:
            return code
        return " " if code in "\t\n\r" else code.encode("unicode_escape").decode()

    return _ACTIVE.sub(spelt_out, text)
