"""A table as a web page."""

from html import escape

from rocplots.publish.characters import replace_controls
from rocplots.publish.tables.fitting import leads
from rocplots.publish.tables.model import PrintedTable
from rocplots.publish.tables.runs import runs_of

_STYLE = """
table { border-collapse: collapse; font: 10pt/1.3 "Times New Roman", Times, serif; }
caption { font-weight: bold; padding-bottom: 0.4em; }
caption, th, td { text-align: left; }
th, td { padding: 0.2em 0.5em; vertical-align: top; }
thead { border-top: 1.5px solid; border-bottom: 1px solid; }
thead th { vertical-align: bottom; }
thead th[colspan] { border-bottom: 1px solid; }
tbody th { font-style: italic; font-weight: normal; }
tbody td.number { white-space: nowrap; }
tfoot { border-top: 1.5px solid; font-size: 9pt; }
tfoot td { max-width: 0; }
"""


def html(table: PrintedTable) -> str:
    def write(text: str) -> str:
        runs = runs_of(text, table.say)
        return "".join(f"<i>{escape(t)}</i>" if is_italic else escape(t) for t, is_italic in runs)

    count, all_leads = len(table.columns), list(map(leads, table.columns))
    top = ["<td></td>"] * count
    for text, first, end in reversed(table.spanners()):
        top[first:end] = [f'<th scope="colgroup" colspan="{end - first}">{write(text)}</th>']
    head = [top] * bool(table.spanners())
    head.append([f'<th scope="col">{write(column.heading)}</th>' for column in table.columns])
    body = []
    for row in table.rows():
        if isinstance(row, str):
            body.append([f'<th scope="rowgroup" colspan="{count}">{write(row)}</th>'])
            continue
        body.append([])
        for at, (column, own) in enumerate(zip(table.columns, all_leads, strict=True)):
            text = write(column.cells[row])
            indent = 1.6 if not at and table.sections[row] else len(own[row])
            look = f' style="text-indent: {indent}ch"' * bool(indent)
            look += ' class="number"' * (not column.is_label)
            body[-1].append(f"<td{look}>{f'<b>{text}</b>' if row in column.bold else text}</td>")
    foot = [[f'<td colspan="{count}">{write(" ".join(table.notes))}</td>']] * bool(table.notes)
    parts = (
        "\n".join([f"<{tag}>", *(f"<tr>{''.join(row)}</tr>" for row in rows), f"</{tag}>"])
        for tag, rows in (("thead", head), ("tbody", body), ("tfoot", foot))
    )
    title = escape(replace_controls(table.title))
    opening = f'<!doctype html>\n<meta charset="utf-8">\n<title>{title}</title>'
    caption = f"<table>\n<caption>{write(table.title)}</caption>"
    return "\n".join([opening, f"<style>{_STYLE}</style>", caption, *parts, "</table>\n"])
