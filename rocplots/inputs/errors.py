"""The package's error and warning, whose messages hold the arguments that they name as data."""

import contextlib
import functools
import json
import os
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

#: Sets a mention apart within a message. Unicode keeps this code for a program's own use.
_MARK = "\ufdd0"
#: The package, and the standard library's wrappers that can lie between its frames.
_INTERNAL_PATH_PREFIXES = (
    f"{Path(__file__).parents[1]}{os.sep}",
    functools.__file__,
    contextlib.__file__,
)


class Mention(NamedTuple):
    """A part of a message that each interface spells in its own way.

    Attributes
    ----------
    form : {"argument", "option", "example", "python"}
        An argument, with the key of one of its models; an option, with a value to give it; a value
        alone; or text that applies only in Python.
    """

    form: str
    name: str
    value: Any

    def as_python(self) -> str:
        """Return the mention as it is typed in Python."""
        if self.form == "argument":
            return self.name if self.value is None else f"{self.name}[{self.value!r}]"
        if self.form == "option":
            return f"{self.name}={'' if self.value is None else json.dumps(self.value)}"
        is_dict = self.form == "example" and self.value is not None
        return json.dumps(self.value) if is_dict else str(self.value)


def _marked(form: str, name: str, value: Any) -> str:
    return _MARK + json.dumps([form, name, value], default=str) + _MARK


def mention(name: str, key: Any = None) -> str:
    """Return an argument's name for a message. Text that already has one is left as it is."""
    return name if _MARK in name else _marked("argument", name, key)


def setting(name: str, value: Any = None) -> str:
    """Return an option for a message, as in ``nan_policy="omit"`` or ``pos_label=``."""
    return _marked("option", name, value)


def example(value: dict[str, Any] | None) -> str:
    """Return a value to type, for a message."""
    return _marked("example", "", value)


def in_python(text: str) -> str:
    """Return a part of a message that the command line leaves out."""
    return _marked("python", "", text)


class Message(Exception):
    """Text that mentions arguments."""

    def __init__(self, text: str) -> None:
        self.marked = text
        self._parts: list[str | Mention] = list(text.split(_MARK))
        for at in range(1, len(self._parts), 2):
            with contextlib.suppress(ValueError, TypeError):
                self._parts[at] = Mention(*json.loads(str(self._parts[at])))
        super().__init__(self.worded(Mention.as_python))

    @property
    def arguments(self) -> tuple[str, ...]:
        """The names of the arguments that the message mentions, in order."""
        names = (part.name for part in self._parts if isinstance(part, Mention))
        return tuple(filter(None, dict.fromkeys(names)))

    @property
    def argument(self) -> str | None:
        """The first of `arguments`, which is as a rule the one at fault."""
        return next(iter(self.arguments), None)

    def worded(self, spell: Callable[[Mention], str]) -> str:
        """Return the message, with each mention as `spell` gives it."""
        return "".join(spell(part) if isinstance(part, Mention) else part for part in self._parts)


class InputError(Message, ValueError):
    """The data or an option cannot be used. The message says why, and how to mend it.

    Attributes
    ----------
    arguments : tuple of str
        The names of the arguments that the message mentions.
    argument : str or None
        The first of those, which is as a rule the one at fault.
    """


class RocplotsWarning(Message, UserWarning):
    """The result is computed as asked, but the input looks like a mistake."""


def warn(message: str) -> None:
    """Issue a `RocplotsWarning` that points at the caller's own line."""
    warnings.warn(RocplotsWarning(message), skip_file_prefixes=_INTERNAL_PATH_PREFIXES)
