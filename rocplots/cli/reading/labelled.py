"""Read SPSS, Stata and SAS files, which declare their missing codes and may label values."""

import io
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pyreadstat

from rocplots.cli.reading.cells import Cells, as_text, encode, number_text, typed_cells
from rocplots.cli.reading.header import header_of
from rocplots.cli.reading.source import Source
from rocplots.inputs import InputError

_READERS: frozendict[str, Any] = frozendict(
    {
        "SPSS": pyreadstat.read_sav,
        "Stata": pyreadstat.read_dta,
        "SAS": pyreadstat.read_sas7bdat,
        "SAS transport": pyreadstat.read_xport,
    }
)


def read_labelled(content: bytes, source: Source, program: str) -> dict[str, Cells]:
    read = partial(_READERS[program], encoding=source.encoding, output_format="dict")
    try:
        names = read(io.BytesIO(content), metadataonly=True)[1].column_names
        names = [name or "" for name in names]  # a damaged name is None
        chosen = {key: names[i] for key, i in header_of(names, source.wanted).columns().items()}
        values, about = read(io.BytesIO(content), usecols=list(set(chosen.values())))
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        is_encoding_error = isinstance(error, UnicodeError) or "encoding" in str(error)
        hint = " Pass its --encoding, such as cp1252." if is_encoding_error else ""
        raise InputError(f"Cannot open the file as {program}: {error}.{hint}") from None
    columns = {}
    for wanted, name in chosen.items():
        is_single = about.readstat_variable_types[name] == "float"
        codes, spellings = encode([_text(value, is_single) for value in values[name]])
        labels = about.variable_value_labels.get(name, {})
        labels = {_text(value, is_single): as_text(text.strip()) for value, text in labels.items()}
        is_string = about.readstat_variable_types[name] == "string"
        if source.decimal and not (is_string or labels):  # --decimal must not change a number
            spellings = [spelling.replace(".", source.decimal) for spelling in spellings]
        columns[wanted] = replace(
            typed_cells(name, codes, spellings),
            value_labels=labels,
            stored_as_text=frozenset(spellings if is_string else ()),
        )
    return columns


def _text(value: object, is_single: bool) -> str:
    if isinstance(value, float):  # Stata's 0.7 is 0.69999999 as a double, and below a cut-off
        return number_text(float(str(np.float32(value))) if is_single else value)
    return "" if value is None else str(value).strip()
