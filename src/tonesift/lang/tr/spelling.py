"""Turkish as it is typed on a keyboard that lacks its letters."""

FOLD: dict[str, str] = dict(zip("çğıöşüâîû", "cgiosuaiu", strict=True))
_TABLE = str.maketrans(FOLD)


def fold(text: str) -> str:
    return text.translate(_TABLE)
