"""Printing to a console or a pipe that lacks some signs, as those of Windows may."""

import codecs
import sys

from rocplots.publish.characters import replace_controls

#: The name of the error handler that spells out what an encoding lacks.
SPELL_OUT = "rocplots"
_IN_ASCII = {"−": "-", "–": "-", "≥": ">=", "≤": "<=", "×": "x", "Δ": "delta ", "±": "+/-"}


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start : error.end]
    return "".join(_IN_ASCII.get(sign, ascii(sign)[1:-1]) for sign in lacking), error.end


codecs.register_error(SPELL_OUT, _spell_out)


def echo(*values: object, sep: str = " ") -> None:
    """Print, and spell out any sign that the output's encoding lacks.

    Tables and captions hold signs such as ≥ and −. Where output is redirected on Windows,
    ``print`` fails on them, and this writes ``>=`` and ``-``. Control characters other than
    newlines and tabs print as spaces.

    Parameters
    ----------
    *values
        What to print.
    sep : str
        Goes between the values.

    Examples
    --------
    >>> echo("CRP", "≥ 10")
    CRP ≥ 10
    """
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    text = replace_controls(sep.join(map(str, values)), keep="\n\t")
    print(text.encode(encoding, SPELL_OUT).decode(encoding))
