"""Markers joined into one score, where they were fitted and wherever else that is applied."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Unpack

import numpy as np
lazy import pandas as pd

from rocplots.inputs import (
    Array,
    DataArguments,
    DataOptions,
    InputError,
    Sample,
    as_list,
    check_level,
    check_resampling,
    listing,
    mention,
    read_only,
    read_study,
    setting,
    takes,
)
from rocplots.inputs.columns.conversion import read_column
from rocplots.inputs.columns.scores import as_numbers
from rocplots.inputs.keys import CurveKey
from rocplots.inputs.markers import (
    COMBINED,
    Markers,
    markers_by_subset,
    read_combinations,
    with_markers,
)
from rocplots.inputs.parts import arranged
from rocplots.inputs.subgroups import find_inestimable
from rocplots.inputs.training import TrainingCohort, check_disjoint_cases, pool_samples
from rocplots.stats.combination.optimism import estimate_corrected_slope, optimism
from rocplots.stats.combination.regression import Regression
from rocplots.stats.discrimination.curve import ROC
from rocplots.stats.inference.bootstrap import Seed, fixed_seed
from rocplots.stats.methods import Method
from rocplots.stats.results import AddedValue, Immutable, Interval


class Combination(Immutable):
    """A logistic regression of the outcome on some markers. `combine` makes one from raw input.

    Attributes
    ----------
    markers : tuple of str
    intercept : Interval
    coefficients, odds_ratios : mapping
        Each marker's `Interval`, for one of its own units, or one step of an ordered categorical.
    increments, scaled_odds_ratios : mapping
        For each marker, the power of ten that its odds ratio is reported for, and that odds ratio.
        The increment is 1 unless the odds ratio for one unit is too near 1, 0 or infinity to print.
    is_nearly_separated : bool
        Whether the model classifies all but a few cases correctly, which inflates its coefficients.
    roc : ROC
        The curve of the predicted probability, on all the cases that it was fitted to.
    apparent_auc, optimism, corrected_auc : float
        That curve's AUC, Harrell's estimate of how much too high it is, and their difference.
    corrected_slope : float
        The calibration slope, corrected for optimism by the same bootstrap.
    optimism_method : Method
    rocs : mapping
        Name to the curve in each group that it was fitted in or applied to.
    """

    def __init__(
        self,
        name: str,
        fitted_to: Markers,
        applied_to: Sequence[Markers],
        level: float,
        resampling: tuple[int, int],
        training_cohort: TrainingCohort | None = None,
    ) -> None:
        self._training_cohort = training_cohort
        self._fit, self._resampling, self.name = Regression(fitted_to), resampling, name
        self.markers, self.level = tuple(fitted_to.samples), level
        self.graded = tuple(n for n, sample in fitted_to.samples.items() if sample.levels)
        self.intercept, *slopes = self._fit.coefficients(level)
        self.coefficients = frozendict(zip(self.markers, slopes, strict=True))
        self.odds_ratios = frozendict({n: _exponential(c) for n, c in self.coefficients.items()})
        self.increments = frozendict(self._fit.choose_increments(slopes))
        self.scaled_odds_ratios = frozendict(
            {n: _exponential(c, self.increments[n]) for n, c in self.coefficients.items()}
        )
        self.is_nearly_separated = self._fit.is_nearly_separated
        subsets = dict.fromkeys((fitted_to, *applied_to))
        curves = [ROC(self.predict_sample(markers), check=False) for markers in subsets]
        self.roc, self.rocs = curves[0], frozendict({roc.name: roc for roc in curves})
        self.apparent_auc = self.roc.auc

    def is_fitted_to(self, sample: Sample) -> bool:
        """Tell whether `sample` has all the rows of the fit, and not a subgroup or other rows.

        Parameters
        ----------
        sample : rocplots.inputs.Sample

        Returns
        -------
        bool
        """
        return sample.origin == self.roc.sample.origin

    def predict_sample(self, markers: Markers) -> Sample:
        """Return the rows of `markers`, scored by their predicted probability.

        Parameters
        ----------
        markers : rocplots.inputs.markers.Markers

        Returns
        -------
        rocplots.inputs.Sample
        """
        rows, risks = markers.rows, read_only(self._fit.risks(markers.matrix))
        for name, sample in markers.samples.items():
            if sample.levels != self._fit.markers.samples[name].levels:
                raise InputError(
                    f"{name!r} has other grades{markers.place} than where it is fitted."
                )
        own: dict[str, Any] = {"direction": "higher", "levels": None, "is_predicted": False}
        is_apparent = self._training_cohort is None or self._training_cohort.contains(rows.key)
        own |= {"combination": self, "is_apparent": is_apparent, "decision_threshold": None}
        return replace(rows, score=risks, **own).keyed(rows.key._replace(model=self.name))

    @cached_property
    def _optimism(self) -> tuple[float, Method]:
        return optimism(self._fit, *self._resampling)

    @property
    def optimism(self) -> float:
        """How much higher a refit's AUC is on its own resample than on the original cases."""
        return self._optimism[0]

    @property
    def optimism_method(self) -> Method:
        """The resampling behind `optimism`."""
        return self._optimism[1]

    @property
    def corrected_auc(self) -> float:
        """The AUC to expect on new cases like these."""
        return self.apparent_auc - self.optimism

    @cached_property
    def corrected_slope(self) -> float:
        """The calibration slope to expect on new cases. The apparent one is 1 by construction."""
        return estimate_corrected_slope(self._fit, *self._resampling)

    def added_value(self, markers: Any) -> AddedValue:
        """Test whether one marker, or several, add to the others, by the likelihood ratio.

        Under sampling weights or clusters it is a Wald test, on the sandwich variance.

        Parameters
        ----------
        markers : name or list of names

        Returns
        -------
        AddedValue
        """
        names = list(dict.fromkeys(map(str, as_list(markers))))
        if not names or not set(names) <= set(self.markers):
            raise InputError(f"Name some of {listing(self.markers)}, not {markers!r}.")
        return self._fit.added_value(names)

    def predict(self, data: Any) -> Array:
        """Return the probability of the positive class for new cases; NaN if a marker is missing.

        Parameters
        ----------
        data : data frame or dict
            With a column for each marker, under its name.

        Returns
        -------
        ndarray
        """
        columns = []
        for name, sample in self._fit.markers.samples.items():
            column = read_column("data", name, data)
            if sample.levels:
                ranks = {level: rank for rank, level in enumerate(sample.levels)}
                grades = list(map(str, column.present().decoded()))
                if unknown := set(grades) - set(ranks):
                    raise InputError(f"{name!r} was fitted without the grades {listing(unknown)}.")
                known = np.array([ranks[grade] for grade in grades])
            else:
                known = as_numbers(column).present().values
            columns.append(np.full(len(column.values), math.nan))
            columns[-1][column.present_rows] = known
        return self._fit.risks(np.column_stack(columns))

    def table(self) -> pd.DataFrame:
        """Return a row for each term: its coefficient, odds ratio and test of added value.

        The coefficient is for one unit, and the odds ratio for ``increment`` units.

        Returns
        -------
        pandas.DataFrame
        """
        return pd.DataFrame(self.terms)

    @cached_property
    def terms(self) -> tuple[Mapping[str, Any], ...]:
        """The rows of `table`."""

        def columns(key: str, each: Interval) -> dict[str, float]:
            return {key: each.estimate, f"{key}_low": each.low, f"{key}_high": each.high}

        rows = [{"term": "Intercept", **columns("coefficient", self.intercept)}]
        for name, test in self.tests.items():
            rows.append({"term": name, **columns("coefficient", self.coefficients[name])})
            rows[-1] |= columns("odds_ratio", self.scaled_odds_ratios[name])
            rows[-1] |= {"increment": self.increments[name], "p_value": test.p_value}
        return tuple(rows)

    @cached_property
    def tests(self) -> Mapping[str, AddedValue]:
        """Each marker's `added_value`."""
        return frozendict({name: self.added_value(name) for name in self.markers})

    def __repr__(self) -> str:
        return f"Combination({listing(self.markers)}, apparent_auc={self.apparent_auc:.4g})"


def _exponential(interval: Interval, increment: float = 1) -> Interval:
    log_odds = np.multiply([interval.estimate, interval.low, interval.high], increment)
    with np.errstate(over="ignore"):
        estimate, low, high = np.exp(log_odds).tolist()
    return replace(interval, estimate=estimate, low=low, high=high)


def _fit_combinations(
    samples: Mapping[str, Sample],
    name: str,
    marker_names: Sequence[str],
    train: Any,
    level: float,
    resampling: tuple[int, int],
) -> list[Combination]:
    """Fit once, on all rows of `train`; or, without it, in each group and panel."""
    subsets = markers_by_subset(samples.values(), marker_names)
    if train is None:
        return [Combination(name, markers, [], level, resampling) for markers in subsets.values()]
    cohort = TrainingCohort.from_samples(samples.values(), train)
    all_subsets = subsets | _get_inestimable_markers(samples, marker_names)
    training = [markers for key, markers in all_subsets.items() if cohort.contains(key)]
    pooled_samples = {
        marker: pool_samples(
            [markers.samples[marker] for markers in training], cohort.get_pooled_key(sample.key)
        )
        for marker, sample in training[0].samples.items()
    }
    pooled = Markers(frozendict(pooled_samples)) if len(training) > 1 else training[0]
    return [Combination(name, pooled, list(subsets.values()), level, resampling, cohort)]


def _get_inestimable_markers(
    samples: Mapping[str, Sample], marker_names: Sequence[str]
) -> dict[CurveKey, Markers]:
    """Return the markers of one-class subgroups, which have no curve but can be training rows."""
    return markers_by_subset(find_inestimable(samples.values()), marker_names)


def _apply_to_groups(
    fits: Sequence[Combination], samples: Mapping[str, Sample], train: Any
) -> list[Sample]:
    """Apply the fits of one combination, made without ``by=``, to the groups in `samples`."""
    by_panel = {fit.roc.sample.key._replace(model=""): fit for fit in fits}
    predictions = []
    for key, markers in markers_by_subset(samples.values(), fits[0].markers).items():
        fit = by_panel[key._replace(group=None)] if train is None else fits[0]
        predictions.append(fit.predict_sample(markers))
    return predictions


def read_combined(
    y_true: Any,
    y_score: Any,
    options: DataArguments,
    combine: Any,
    train: Any,
    how: tuple[float, tuple[int, int]],
    extra: Mapping[str, Any] | None = None,
    existing_fits: Sequence[Combination] = (),
) -> dict[str, Sample]:
    """Return the samples of a study, followed in each group by those of its combinations.

    `existing_fits`, made on the same rows without ``by=``, are applied in place of new fits.
    """
    if not (wanted := read_combinations(combine)):
        return read_study(y_true, y_score, options, extra)
    markers = list(dict.fromkeys(marker for each in wanted.values() for marker in each))
    y_score, hidden = with_markers(y_score, markers, options)
    order = [] if options.order is None else as_list(options.order)
    order = [each for each in order if str(each) not in wanted]
    samples = read_study(y_true, y_score, replace(options, order=order or None), extra)
    by_key = {s.key: s for s in samples.values() if s.key.model not in hidden}
    if taken := [key.model for key in by_key if key.model in wanted]:
        raise InputError(f"{mention('combine')} has {taken[0]!r}, which names a score. Rename it.")
    for name, own in wanted.items():
        if fits := [fit for fit in existing_fits if fit.name == name]:
            predictions = _apply_to_groups(fits, samples, train)
        else:
            fits = _fit_combinations(samples, name, own, train, *how)
            predictions = [roc.sample for fit in fits for roc in fit.rocs.values()]
        if train is not None:  # thresholds are chosen on the rows of one-class subgroups too
            subgroups = _get_inestimable_markers(samples, own).values()
            inestimable = tuple(map(fits[0].predict_sample, subgroups))
            predictions = [replace(s, inestimable=s.inestimable + inestimable) for s in predictions]
        scored = {sample.key: sample for sample in predictions}
        places = dict.fromkeys(sample.key._replace(model=name) for sample in samples.values())
        by_key |= {key: scored[key] for key in places}
    n_models = len({key.model for key in by_key})
    # order= may name a subgroup that has no curve.
    inestimable_keys = [sample.key for sample in find_inestimable(samples.values())]
    keys = [key for key in arranged([*by_key, *inestimable_keys], options) if key in by_key]
    return {key.name(n_models): by_key[key].keyed(key, n_models) for key in keys}


@takes(DataArguments)
def combine(
    y_true: Any,
    y_score: Any,
    *,
    train: Any = None,
    name: Any = COMBINED,
    level: float = 0.95,
    n_boot: int = 2000,
    rng: Seed = 0,
    **options: Unpack[DataOptions],
) -> Combination:
    """Join markers into one score, by a logistic regression in which each is a linear term.

    Parameters
    ----------
    y_true : array-like or column name
    y_score : mapping of name to scores, data frame, or column names
        The markers. Transform any that is skewed first, as by its logarithm.
    train : name, optional
        The group or panel to fit in, on all its rows. The others take the coefficients unchanged.
    name : str
        That of the combined score.
    level : float
    n_boot, rng
        The most resamples for the optimism, and their seed. Above 2,500 rows there are fewer.
    data, pos_label, direction, nan_policy, sample_weight, counts, cluster, case, by, model, run, \
    col, row, order, folds, cv, X, time, horizon, censored, auc_error, n_jobs
        As in `roc`.

    Returns
    -------
    Combination

    References
    ----------
    Harrell et al. 1996, Stat Med 15:361–387. Demler et al. 2012, Stat Med 31:2577–2587.

    Examples
    --------
    >>> markers = {"a": [1, 2, 5, 3, 4, 6, 2, 7] * 5, "b": [3, 1, 2, 6, 2, 5, 4, 1] * 5}
    >>> fit = combine([0, 0, 0, 0, 1, 1, 1, 1] * 5, markers)
    >>> round(fit.odds_ratios["a"].estimate, 2), fit.apparent_auc
    (1.86, 0.8125)
    """
    check_resampling(n_boot, rng)
    samples = read_study(y_true, y_score, DataArguments(**options))
    markers = list(dict.fromkeys(sample.key.model for sample in samples.values()))
    how = check_level(level), (n_boot, fixed_seed(rng))
    check_disjoint_cases(samples.values(), train)
    first, *others = _fit_combinations(samples, str(name), markers, train, *how)
    if others:
        raise InputError(
            f"There are several groups, so name the one to fit in as {setting('train')}."
        )
    return first
