"""The mean of an area over folds or over runs, with its variance."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from rocplots import references
from rocplots.inputs import Array, InputError, Rows, setting, tested_rows
from rocplots.stats._core.strata import Stratum
from rocplots.stats.discrimination.area import Area
from rocplots.stats.inference.bootstrap import Seed, bootstrap_method
from rocplots.stats.inference.covariance import covariance_of
from rocplots.stats.inference.student import critical_value
from rocplots.stats.inference.variance import Estimate, Limits
from rocplots.stats.methods import Method
from rocplots.stats.repeats.corrected_variance import add_overlap_detail, compute_corrected_variance

_FITTED = "for the fitted models"


def mean_area(sample: Rows, areas: Mapping[str, Area]) -> Area:
    """Return the mean of the areas of each run, or of each fold of each run."""
    by_run: dict[str, list[Area]] = {}
    for area in areas.values():
        by_run.setdefault(str(area.sample.key.run), []).append(area)
    runs = {
        name: _over_folds(sample.runs.get(name, sample), own) if sample.has_folds else own[0]
        for name, own in by_run.items()
    }
    if len(runs) == 1:
        return next(iter(runs.values()))
    are_passes = sample.has_folds and all(len(folds) > 1 for folds in by_run.values())
    return PassesArea(sample, runs) if are_passes else RunsArea(sample, runs)


def _over_folds(sample: Rows, folds: Sequence[Area]) -> Area:
    within = FoldsArea(sample, folds)
    has_lone_cluster = within.why_no_variance and sample.cluster is not None and len(folds) > 1
    return WholeFoldsArea(sample, folds) if has_lone_cluster else within


class RepeatedArea(Area):
    """The mean of the areas in `parts`, which are runs or folds."""

    def __init__(self, sample: Rows, parts: Sequence[Area]) -> None:
        self.sample, self.parts, first = sample, parts, parts[0]
        self.offset, self.scale, self.thin = first.offset, first.scale, first.thin
        self.rankings = [ranking for part in parts for ranking in part.rankings]
        self.values = np.array([part.value for part in parts])
        # About the first, so that the mean of copies is exactly their value.
        self.value = float(first.value + (self.values - first.value).mean())
        self.withholding_reason = next(filter(None, (p.withholding_reason for p in parts)), "")

    @property
    def leaves(self) -> list[Area]:
        """The area of every fold of every run, or of every run if there are no folds."""
        nested = (part.leaves if isinstance(part, RepeatedArea) else [part] for part in self.parts)
        return [leaf for leaves in nested for leaf in leaves]

    def _get_default_estimate(self) -> tuple[Estimate, Method]:
        # The variance within folds omits that of the training sets, which the folds share.
        if not self.sample.has_folds or len(folds := self.leaves) == 1:
            return super()._get_default_estimate()
        samples = [fold.sample for fold in folds]
        variance = compute_corrected_variance([fold.value for fold in folds], samples)
        method = add_overlap_detail(
            Method("logit Nadeau-Bengio", (references.NADEAU_BENGIO,)), samples
        )
        return Estimate(self.value, variance, len(folds) - 1), method

    def limits_without_variance(
        self, value: float, sizes: tuple[float, float], level: float
    ) -> Limits:
        return self.parts[0].limits_without_variance(value, sizes, level)


class FoldsArea(RepeatedArea):
    """The mean area of the folds. Its `estimate` is LeDell's, which holds the models fixed."""

    lone_group = "a class in one fold"

    def __init__(self, sample: Rows, folds: Sequence[Area]) -> None:
        super().__init__(sample, folds)
        if "held_out" in sample.extra:
            self.withholding_reason = "a leave-one-out has no folds to estimate a variance from"
        elif self.withholding_reason and len(folds) > 1:
            self.withholding_reason += " per fold"

    @property
    def groups(self) -> Sequence[Stratum]:
        return [group for fold in self.parts for group in fold.groups]

    @cached_property
    def _spans(self) -> list[slice]:
        """Each fold's place among `groups`."""
        return [
            slice(*ends) for ends in pairwise([0, *accumulate(len(f.groups) for f in self.parts)])
        ]

    def class_sizes(self, group_sizes: Array) -> tuple[float, float]:
        sizes = [
            f.class_sizes(group_sizes[at]) for f, at in zip(self.parts, self._spans, strict=True)
        ]
        n_pos, n_neg = len(sizes) ** 2 / (1 / np.array(sizes)).sum(axis=0)
        return n_pos, n_neg

    @property
    def variance_method(self) -> Method:
        own = self.parts[0].variance_method
        if len(self.parts) == 1 and not self.sample.key.run:  # a leave-one-out
            return own.adding(_FITTED)
        return Method("LeDell", (references.LEDELL, *own.references), (*own.details, _FITTED))

    def row_errors(self) -> Sequence[Array]:
        return [part / len(self.parts) for fold in self.parts for part in fold.row_errors()]

    def own_errors(self) -> Sequence[Array]:
        return [part / len(self.parts) for fold in self.parts for part in fold.own_errors()]

    def independent_errors(self) -> list[Array]:
        """Return them by case or by cluster, so that those of other folds line up."""
        if self.sample.cluster is None:
            errors = np.zeros(len(self.sample.truth))
            rows = (f.sample.extra["row"][at] for f in self.parts for at in f.group_rows)
            errors[np.concatenate(list(rows))] = np.concatenate(self.row_errors())
            return [errors]
        joined, *excesses = super().independent_errors()
        by_class = np.zeros((max(len(fold.groups) for fold in self.parts), len(joined)))
        for span in self._spans:
            for total, part in zip(by_class, excesses[span], strict=False):
                total[: len(part)] += part
        return [joined, *by_class]

    def replicate(self, *masses: Array) -> Array:
        folds = zip(self.parts, self._spans, strict=True)
        return np.asarray(np.mean([fold.replicate(*masses[at]) for fold, at in folds], axis=0))


class WholeFoldsArea(RepeatedArea):
    """The same mean where a fold is one cluster, so that only the folds show how clusters vary."""

    def __init__(self, sample: Rows, folds: Sequence[Area]) -> None:
        super().__init__(sample, folds)
        self.thin = 0

    @property
    def groups(self) -> Sequence[Stratum]:
        return [Stratum(len(self.values))]

    def class_sizes(self, group_sizes: Array) -> tuple[float, float]:
        return group_sizes[0], group_sizes[0]

    @property
    def variance_method(self) -> Method:
        return Method("between-fold variance", (), (_FITTED,))

    def row_errors(self) -> Sequence[Array]:
        return [self.groups[0].errors(self.values)]

    def replicate(self, *masses: Array) -> Array:
        return np.asarray(masses[0] @ self.values / len(self.values))


class RunsArea(RepeatedArea):
    """The mean area of runs on the same cases, with both taken as random.

    This is Obuchowski and Rockette's model, with runs for its readers. The variance is that between
    the runs over their number, plus the covariance that two runs have from sharing their cases.
    """

    def __init__(self, sample: Rows, runs: Mapping[str, Area]) -> None:
        super().__init__(sample, list(runs.values()))
        self.names = list(runs)

    @property
    def groups(self) -> Sequence[Stratum]:
        return self.parts[0].groups

    def class_sizes(self, group_sizes: Array) -> tuple[float, float]:
        n_pos, n_neg = self.parts[0].class_sizes(group_sizes)
        # A shuffled split tests only some of the cases.
        reach = len(self.sample.truth) / len(tested_rows(self.sample))
        return n_pos * reach, n_neg * reach

    @cached_property
    def why_no_variance(self) -> str:
        if len({run.origin for run in self.sample.runs.values()}) > 1:
            return "no IDs say which cases the runs share"
        return next(filter(None, (run.why_no_variance for run in self.parts)), "")

    @property
    def variance_method(self) -> Method:
        return over_runs(self.parts[0].variance_method)

    def row_errors(self) -> Sequence[Array]:
        by_group = zip(*(run.row_errors() for run in self.parts), strict=True)
        return [np.mean(errors, axis=0) for errors in by_group]

    def replicate(self, *masses: Array) -> Array:
        return np.asarray(np.mean([run.replicate(*masses) for run in self.parts], axis=0))

    def _over_runs(self, resampling: tuple[int, Seed] | None) -> Estimate:
        covariance = covariance_of(self.parts, [0] * len(self.parts), resampling)
        between = float((self.values - self.values[0]).var(ddof=1)) / len(self.parts)
        variance, df = hillis([(len(self.parts), between)], off_diagonal_mean(covariance))
        return Estimate(
            self.value, variance if 0 < self.value < 1 and variance > 1e-28 else 0.0, df
        )

    @cached_property
    def estimate(self) -> Estimate:
        found = self._over_runs(None)
        return replace(found, df=min(found.df, float(np.mean([r.estimate.df for r in self.parts]))))

    def _plain_limits(self, method: str, level: float, n_boot: int, rng: Seed) -> Limits:
        used, resampling = self.variance_method, None
        if method == "bootstrap" and self.sample.has_folds:
            raise InputError(
                "The bootstrap serves one pass of cross-validation. For repeated or overlapping "
                f"splits, pass {setting('ci', 'auto')}."
            )
        if method == "bootstrap":
            used, resampling = (
                over_runs(bootstrap_method(self.sample, n_boot, "covariance")),
                (n_boot, rng),
            )
        found = self._over_runs(resampling)
        reach = critical_value(level, found.df) * math.sqrt(found.variance)
        return (
            max(self.value - reach, 0),
            min(self.value + reach, 1),
            used.adding("t quantile", df=found.df),
        )


class PassesArea(RunsArea):
    """The mean area of a repeated cross-validation.

    Repeats bring no new cases, and the folds' shared training sets make one pass's variance too
    small already. So the variance is not divided further, but is the mean of the passes'.
    """

    @property
    def variance_method(self) -> Method:
        return self.parts[0].variance_method.adding("variance averaged over the repeats")

    def _over_runs(self, resampling: tuple[int, Seed] | None) -> Estimate:
        variance = float(np.mean([run.estimate.variance for run in self.parts]))
        return Estimate(self.value, variance, math.inf)


def over_runs(of_cases: Method) -> Method:
    """Return the record of Obuchowski and Rockette's method, on some covariance over the cases."""
    sources = references.OBUCHOWSKI_ROCKETTE, references.HILLIS, *of_cases.references
    details = [each for each in of_cases.details if each != "covariance"]
    details[:0] = ["over runs and cases", f"{of_cases.name} covariance"]
    return Method("Obuchowski-Rockette", sources, tuple(details), of_cases.options)


def off_diagonal_mean(matrix: Array) -> float:
    """Return the mean of a square matrix off its diagonal."""
    return float(matrix[~np.eye(len(matrix), dtype=bool)].mean())


def hillis(between: Sequence[tuple[int, float]], shared: float) -> tuple[float, float]:
    """Return a variance and Hillis's degrees of freedom.

    `between` has the number of runs and the variance of their mean, for each independent set of
    runs. `shared` is the covariance from the cases, which counts as known and not negative.
    """
    variance = sum(part for _, part in between) + max(shared, 0.0)
    wobble = sum(part**2 / (count - 1) for count, part in between if count > 1)
    return variance, variance**2 / wobble if wobble > 1e-12 * variance**2 else math.inf
