"""One Word file with all that a paper takes from a figure."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.figure import Figure

from rocplots.draw import Wording
from rocplots.publish.export import save
from rocplots.publish.prose.naming import series
from rocplots.publish.styles import MM_PER_INCH
from rocplots.publish.tables.model import PrintedTable
from rocplots.publish.tables.word import Document

_MOST_PIXELS_ACROSS = 5000


@dataclass(frozen=True, kw_only=True)
class Manuscript:
    figure: Figure
    caption: str
    alt_text: str
    methods: str
    results: Sequence[str]
    tables: Sequence[PrintedTable]
    references: Sequence[str]

    def as_word(self, say: Wording, figure_number: int, table_number: int) -> bytes:
        """In the order of a submission: text, references, tables and then the figure."""
        document, numbers = Document(say), range(table_number, table_number + len(self.tables))
        tables = f"Table{'s' * (len(numbers) > 1)} {series(map(str, numbers))}"
        pointer = f"The results are shown in Figure {figure_number} and {tables}."
        document.heading("Statistical analysis")
        document.paragraph(self.methods)
        document.heading("Results")
        for text in [f"{pointer} {self.results[0]}", *self.results[1:]]:
            document.paragraph(text)
        if self.references:
            document.heading("References")
        for work in self.references:
            document.paragraph(work, "Bibliography")
        for number, table in zip(numbers, self.tables, strict=True):
            document.table(table, f"Table {number}.")
        dpi = min(600, _MOST_PIXELS_ACROSS / self.figure.get_figwidth())
        save(self.figure, picture := io.BytesIO(), dpi=dpi)
        size = (self.figure.get_size_inches() * MM_PER_INCH).tolist()
        document.picture(picture.getvalue(), size, self.alt_text)
        document.paragraph(self.caption, "Caption", f"Figure {figure_number}.")
        document.paragraph(self.alt_text, "Caption", "Alt text:")
        return document.as_bytes()
