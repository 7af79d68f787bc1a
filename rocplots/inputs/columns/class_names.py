"""Which class each column of scores is for, going by the columns' names."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from rocplots.inputs.columns.labels import as_text, positions_of


def are_unnamed(names: Sequence[Any]) -> bool:
    """Tell whether these are the names that pandas or Polars gives to unnamed columns."""
    numbers = range(len(names))
    return list(names) in (list(numbers), [f"column_{number}" for number in numbers])


def classes_named(names: Sequence[Any], labels: Sequence[Any]) -> list[Any] | None:
    """Return the class of each column if each label has a column named for it, and else None.

    A name is the label, or holds it as ``p_cat``, ``P(cat)`` and ``probCat`` do. A column that is
    for no label keeps what its name does not share with the others.
    """
    # The columns of a one-hot table, such as y_cat, are labels with something added too.
    for spelled in (labels, _stems(labels)):
        for match in (_exactly, _by_affixes, _by_words):
            if found := match(names, spelled):
                classes, positions = found
                for label, position in zip(labels, positions, strict=True):
                    classes[position] = label
                return classes
    return None


_Match = tuple[list[Any], list[int]] | None


def _exactly(names: Sequence[Any], labels: Sequence[Any]) -> _Match:
    positions = positions_of(labels, names)
    return None if positions is None else (list(names), positions)


def _by_affixes(names: Sequence[Any], labels: Sequence[Any]) -> _Match:
    """Match names that all have the same text before the label, and the same after it."""
    texts, wanted = [as_text(name) for name in names], [_folded(label) for label in labels]
    start, end = len(_shared_start(texts)), len(_shared_start([text[::-1] for text in texts]))
    for before in range(start + 1):
        for after in range(end + 1):
            stems = [text[before : len(text) - after] for text in texts]
            folded = list(map(_folded, stems))
            if len(set(folded)) == len(folded) and (positions := positions_of(wanted, folded)):
                return [stem.strip(" _.") for stem in stems], positions
    return None


def _by_words(names: Sequence[Any], labels: Sequence[Any]) -> _Match:
    """Match names that each start or end with the words of a label."""
    label_of = {_words(label): position for position, label in enumerate(labels)}
    found = []
    for parts in map(_words, names):
        ends = (end for n in range(len(parts), 0, -1) for end in (parts[-n:], parts[:n]))
        found.append(next((label_of[end] for end in ends if end in label_of), -1))
    if sorted(found) != list(range(len(labels))):
        return None
    return list(names), sorted(range(len(found)), key=found.__getitem__)


def _folded(value: Any) -> str:
    return re.sub(r"[\s_]+|(?<!\d)\.|(?<=[^\W\d])-(?=[^\W\d])", "", as_text(value).casefold())


def _words(value: Any) -> tuple[str, ...]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", as_text(value))
    return tuple(re.findall(r"[^\W\d_]+|-?\d+", spaced.casefold()))


def _stems(labels: Sequence[Any]) -> list[str]:
    """Strip the words that all labels start or end with, as in ``y_cat`` and ``cat_true``."""
    texts = [as_text(label) for label in labels]
    prefix = re.match(r".*[\s_.]", _shared_start(texts))
    texts = [text[prefix.end() if prefix else 0 :] for text in texts]
    suffix = re.match(r".*[\s_.]", _shared_start([text[::-1] for text in texts]))
    return [text[: len(text) - (suffix.end() if suffix else 0)] for text in texts]


def _shared_start(texts: Sequence[str]) -> str:
    columns = takewhile(lambda letters: len(set(letters)) == 1, zip(*texts, strict=False))
    return "".join(letters[0] for letters in columns)
