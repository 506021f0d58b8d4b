"""The word lists that ship with each language."""

from functools import cache
from pathlib import Path


def entries(text: str) -> tuple[str, ...]:
    """A list's lines, without blank ones and `# comments`."""
    lines = (line.strip() for line in text.split("\n"))
    return tuple(line for line in lines if line and line != "#" and not line.startswith("# "))


def shipped_path(code: str, name: str) -> Path:
    return Path(__file__).parent / code / name


@cache
def shipped(code: str, name: str) -> tuple[str, ...]:
    """The entries of `<code>/<name>`; none if that language has no such list."""
    path = shipped_path(code, name)
    return entries(path.read_text(encoding="utf-8")) if path.is_file() else ()
