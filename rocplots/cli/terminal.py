"""Everything that the command line prints: results, and warnings and errors in its own words."""

import io
import shlex
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from rocplots.cli.options import OPTIONS
from rocplots.inputs import InputError
from rocplots.inputs.errors import Mention, Message
from rocplots.publish.characters import replace_controls
from rocplots.publish.console import SPELL_OUT

_FLAGS = {name: option.flag for name, option in OPTIONS.items()}


def say(text: str, *, aside: bool = False) -> None:
    """Print a result or, to standard error, an aside. A file's text cannot steer the terminal."""
    typer.echo(replace_controls(text, keep="\n\t"), err=aside)


def in_own_words(message: object) -> str:
    """Return an error or a warning on one line, naming flags and not keywords."""
    text = message.worded(_spell) if isinstance(message, Message) else str(message)
    return " ".join(text.splitlines())


def _spell(mention: Mention) -> str:
    form, name, value = mention
    if form == "python":
        return ""
    if form == "example":
        parts = (
            each if key == "criterion" else f"{key}={each}" for key, each in (value or {}).items()
        )
        return ",".join(parts) or "'none'"
    if form == "argument" and value is not None:
        return f"column {value!r}"
    if name not in _FLAGS:
        return mention.as_python()
    if value is None:
        return _FLAGS[name]
    if isinstance(value, dict):
        value = [f"{key}={item}" for key, item in value.items()]
    items = value if isinstance(value, list) else [value]
    return " ".join(f"{_FLAGS[name]} {shlex.quote(str(item))}" for item in items)


@contextmanager
def plain_messages() -> Iterator[None]:
    """Show each warning as one line, and exit on a user's error without a traceback."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=SPELL_OUT)
    with warnings.catch_warnings():
        warnings.filterwarnings("default", category=UserWarning)
        warnings.showwarning = lambda message, *_: say(
            f"Warning: {in_own_words(message)}", aside=True
        )
        try:
            yield
        except InputError as error:
            problem = in_own_words(error)
        except OSError as error:
            where = f": {error.filename}" if error.filename else ""
            problem = f"{error.strerror or error}{where}"
            if "*" in where:
                problem += ". For many Parquet files, pass their directory."
        except MemoryError:
            problem = (
                "Out of memory. Pass fewer rows or, in Python, scan the file with DuckDB or Polars "
                "and pass the lazy frame as data=."
            )
        else:
            return
    say(f"Error: {problem}", aside=True)
    raise SystemExit(1)
