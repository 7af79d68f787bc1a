"""A table for pdflatex, which needs only the booktabs package."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import partial

from rocplots.inputs import warn
from rocplots.publish.tables.fitting import COMPUTER_MODERN, GAP, INDENT, SetTable, fitted, wrapped
from rocplots.publish.tables.model import PrintedTable
from rocplots.publish.tables.runs import runs_of

_SIZE = 8  # points
_POINTS_PER_MM = 72.27 / 25.4
_NARROWEST = 30  # ems, for the footnotes
# fmt: off
_MATHS = {
    "−": "-", "≥": r"\geq", "≤": r"\leq", "∞": r"\infty", "±": r"\pm", "×": r"\times",
    "·": r"{\cdot}", "≈": r"\approx", "≠": r"\neq", "→": r"\rightarrow", "←": r"\leftarrow",
    "↑": r"\uparrow", "↓": r"\downarrow", "√": r"\surd", "′": "'", "∆": r"\Delta", "µ": r"\mu",
    "ς": r"\varsigma", "ϵ": r"\epsilon", "°": r"^\circ",
    **{letter: "\\" + unicodedata.name(letter).split()[-1].lower().replace("mda", "mbda")
       for letter in "αβγδεζηθικλμνξπρστυφχψω"},
    **{letter: "\\" + unicodedata.name(letter).split()[-1].title().replace("mda", "mbda")
       for letter in "ΓΔΘΛΞΠΣΥΦΨΩ"},
}
_ESCAPES = {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}",
    "*": "{*}", "–": "--", "—": "---", "“": "``", "”": "''", "‘": "`", "’": "'", "`": r"\`{}",
    '"': r"\texttt{\char34}", "\N{NO-BREAK SPACE}": "~", "\N{THIN SPACE}": r"\,",
    "\N{LEFT-TO-RIGHT MARK}": "",
    **{character: "\\" + character for character in "&%$#_{}"},
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)),
    **{character: f"${command}$" for character, command in _MATHS.items()},
}
# fmt: on
#: What pdflatex reads by itself in its default fonts: most Latin letters, and a few signs.
_READ_AS_IS = re.compile(r"(?![ÐðÞþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲųſ])[ -~À-ſ£§©®™†‡•…‰€¼-¾]")


def latex(table: PrintedTable, width: float) -> str:
    """One table within `width` millimetres, or several if it has too many columns."""
    ems = width * _POINTS_PER_MM / _SIZE
    write = partial(_with_italics, table=table)
    gap = f"{GAP * _SIZE / 2:g}pt"
    parts = [_tabular(part, ems, write) for part in fitted(table, COMPUTER_MODERN, ems)]
    text = "\n".join(
        [
            r"% Needs \usepackage{booktabs}. With graphicx, it shrinks to a narrower page.",
            rf"{{\fontsize{{{_SIZE}}}{{10}}\selectfont\setlength{{\tabcolsep}}{{{gap}}}%",
            r"\providecommand{\resizebox}[3]{#3}%",
            "\\par\\medskip\n".join(parts) + "}\n",
        ]
    )
    if unknown := sorted({c for c in text if c != "\n" and not _READ_AS_IS.match(c)}):
        warn(f"pdflatex cannot set {''.join(unknown[:10])!r}. Compile this table with xelatex.")
    return text


def _tabular(part: SetTable, most_ems: float, write: Callable[[str], str]) -> str:
    table, count = part.table, len(part.columns)
    sections = [COMPUTER_MODERN.width(section) for section in table.sections]
    width = min(max(part.width, _NARROWEST, *sections), most_ems) * _SIZE
    lines = [
        rf"\noindent\resizebox{{\ifdim\linewidth<{width:.1f}pt\linewidth\else\width\fi}}{{!}}{{%",
        rf"\begin{{minipage}}{{{width:.1f}pt}}",
        rf"\begin{{tabular*}}{{\linewidth}}{{@{{\extracolsep{{\fill}}}}{'l' * count}@{{}}}}",
        r"\toprule",
    ]
    if spanners := table.spanners():
        cells, rules = [""] * count, ""
        for text, first, end in reversed(spanners):
            edge = "@{}" * (end == count)
            cells[first:end] = [rf"\multicolumn{{{end - first}}}{{l{edge}}}{{{write(text)}}}"]
            rules = rf"\cmidrule({'l' if edge else 'lr'}){{{first + 1}-{end}}}" + rules
        lines += [" & ".join(cells) + r" \\", rules]
    headings = (_stack([write(line) for line in column.heading], "b") for column in part.columns)
    lines += [" & ".join(headings) + r" \\", r"\midrule"]
    is_stacked = any(len(cell) > 1 for column in part.columns for cell in column.cells)
    for place, row in enumerate(table.rows()):
        is_heading = isinstance(row, str)
        lines += [r"\addlinespace[2pt]"] * bool(place and (is_heading or is_stacked))
        if isinstance(row, str):
            texts = wrapped(row, most_ems, COMPUTER_MODERN.width)
            lines += [
                rf"\multicolumn{{{count}}}{{@{{}}l@{{}}}}{{\itshape {write(t)}}} \\" for t in texts
            ]
            continue
        lines.append(" & ".join(_cell(part, at, row, write) for at in range(count)) + r" \\")
    notes = [rf"\par\smallskip\raggedright {write(' '.join(table.notes))}"] * bool(table.notes)
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular*}", *notes, r"\end{minipage}}"])


def _cell(part: SetTable, at: int, row: int, write: Callable[[str], str]) -> str:
    column, own = part.columns[at], part.table.columns[at]
    lead = rf"\hphantom{{{write(column.leads[row])}}}" if column.leads[row] else ""
    indent = INDENT * bool(not at and part.table.sections[row])
    lead = rf"\hspace*{{{indent}em}}" if indent else lead
    if own.is_label and len(column.cells[row]) > 1:
        width = f"{(column.width - indent) * _SIZE:.1f}pt"
        return rf"{lead}\parbox[t]{{{width}}}{{\raggedright {write(own.cells[row])}\strut}}"
    first, *others = map(write, column.cells[row])
    return lead + _stack([rf"\textbf{{{first}}}" if row in own.bold else first, *others], "t")


def _stack(lines: Sequence[str], anchor: str) -> str:
    text = r"\\".join(lines)
    return (
        rf"\begin{{tabular}}[{anchor}]{{@{{}}l@{{}}}}{text}\end{{tabular}}" if lines[1:] else text
    )


def _with_italics(text: str, table: PrintedTable) -> str:
    parts = re.split(r"(\$[^$]+\$)", text) if table.say.habits.math else [text]
    parts[::2] = [
        "".join(
            rf"\textit{{{_escape(t)}}}" if is_italic else _escape(t)
            for t, is_italic in runs_of(part, table.say)
        )
        for part in parts[::2]
    ]
    return "".join(parts)


def _escape(text: str) -> str:
    parts = re.split("(?<=-)(?=-)", unicodedata.normalize("NFC", text))  # or they would make a dash
    return "{}".join("".join(map(_character, part)) for part in parts)


def _character(character: str) -> str:
    kind, _, code = unicodedata.decomposition(character).partition(" ")
    if kind in ("<sub>", "<super>") and " " not in code:
        return rf"\text{kind[1:-1]}script{{{_escape(chr(int(code, 16)))}}}"
    return _ESCAPES.get(character, character)
