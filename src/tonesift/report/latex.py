"""A table as a LaTeX fragment that pdfLaTeX, XeLaTeX and LuaLaTeX all compile, whatever is in its cells."""

import re
from collections.abc import Iterable

from tonesift.data.printable import printable
from tonesift.report.table import Table

_MOST_ROWS_ON_A_PAGE = 40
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
    '"': r"\texttt{\char34}",
}
# What pdfLaTeX sets with no further package: ASCII, most accented Latin letters, and common marks.
_SETTABLE = " -~À-ÏÑ-Ýß-ïñ-ýÿ-ăĆ-ďĒ-ėĚ-ĥĨ-ĭİıŁ-ňŌ-ťŨ-űŴ-ž¬°±²³¹–—‘’“”…"
_PIECE = re.compile(f"(?P<foreign>[^{_SETTABLE}]+(?: +[^{_SETTABLE}]+)*)|-(?=-)|.")
_NONLATIN = r"\providecommand{\nonlatin}[2]{\ifdefined\Umathcode#1\else#2\fi}"


def signature(name: str) -> str:
    """The first line of a table's file, by which a later run knows that it may remove the file."""
    return f"% The table {name}, written by tonesift. Needs \\usepackage{{booktabs,graphicx,longtable}}.\n"


def escape(text: str) -> str:
    """Other scripts become \\nonlatin{text}{code points}, as pdfLaTeX would stop at the text itself."""

    def escaped(match: re.Match[str]) -> str:
        if run := match["foreign"]:
            codes = " ".join(f"U+{ord(letter):04X}" for letter in run if letter != " ")
            return f"\\nonlatin{{{run}}}{{{codes}}}"
        return "-{}" if text.startswith("--", match.start()) else _SPECIAL.get(match[0], match[0])

    text = printable(text)
    return _PIECE.sub(escaped, text)


def latex(name: str, table: Table) -> str:
    columns = table.titled
    layout = "".join("r" if column.numeric else "l" for column in columns)
    head = ["\\toprule", _row(str(column.title) for column in columns), "\\midrule"]
    body = [*(_row(column.shown(row) for column in columns) for row in table.rows), "\\bottomrule"]
    title = escape(table.title)
    caption = f"\\caption[{{{title}}}]{{{title}.{f' {escape(table.note)}' if table.note else ''}}}"
    caption += f"\\label{{tab:{name}}}"
    if len(table.rows) > _MOST_ROWS_ON_A_PAGE:
        lines = [
            "\\begingroup\\scriptsize\\setlength{\\tabcolsep}{2pt}",
            f"\\begin{{longtable}}{{{layout}}}",
            f"{caption} \\\\",
            *(*head, "\\endfirsthead", *head, "\\endhead", *body),
            "\\end{longtable}",
            "\\endgroup",
        ]
    else:
        lines = [
            "\\begin{table}[htbp]\\centering",
            caption,
            "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%",
            f"\\begin{{tabular}}{{{layout}}}",
            *head,
            *body,
            "\\end{tabular}}",
            "\\end{table}",
        ]
    fragment = "\n".join(lines) + "\n"
    return signature(name) + f"{_NONLATIN}\n" * ("\\nonlatin" in fragment) + fragment


def _row(cells: Iterable[str]) -> str:
    return " & ".join(re.sub(r"^-(?=[\d.]+$)", "$-$", escape(cell)) for cell in cells) + " \\\\"
