"""Whether each modality or algorithm gives ratings or yes/no reads, and its threshold."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from rocplots.inputs import InputError, is_number, listing, mention, setting
from rocplots.stats.discrimination.curve import ROC

_MAX_GRADES = 11  # as on a scale from 0 to 10


class RatingScales:
    """The scores in use under each name.

    Attributes
    ----------
    positive_reads : dict
        For each name, the score that means yes, or None for ratings. Only 0 and 1, or a
        categorical of two levels, are yes/no reads: any other two values may be grades.
    """

    def __init__(self, rocs: Mapping[str, Mapping[str, ROC]], modalities: Sequence[str]) -> None:
        self._rocs, self._modalities = rocs, modalities
        self._scores = {
            name: set(np.unique([roc.sample.score for roc in readers.values()]).tolist())
            for name, readers in rocs.items()
        }
        self.positive_reads = {name: self._find_positive_read(name) for name in rocs}

    def _find_scale(self, name: str) -> set[float]:
        """Return the scores of `name`, with those of any modality whose grades include them."""
        scale = set(self._scores[name])
        for other in self._modalities if name in self._modalities else ():
            if (
                self._scores[name] <= self._scores[other]
                and len(self._scores[other]) <= _MAX_GRADES
            ):
                scale |= self._scores[other]
        return scale

    def _find_positive_read(self, name: str) -> Any:
        rocs = self._rocs[name]
        first = next(iter(rocs.values()))
        positive_code = int(first.direction == "higher")
        is_binary = {
            reader: len(roc.sample.levels) == 2
            if roc.sample.levels
            else bool(np.isin(roc.sample.score, (0, 1)).all())
            for reader, roc in rocs.items()
        }
        if all(is_binary.values()):
            if first.sample.levels:
                return first.sample.levels[positive_code]
            return None if self._has_graded_peer(name) else float(positive_code)
        if 2 * sum(is_binary.values()) > len(rocs) and not self._has_graded_peer(name):
            others = [reader for reader in rocs if not is_binary[reader]]
            raise InputError(
                f"Most readers of {name!r} say only yes or no, but {listing(others)} has other "
                f"values. Correct them or, for an algorithm, name it in {setting('standalone')}."
            )
        return None

    def _has_graded_peer(self, name: str) -> bool:
        """Tell whether the scores of `name` are some of the grades that another modality uses."""
        return self._find_scale(name) > self._scores[name] and any(
            other != name and self._is_graded(other) for other in self._modalities
        )

    def _is_graded(self, name: str) -> bool:
        """Tell whether most readers use more than 0 and 1, so that it is no stray code."""
        rocs = self._rocs[name].values()
        return 2 * sum(not np.isin(roc.sample.score, (0, 1)).all() for roc in rocs) >= len(rocs)

    def resolve_cutoffs(self, cutoff: Any) -> dict[str, Any]:
        """Return the threshold of each name that has yes/no reads or a value in `cutoff`."""
        rated = [name for name, read in self.positive_reads.items() if read is None]
        if isinstance(cutoff, Mapping):
            cutoffs = {str(name): threshold for name, threshold in cutoff.items()}
        else:
            cutoffs = {} if cutoff is None else dict.fromkeys(rated or self._rocs, cutoff)
        for name, threshold in cutoffs.items():
            if name not in rated:
                hint = f"It is for {listing(rated)}." if rated else "Leave it out."
                raise InputError(
                    f"{name!r} has no ratings for a {mention('cutoff')} to split. {hint}"
                )
            self._check_cutoff(name, threshold)
        return {
            name: cutoffs.get(name, read)
            for name, read in self.positive_reads.items()
            if name in cutoffs or read is not None
        }

    def _check_cutoff(self, name: str, threshold: Any) -> None:
        rocs = list(self._rocs[name].values())
        levels = rocs[0].sample.levels or ()
        if not (is_number(threshold) or threshold in levels):
            raise InputError(
                f"{mention('cutoff')} is a score that was set beforehand, and not {threshold!r}."
            )
        if len({roc.direction for roc in rocs}) > 1:
            raise InputError(
                f"The readers of {name!r} score in different ways, and share no cut-off."
            )
        if threshold in levels:
            return
        points, scale = [roc.at(threshold) for roc in rocs], self._find_scale(name)
        splits_scale = scale > self._scores[name] and min(scale) <= threshold <= max(scale)
        if not splits_scale and not (any(p.tp for p in points) and any(p.tn for p in points)):
            raise InputError(
                f"At the {mention('cutoff')} {threshold!r}, {name!r} has a sensitivity or "
                f"specificity of 0: its scores run from {min(scale):g} to {max(scale):g}. "
                "Check the units, or give each name its own cut-off."
            )
