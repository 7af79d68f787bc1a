"""A table as plain text and as Markdown."""

import re
import textwrap
import unicodedata
from collections.abc import Callable, Sequence

from rocplots.publish.characters import replace_controls
from rocplots.publish.tables.model import PrintedTable

_NARROWEST_NOTE = 60
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
# The start of a heading, a list item or a thematic break.
_BLOCK_MARKER = re.compile(r"^(\d*)((?<!\d)[#+-]|(?<=\d)[.)](?= |$))")


def plain_text(table: PrintedTable) -> str:
    header, *body = _aligned(table, _grid(table, replace_controls, "{}*", "  "), "  ".join)
    width, rows = max(map(_width, [header, *body])), iter(body)
    body = [replace_controls(row) if isinstance(row, str) else next(rows) for row in table.rows()]
    notes = list(map(replace_controls, table.notes))
    if any(column.bold for column in table.columns):
        notes = [re.sub("^Bold(?= marks )", "An asterisk", note) for note in notes]
    wrap = textwrap.TextWrapper(max(width, _NARROWEST_NOTE), break_on_hyphens=False).wrap
    return "\n".join([header, "-" * width, *body, *(line for note in notes for line in wrap(note))])


def markdown(table: PrintedTable) -> str:
    header, *cells = _grid(table, _escape, "**{}**", "")
    rows = iter(cells)
    blanks = [""] * (len(header) - 1)
    body = [
        [f"*{_escape(r)}*", *blanks] if isinstance(r, str) else next(rows) for r in table.rows()
    ]
    rule = [":" + "-" * max(width - 1, 2) for width in _widths([header, *body])]
    rule = [line if c.is_label else line[::-1] for line, c in zip(rule, table.columns, strict=True)]
    lines = _aligned(table, [header, rule, *body], lambda row: f"| {' | '.join(row)} |")
    return "\n".join([*lines, *("\n" + escape_paragraph(note) for note in table.notes)]) + "\n"


def escape_paragraph(text: str) -> str:
    """Escape `text` as one Markdown paragraph, which no leading marker turns into another block."""
    return _BLOCK_MARKER.sub(r"\1\\\2", _escape(text))


def _escape(text: str) -> str:
    text = replace_controls(text).strip()  # a space beside * would disable the emphasis
    return re.sub(r"[\\`*_\[\]<>|$&~]", lambda mark: _ENTITIES.get(mark[0], "\\" + mark[0]), text)


def _grid(
    table: PrintedTable, escape: Callable[[str], str], bold: str, indent: str
) -> list[list[str]]:
    """The headings, each after its spanner, and then the rows in their printed order."""
    grid = [[escape(f"{c.spanner}: " * bool(c.spanner) + c.heading) for c in table.columns]]
    for at in [row for row in table.rows() if isinstance(row, int)]:
        plain = "{}" + " " * (len(bold) == 3)  # so that a marked number stays in line
        forms = [bold if at in c.bold else plain if c.bold else "{}" for c in table.columns]
        grid.append(
            [f.format(escape(c.cells[at])) for f, c in zip(forms, table.columns, strict=True)]
        )
        grid[-1][0] = indent * bool(table.sections[at]) + grid[-1][0]
    return grid


def _aligned(
    table: PrintedTable, grid: Sequence[Sequence[str]], join: Callable[[list[str]], str]
) -> list[str]:
    def padded(cell: str, width: int, is_label: bool) -> str:
        gap = " " * (width - _width(cell))
        return cell + gap if is_label else gap + cell

    widths, are_labels = _widths(grid), [column.is_label for column in table.columns]
    return [join(list(map(padded, row, widths, are_labels, strict=False))).rstrip() for row in grid]


def _widths(grid: Sequence[Sequence[str]]) -> list[int]:
    return [max(map(_width, column)) for column in zip(*grid, strict=True)]


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)
