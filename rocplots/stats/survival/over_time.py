"""The AUC as a function of the horizon."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Unpack

import numpy as np

from rocplots.inputs import (
    Array,
    CurveKey,
    DataArguments,
    DataOptions,
    InputError,
    Sample,
    only_sample,
    read_study,
    setting,
    takes,
)
from rocplots.inputs.follow_up import is_timed, move_to_horizon, sound_span
from rocplots.inputs.keys import Horizon
from rocplots.stats.discrimination.area import AreaMethod
from rocplots.stats.inference.bootstrap import Seed, fixed_seed
from rocplots.stats.methods import NO_METHOD, Method
from rocplots.stats.results import Result
from rocplots.stats.survival.curve import HorizonROC

_MOST_TIMES, _FEWEST_TIMES = 60, 8
_ROWS_TO_WEIGH = 4_000_000  # over all times, since many rows make a smooth curve


@dataclass(frozen=True, eq=False, repr=False)
class AUCOverTime(Result):
    """The AUC at each of some rising times, with pointwise confidence limits.

    Attributes
    ----------
    times, auc, low, high : ndarray
    n_events, n_at_risk : ndarray
        How many had the event by each time, and how many are at risk then.
    level : float
    method : Method
    sample : rocplots.inputs.Sample
    horizons : tuple of float
        The times among `times` that tables and text report.
    interval_options : mapping
        The `method`, `level`, `n_boot` and `rng` that gave the limits.
    """

    times: Array
    auc: Array
    low: Array
    high: Array
    n_events: Array
    n_at_risk: Array
    level: float
    method: Method
    sample: Sample
    horizons: tuple[Horizon, ...]
    interval_options: Mapping[str, Any]


def over_time(
    sample: Sample, horizons: Sequence[Horizon], method: Any, level: float, n_boot: int, rng: Seed
) -> AUCOverTime:
    """Return the AUC at some horizons, and at even steps from the first events to the last one."""
    count = int(np.clip(_ROWS_TO_WEIGH // len(sample.score), _FEWEST_TIMES, _MOST_TIMES))
    steps = np.linspace(min(sound_span(sample)[0], *horizons), max(horizons), count)
    times, rows, methods = np.union1d(steps, horizons), [], []
    for time in times.tolist():
        roc = HorizonROC(replace(sample, horizon=Horizon.of(time, "", "", False)), check=False)
        limits = roc.auc_interval(method, level, n_boot, rng) if method else None
        ends = (limits.low, limits.high) if limits else (np.nan, np.nan)
        rows.append((roc.auc, *ends, roc.n_pos, roc.n_at_risk))
        methods += [limits.method] if limits and not limits.note else []
        del roc  # before the next is made
    used = max(methods, key=lambda each: len(each.details), default=NO_METHOD)
    auc, low, high, n_events, n_at_risk = map(np.array, zip(*rows, strict=True))
    options = frozendict(method=method, level=level, n_boot=n_boot, rng=rng)
    return AUCOverTime(
        times, auc, low, high, n_events, n_at_risk, level, used, sample, tuple(horizons), options
    )


def compute_horizon_rocs(result: AUCOverTime, name: str | None = None) -> list[HorizonROC]:
    """Return the ROC curve at each of `result.horizons`, as the model `name` if one is given."""
    key, rocs = result.sample.key if name is None else CurveKey(name), []
    for horizon in result.horizons:
        sample = move_to_horizon(result.sample, horizon).keyed(key._replace(horizon=horizon))
        rocs.append(HorizonROC(sample, check=False))
    return rocs


def with_default_horizons(y_true: Any, options: DataArguments) -> None:
    """Let the package choose round horizons, unless some are given."""
    if not is_timed(y_true, options):
        raise InputError(f"The AUC over time needs follow-up times. Add {setting('time')}.")
    options.horizon = "auto" if options.horizon is None else options.horizon


@takes(DataArguments)
def auc_over_time(
    y_true: Any,
    y_score: Any,
    method: AreaMethod = "auto",
    *,
    level: float = 0.95,
    n_boot: int = 2000,
    rng: Seed = 0,
    **options: Unpack[DataOptions],
) -> AUCOverTime:
    """Return one model's AUC for an event by each time, up to the last `horizon`.

    Parameters
    ----------
    y_true, y_score
        As in `roc`.
    method, level, n_boot, rng
        As in `ROC.auc_interval`.
    data, pos_label, direction, nan_policy, sample_weight, counts, cluster, case, by, model, run, \
    col, row, order, folds, cv, X, time, horizon, censored, auc_error, n_jobs
        As in `roc`. By default the horizons are round times at which ten are still at risk.

    Returns
    -------
    AUCOverTime

    References
    ----------
    Blanche et al. 2013, Stat Med 32:5381–5397.

    Examples
    --------
    >>> died, years = [1, 1, 0, 1, 0, 1, 0, 0], [1, 2, 3, 4, 5, 6, 7, 8]
    >>> found = auc_over_time(died, [9, 5, 3, 7, 6, 2, 4, 1], time=years, horizon=5)
    >>> round(float(found.auc[-1]), 3), int(found.n_at_risk[-1])
    (1.0, 3)
    """
    with_default_horizons(y_true, given := DataArguments(**options))
    samples = read_study(y_true, y_score, given).values()
    horizons = [sample.horizon for sample in samples if sample.horizon]
    last = {sample.key.untimed.name(2): sample for sample in samples}
    return over_time(only_sample(last), horizons, method, level, n_boot, fixed_seed(rng))
