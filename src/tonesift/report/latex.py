"""A table as a LaTeX fragment that both pdfLaTeX and XeLaTeX compile, whatever is in its cells."""

import re
from collections.abc import Iterable

from tonesift.data.printable import printable
from tonesift.report.table import Column, Table

_ROWS_ON_A_PAGE, _LONGEST_UNWRAPPED = 36, 60
_SPECIAL = {
    **{mark: f"\\{mark}" for mark in "#$%&_{}"},
    **{mark: f"{{{mark}}}" for mark in "[]*"},  # after a row's \\ these would be its arguments
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "`": r"\textasciigrave{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "√": r"$\surd$",
    '"': r"\texttt{\char34}",
}
# What pdfLaTeX can set with no further package: ASCII, most accented Latin letters, and common marks.
_SETTABLE = " -~À-ÏÑ-Ýß-ïñ-ýÿ-ăĆ-ďĒ-ėĚ-ĥĨ-ĭİıŁ-ňŌ-ťŨ-űŴ-ž¬°±²³¹–—‘’“”…√×"
_PIECE = re.compile(f"(?P<foreign>[^{_SETTABLE}]+(?: +[^{_SETTABLE}]+)*)|(?P<dash>-(?=-))|.")
_NONLATIN = r"\providecommand{\nonlatin}[2]{\ifdefined\Umathcode#1\else#2\fi}"


def signature(name: str) -> str:
    """The first line of a table's file, by which a later run knows that it may remove the file."""
    return f"% The table {name}, written by tonesift. Needs \\usepackage{{booktabs,graphicx}}.\n"


def escape(text: str) -> str:
    """Other scripts become \\nonlatin{text}{code points}, as pdfLaTeX would stop at the text itself."""

    def escaped(match: re.Match[str]) -> str:
        if run := match["foreign"]:
            codes = " ".join(f"U+{ord(letter):04X}" for letter in run if letter != " ")
            return f"\\nonlatin{{{run}}}{{{codes}}}"
        return "-{}" if match["dash"] else _SPECIAL.get(match[0], match[0])

    return _PIECE.sub(escaped, printable(text))


def latex(name: str, table: Table) -> str:
    """A float, shrunk to the line's width if need be. A long table goes on over more floats, a page each."""
    columns, title = table.titled, escape(table.title)
    layout = "".join(_alignment(column, table.rows) for column in columns)
    note = f" {escape(table.note)}" if table.note else ""
    lines = []
    for start in range(0, max(len(table.rows), 1), _ROWS_ON_A_PAGE):
        rows = table.rows[start : start + _ROWS_ON_A_PAGE]
        lines += [
            "\\clearpage\n" * bool(start) + "\\begin{table}[htbp]\\centering",
            f"\\addtocounter{{table}}{{-1}}\\caption[]{{{title}, continued.}}"
            if start
            else f"\\caption[{{{title}}}]{{{title}.{note}}}\\label{{tab:{name}}}",
            "\\smallskip\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%",
            f"\\begin{{tabular}}{{{layout}}}",
            "\\toprule",
            _row(str(column.title) for column in columns),
            "\\midrule",
            *(_row(column.shown(row) for column in columns) for row in rows),
            "\\bottomrule",
            "\\end{tabular}}",
            "\\end{table}",
        ]
    fragment = "\n".join(lines) + "\n"
    return signature(name) + f"{_NONLATIN}\n" * ("\\nonlatin" in fragment) + fragment


def _alignment(column: Column, rows: range) -> str:
    if any(len(column.shown(row)) > _LONGEST_UNWRAPPED for row in rows):
        return "p{0.5\\linewidth}"
    return "r" if column.numeric else "l"


def _row(cells: Iterable[str]) -> str:
    return " & ".join(re.sub(r"^-(?=[\d.]+$)", "$-$", escape(cell)) for cell in cells) + " \\\\"
