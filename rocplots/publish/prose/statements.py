"""Sentences with their topics and sources, and the order in which a paper gives them."""

from collections.abc import Iterable, Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from rocplots.references import Reference


class Topic(IntEnum):
    """As in STARD and TRIPOD: who was studied, how the tests were defined, and the analysis."""

    CASES = auto()
    MISSING = auto()
    MODEL = auto()
    CUTOFF = auto()
    DISCRIMINATION = auto()
    OPTIMISM = auto()
    COMPARISON = auto()
    ACCURACY = auto()
    CALIBRATION = auto()
    UTILITY = auto()
    PUBLISHED = auto()
    SOFTWARE = auto()


class Statement(NamedTuple):
    topic: Topic
    text: str
    references: tuple[Reference, ...] = ()
    cohort: tuple[str, ...] = ()  # whose paragraph of the Results it belongs in


def paragraphs(statements: Iterable[Statement]) -> list[str]:
    """A paragraph for each cohort, between what is said of all cases and of all the results."""
    statements = list(statements)
    cohorts = list(dict.fromkeys(each.cohort for each in statements if each.cohort))
    found: dict[int, list[str]] = {}
    for each in sorted(statements, key=lambda each: each.topic):
        last = len(cohorts) if cohorts and each.topic > Topic.MISSING else -1
        found.setdefault(cohorts.index(each.cohort) if each.cohort else last, []).append(each.text)
    return [" ".join(dict.fromkeys(found[at])) for at in sorted(found)]


def works_cited(statements: Iterable[Statement]) -> list[Reference]:
    return sorted({work for each in statements for work in each.references}, key=_by_author)


def _by_author(work: Reference) -> tuple[str, int]:
    return work.label.casefold(), work.year


def cite(works: Sequence[Reference]) -> str:
    """A citation by author and year, with the space before it; or nothing."""
    return f" ({'; '.join(dict.fromkeys(work.label for work in works))})" if works else ""
