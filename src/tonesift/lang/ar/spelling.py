"""Shoukry and Rafea's normaliser (their Table 1)."""

_TASHKEEL = map(chr, range(0x64B, 0x653))
_TATWEEL = "\u0640"
_LAM_ALEF_LIGATURES = map(chr, range(0xFEF5, 0xFEFD))

FOLD: dict[str, str] = {
    **dict.fromkeys((*_TASHKEEL, _TATWEEL), ""),
    **dict.fromkeys("ؤئ", "ء"),
    **dict.fromkeys("آأإ", "ا"),
    **dict.fromkeys(_LAM_ALEF_LIGATURES, "لا"),
    "ى": "ي",
    "ة": "ه",
}
_TABLE = str.maketrans(FOLD)


def fold(text: str) -> str:
    return text.translate(_TABLE)
