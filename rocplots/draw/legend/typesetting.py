"""Setting legend tables in aligned columns, within a given width."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

from rocplots.draw.legend.blocks import SWATCH, Block
from rocplots.draw.legend.table import Table
from rocplots.draw.text.measure import TextMetrics

# In ems.
_SHORT_SWATCH = 1.5
_SWATCH_GAP = 0.5
_SPACE = 0.3
_COLUMN_GAP = 1.0
_BLOCK_GAP = 0.6
_SIDE_GAP = 1.6
_NARROWEST_NAME = 8.0
_WIDEST_NOTE = 24.0
_WIDEST_HEADING = 19.5  # unless the rows are wider
_ROWS_WORTH_SPLITTING = 6


def set_tables(tables: Sequence[Table], metrics: TextMetrics, width: float) -> Block:
    """Tables side by side while they fit `width`, and one under another after that."""
    blocks = [_set_table(table, metrics, width) for table in tables]
    gap = _SIDE_GAP * metrics.em
    page = Block()
    if all(table.rows for table in tables) and sum(b.width + gap for b in blocks) - gap <= width:
        for block in blocks:
            page.paste(block, page.width and page.width + gap, 0)
        return page
    return _stack(blocks, metrics)


def stack_tables(
    tables: Sequence[Table], metrics: TextMetrics, width: float, guides_right: bool = False
) -> Block:
    """Tables one under another, each no wider than it must be."""
    blocks = []
    for table, guides in map(_without_guides, tables):
        block = _set_rows(table, metrics, width)
        if guides.rows:
            key = _in_runs(guides, metrics, block.width) or _set_rows(guides, metrics, width)
            block.paste(key, max(block.width - key.width, 0) * guides_right, block.height)
        blocks.append(_with_notes(block, table, metrics, width))
    return _stack(blocks, metrics)


def _without_guides(table: Table) -> tuple[Table, Table]:
    """The rows with numbers, and the rows that only explain a line or a band."""
    if not any(any(row.cells) for row in table.rows):
        return replace(
            table, header=(), rows=[replace(row, cells=()) for row in table.rows]
        ), Table()
    guides = [replace(row, cells=()) for row in table.rows if not any(row.cells)]
    return replace(table, rows=[row for row in table.rows if any(row.cells)]), Table(guides)


def _stack(blocks: Sequence[Block], metrics: TextMetrics) -> Block:
    page, width = Block(), max((block.width for block in blocks), default=0)
    for block in [block.justified(width) for block in blocks if block.height]:
        page.paste(block, 0, page.height and page.height + _BLOCK_GAP * metrics.em)
    return page


def _set_table(table: Table, metrics: TextMetrics, width: float) -> Block:
    """A table with its guides beside it if they fit there, and else under it."""
    (table, guides), gap = _without_guides(table), _SIDE_GAP * metrics.em
    block = _in_runs(table, metrics, width) or _set_rows(table, metrics, width)
    if guides.rows:
        key = _set_rows(guides, metrics, width)
        if block.width + gap + key.width <= width and key.height <= block.height:
            block.paste(key, block.width + gap, block.height - key.height)
        else:
            key = (
                _in_runs(guides, metrics, min(width, max(block.width, _WIDEST_NOTE * metrics.em)))
                or key
            )
            block.paste(key, 0, block.height)
    return _with_notes(block, table, metrics, width, 2 * _WIDEST_NOTE)


def _in_runs(table: Table, metrics: TextMetrics, width: float) -> Block | None:
    """A long table, or a plain key, run on into as many columns as fit."""
    rows, is_plain = table.rows, not table.header and not table.title
    if len(rows) < (2 if is_plain else _ROWS_WORTH_SPLITTING):
        return None
    shortest = 1 if is_plain else _ROWS_WORTH_SPLITTING // 2
    evenly = {max(math.ceil(len(rows) / count), shortest) for count in range(2, len(rows) + 1)}
    for length in sorted(evenly):
        page = Block()
        for start in range(0, len(rows), length):
            part = replace(table, rows=rows[start : start + length])
            column = _set_rows(part, metrics, math.inf, heading_ems=0)
            page.paste(column, page.width and page.width + _SIDE_GAP * metrics.em, 0)
            if page.width > width:
                break
        else:
            return page
    return None


def _with_notes(
    block: Block, table: Table, metrics: TextMetrics, width: float, ems: float = _WIDEST_NOTE
) -> Block:
    if table.notes and block.height:
        block.height += 0.2 * metrics.em
    measure = min(width, max(block.width, ems * metrics.em))
    for note in filter(None, table.notes):
        block.add_line(metrics, [(0, text := metrics.wrap(note, measure), "left")], quiet=True)
        block.words[-1] = block.words[-1]._replace(note_width=metrics.width(text))
    return block


def _set_rows(
    table: Table, metrics: TextMetrics, width: float, heading_ems: float = _WIDEST_HEADING
) -> Block:
    """All in columns or, if they are too wide, in two tables one under the other."""
    if not table.rows:
        return Block()
    whole = _in_columns(table, metrics, width, heading_ems)
    if whole.is_cramped and len(table.header) > 1 and any(row.swatch for row in table.rows):
        halves = [_in_columns(half, metrics, width, heading_ems) for half in _halves(table)]
        return _stack(halves, metrics)
    return whole


def _halves(table: Table) -> list[Table]:
    """The same rows twice, each with some of the columns."""
    middle = len(table.header) // 2 if len(table.header) > 4 else 1
    first = [
        replace(row, cells=row.cells[:middle]) for row in table.rows if any(row.cells[:middle])
    ]
    second = [replace(row, cells=row.cells[middle:]) for row in table.rows]
    second = [
        row
        for row, whole in zip(second, table.rows, strict=True)
        if any(row.cells) or not any(whole.cells)
    ]
    return [Table(first, table.header[:middle], table.title), Table(second, table.header[middle:])]


def _swatch_ems(table: Table) -> float:
    """Where a shared legend has the names, a short swatch is enough to find them by."""
    if not any(row.swatch for row in table.rows):
        return 0.0
    return SWATCH if any(row.name for row in table.rows) else _SHORT_SWATCH


def _in_columns(table: Table, metrics: TextMetrics, width: float, heading_ems: float) -> Block:
    swatch, gap = _swatch_ems(table), _COLUMN_GAP * metrics.em
    indent = swatch and (swatch + _SWATCH_GAP) * metrics.em
    by_column = list(zip(*(row.cells for row in table.rows), strict=True))
    tails = [_tail_width(cells, metrics) for cells in by_column]
    columns = [
        tail + max(metrics.width(_split(cell)[0] if tail else cell) for cell in cells)
        for cells, tail in zip(by_column, tails, strict=True)
    ]
    # The first heading may reach back over the names; the others stay in their columns.
    for index, heading in enumerate(table.header[1:], start=1):
        columns[index] = max(columns[index], metrics.width(heading))
    numbers = sum(columns) + gap * len(columns)
    # A row without numbers may run on under their columns.
    numbered = [any(row.cells) or not columns for row in table.rows]
    longest = max((metrics.width(r.name) for r in compress(table.rows, numbered)), default=0)
    room = width - indent - numbers
    is_cramped = room < min(longest, _NARROWEST_NAME * metrics.em)
    room = max(room, min(longest, 0.6 * _NARROWEST_NAME * metrics.em))
    rooms = [room if has_numbers else width - indent for has_numbers in numbered]
    names = [metrics.wrap(row.name, own) for row, own in zip(table.rows, rooms, strict=True)]
    names_end = indent + max(map(metrics.width, compress(names, numbered)), default=0)
    names_end -= gap * (not longest and bool(columns))
    title = metrics.wrap(table.title, max(width - numbers, room))
    headings = list(table.header)
    if headings:
        taken = (metrics.width(title) + gap if title else 0) + numbers - columns[0] - gap
        natural = max(names_end + numbers, taken + heading_ems * metrics.em)
        headings[0] = metrics.wrap(headings[0], max(min(width, natural) - taken, columns[0]))
        names_end = max(names_end, taken + metrics.width(headings[0]) - numbers)
    rights = [names_end + sum(columns[: i + 1]) + gap * (i + 1) for i in range(len(columns))]

    block = Block(is_cramped=is_cramped)
    right_aligned = [(x, text, "right") for x, text in zip(rights, headings, strict=False)]
    block.add_line(metrics, [(0, title, "left"), *right_aligned], quiet=True, on_last_line=True)
    rule = _leave_room_for_rule(block, metrics)
    for row, name in zip(table.rows, names, strict=True):
        block.add_swatch(metrics, row.swatch, swatch)
        cells = []
        for x, cell, tail in zip(rights, row.cells, tails, strict=True):
            number, rest = _split(cell) if tail else (cell, "")
            cells += [(x - tail, number, "right"), (x - tail + _SPACE * metrics.em, rest, "number")]
        block.add_line(metrics, [(indent, name, "left"), *cells])

    block.rules += [(0, rule, block.width)] if rule else []
    block.is_cramped |= block.width > width + 0.01
    return block


def _split(cell: str) -> tuple[str, str]:
    """The part of a cell that aligns to the right, and the rest, which aligns to the left."""
    if cell.startswith(("≥ ", "≤ ")):
        return cell[0], cell[2:]
    number, bracket, rest = cell.partition(" ± " if " ± " in cell else " (")
    return number, bracket.lstrip() + rest


def _tail_width(cells: Sequence[str], metrics: TextMetrics) -> float:
    """The room for the bracketed parts of a column, or 0 if its cells align as they are."""
    parts = [_split(cell) for cell in cells]
    if len({(len(number), len(rest)) for number, rest in parts}) == 1:
        return 0.0
    widest = max(metrics.width(rest) for _, rest in parts)
    return widest and widest + _SPACE * metrics.em


def _leave_room_for_rule(block: Block, metrics: TextMetrics) -> float:
    if not block.height:
        return 0.0
    block.height += 0.25 * metrics.em
    return block.height - 0.14 * metrics.em
