"""Cutting spelt pieces into words, numbers, emoji, links and punctuation."""

import numpy as np

from tonesift.kernels import Array, inline, kernel
from tonesift.recipe import PATTERNS
from tonesift.text.alphabet import (
    ARABIC,
    DIGIT,
    EMOJI,
    FLAG,
    IDEOGRAPH,
    JOINER,
    LETTER,
    MARK,
    SORT_SHIFT,
    SPACE,
)
from tonesift.text.strings import Strings

# A token's kind. 1 to 13 are the punctuation patterns, by their numbers in Parlar 2019.
OTHER_MARK, EMOTICON, PICTURE, PLACEHOLDER, WORD, ARABIC_WORD = range(14, 20)
KINDS = 20
LONGEST_WORD = 64  # A longer run of letters becomes several words, so nothing is lost.

_CODE = (1 << SORT_SHIFT) - 1
_APOSTROPHE, _AT, _HASH, _HYPHEN, _DOT, _COMMA, _SLASH, _COLON = b"'@#-.,/:"
_ALONE, _REPEATS, _TO_SPACE = 1, 2, 4  # No letter may follow; the last character repeats; runs to a space.


def _forms() -> tuple[Array, Array, Array]:
    """Fixed spellings, longest first: what is typed, what it becomes, and (kind, flags)."""
    forms = [
        (link, "<link>", PLACEHOLDER, _TO_SPACE) for link in ("http://", "https://", "www.", "pic.twitter")
    ]
    for kind, pattern in enumerate(PATTERNS, 1):
        forms.append((pattern, pattern, kind, _REPEATS if len(pattern) > 1 else 0))
    forms += [(":-)", ":)", 1, _REPEATS), (":-(", ":(", 2, _REPEATS)]
    faces = (":d", ":p", ";)", ":/", ":'(", ":')", ":*", "<3", "</3", "^_^", "^^", "-_-")
    forms += [(face, face, EMOTICON, _ALONE | _REPEATS) for face in faces]
    forms += [(face[0] + "-" + face[1], face, EMOTICON, _ALONE | _REPEATS) for face in faces[:4]]
    forms.sort(key=lambda form: -len(form[0]))
    forms.append(("", "<user>", PLACEHOLDER, 0))
    typed, written = (
        np.array([list(str(form[column]).encode().ljust(12, b"\0")) for form in forms], np.int32)
        for column in (0, 1)
    )
    return typed, written, np.array([form[2:] for form in forms])


_TYPED, _WRITTEN, _TRAITS = _forms()
_USER = len(_TYPED) - 1
_STARTS_FORM = np.isin(np.arange(128), _TYPED[:, 0])
_UNDERSCORE = ord("_")


@inline
def _sort_at(spelt: Array, at: int, end: int) -> int:
    return spelt[at] >> SORT_SHIFT if at < end else SPACE


@inline
def _write(data: Array, used: int, character: int) -> int:
    code = character & _CODE
    if code < 0x80:
        data[used] = code
        return used + 1
    following = 1 + (code >= 0x800) + (code >= 0x10000)
    data[used] = (0xFF80 >> following) & 0xFF | code >> 6 * following
    for byte in range(following):
        data[used + 1 + byte] = 0x80 | code >> 6 * (following - 1 - byte) & 0x3F
    return used + 1 + following


@kernel
def _fixed_form(spelt: Array, start: int, end: int, clean: bool) -> tuple[int, int]:
    """The number of the fixed form at `start` and the position after it, or -1."""
    if spelt[start] & _CODE == _AT and clean:
        at = start + 1
        while LETTER <= _sort_at(spelt, at, end) <= MARK or (at < end and spelt[at] & _CODE == _UNDERSCORE):
            at += 1
        return (_USER if at > start + 1 else -1), at
    for form in range(_USER):
        at = start
        while at < end and _TYPED[form, at - start] and spelt[at] & _CODE == _TYPED[form, at - start]:
            at += 1
        flags = _TRAITS[form, 1]
        if _TYPED[form, at - start] or (flags & _TO_SPACE and not clean):
            continue
        while at < end and (
            (flags & _REPEATS and spelt[at] == spelt[at - 1])
            or (flags & _TO_SPACE and spelt[at] >> SORT_SHIFT not in (SPACE, EMOJI))
        ):
            at += 1
        if not (flags & _ALONE and LETTER <= _sort_at(spelt, at, end) <= DIGIT):
            return form, at
    return -1, start


@inline
def _word(spelt: Array, at: int, end: int, repeat_to: int, data: Array, used: int) -> tuple[int, int]:
    """Write the word that begins at `at`; return the position after it and the bytes used."""
    arabic = spelt[at] >> SORT_SHIFT == ARABIC
    length = 0
    while at < end and length < LONGEST_WORD:
        character, sort, run = spelt[at], spelt[at] >> SORT_SHIFT, 1
        if sort in (LETTER, ARABIC, DIGIT) and (sort == ARABIC) != arabic:
            break
        if repeat_to and sort in (LETTER, ARABIC):
            while at + run < end and spelt[at + run] == character:
                run += 1
        elif not LETTER <= sort <= MARK and sort != JOINER:
            code, following = character & _CODE, _sort_at(spelt, at + 1, end)
            in_number = following == DIGIT == spelt[at - 1] >> SORT_SHIFT
            if arabic or not (
                (code == _APOSTROPHE and following == LETTER)
                or (in_number and code in (_DOT, _COMMA, _SLASH, _COLON))
            ):
                break
        for _ in range(0 if sort == JOINER else run if run < 3 else repeat_to):
            used = _write(data, used, character)
            length += 1
        at += run
    return at, used


@kernel
def _cut(
    spelt: Array, offsets: Array, clean: bool, repeat_to: int, data: Array, tokens: Array, counts: Array
) -> int:
    """A row of `tokens` is: start and end in `data`, kind, first character and the one after the last."""
    count = used = 0
    for piece in range(len(offsets) - 1):
        at, end = offsets[piece], offsets[piece + 1]
        while at < end:
            start, begun = at, used
            code, sort = spelt[at] & _CODE, spelt[at] >> SORT_SHIFT
            form, after = -1, at
            if code == _AT or (code < 128 and _STARTS_FORM[code]):
                form, after = _fixed_form(spelt, at, end, clean)
            if form >= 0:
                at, kind = after, _TRAITS[form, 0]
                while _WRITTEN[form, used - begun]:
                    data[used] = _WRITTEN[form, used - begun]
                    used += 1
            elif LETTER <= sort <= DIGIT:
                at, used = _word(spelt, at, end, repeat_to, data, used)
                kind = ARABIC_WORD if sort == ARABIC else WORD
            else:
                at += 1
                before_word = LETTER <= _sort_at(spelt, at, end) <= DIGIT
                after_word = start > offsets[piece] and LETTER <= spelt[start - 1] >> SORT_SHIFT <= MARK
                joins = (code == _HASH and clean) or (code == _HYPHEN and after_word)
                if sort in (SPACE, MARK, JOINER) or code == _UNDERSCORE or (joins and before_word):
                    continue
                used = _write(data, used, code)
                kind = WORD if sort == IDEOGRAPH else PICTURE if sort in (EMOJI, FLAG) else OTHER_MARK
                if sort == FLAG and _sort_at(spelt, at, end) == FLAG:
                    used = _write(data, used, spelt[at])
                    at += 1
                while (
                    sort == EMOJI
                    and _sort_at(spelt, at, end) == JOINER
                    and _sort_at(spelt, at + 1, end) == EMOJI
                    and at - start < LONGEST_WORD
                ):
                    used = _write(data, _write(data, used, spelt[at]), spelt[at + 1])
                    at += 2
                while kind == OTHER_MARK and at < end and spelt[at] == spelt[start]:
                    at += 1
            tokens[count, 0], tokens[count, 1], tokens[count, 2] = begun, used, kind
            tokens[count, 3], tokens[count, 4] = start, at
            count += 1
        counts[piece + 1] = count
    return count


def cut(spelt: Array, offsets: Array, *, clean: bool, repeat_to: int) -> tuple[Strings, Array, Array, Array]:
    """The tokens, their kinds, their spans in `spelt`, and where each piece's tokens begin.

    A run of three or more equal letters is cut to `repeat_to`; 0 leaves it.
    """
    data, tokens = (
        np.empty(4 * len(spelt), np.uint8),
        np.empty((len(spelt), 5), np.int32 if len(spelt) < 2**29 else np.int64),
    )
    counts = np.zeros(len(offsets), np.int64)
    tokens = tokens[: _cut(spelt, offsets, clean, repeat_to, data, tokens, counts)]
    starts, ends = tokens[:, 0].astype(np.int64), tokens[:, 1].astype(np.int64)
    used = ends[-1] if len(ends) else 0
    return Strings(data[:used], starts, ends), tokens[:, 2], tokens[:, 3:], counts
