"""The record of how a result was computed, from which all text about its method is written."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from rocplots.references import Reference


@dataclass(frozen=True)
class Method:
    """A statistical method, as it was applied. ``str(method)`` gives it as a phrase.

    Attributes
    ----------
    name : str
        Short enough to head a column, such as ``"logit DeLong"``.
    references : tuple of Reference
    details : tuple of str
        What else a reader must know, such as a correction that these data called for.
    options : mapping
        The numbers that reproducing it takes: ``df``, ``n_boot`` or ``knots``.
    """

    name: str
    references: tuple[Reference, ...] = ()
    details: tuple[str, ...] = ()
    options: Mapping[str, Any] = field(default_factory=frozendict, hash=False)

    def adding(self, detail: str, *references: Reference, **options: Any) -> Method:
        """Return the method with one more detail, and that detail's sources and options.

        Parameters
        ----------
        detail : str
        *references : Reference
        **options

        Returns
        -------
        Method
        """
        return replace(
            self,
            references=tuple(dict.fromkeys(self.references + references)),
            details=tuple(dict.fromkeys((*self.details, detail))),
            options=frozendict({**self.options, **options}),
        )

    @property
    def citation(self) -> str:
        """The sources by author and year, as in ``"Wilson 1927; Dean and Pagano 2015"``."""
        return "; ".join(reference.label for reference in self.references)

    def __str__(self) -> str:
        return ", ".join([self.name, *self.details])


#: The method of an interval or a test that was not made.
NO_METHOD = Method("none")
