"""Censored outcomes: follow-up times, statuses, and the horizons at which they are judged.

A sample holds them as further columns. ``extra["time"]`` has each row's time, ``extra["step"]`` its
place among the distinct times, and ``extra["status"]`` one of the three codes below.
"""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import Any

import numpy as np

from rocplots.inputs.arguments import DataArguments
from rocplots.inputs.arrays import Array, plain, read_only
from rocplots.inputs.columns.conversion import Column, read_column
from rocplots.inputs.columns.labels import factorize
from rocplots.inputs.columns.statuses import (
    check_competing_label,
    is_default_censoring,
    resolve_censored,
    resolve_event,
)
from rocplots.inputs.errors import InputError, mention, setting, warn
from rocplots.inputs.keys import Horizon
from rocplots.inputs.options import as_list, is_number, listing, short_repr
from rocplots.inputs.sorting import sorting_order
lazy from rocplots.inputs.study import Sample

CENSORED, EVENT, COMPETING = 0, 1, 2
_UNITS = ("year", "month", "week", "day", "hour")
_NUMBER_WORD = re.compile(r"\d+|one|two|three|four|five|six|seven|eight|nine|ten|twelve|first")
_FEWEST = 10  # events before a horizon that the package chooses, and cases at risk at it
_MOST_TICKS = 7
_YEAR = 365.25  # days


def is_structured(y_true: Any) -> bool:
    """Tell whether labels are scikit-survival's records of an event and a time."""
    kind = getattr(y_true, "dtype", None) if isinstance(y_true, np.ndarray) else None
    return bool(
        kind and len(kind.names or ()) == 2 and kind[0].kind == "b" and kind[1].kind in "fiu"
    )


def is_timed(y_true: Any, options: DataArguments) -> bool:
    """Tell whether the outcome is a time to an event."""
    first = next(iter(y_true.values()), None) if isinstance(y_true, Mapping) else y_true
    return options.time is not None or is_structured(first)


def split_structured(y_true: Any, options: DataArguments) -> tuple[Any, DataArguments]:
    """Return the statuses, and options that have the times."""
    records = y_true if isinstance(y_true, Mapping) else {"": y_true}
    if not (records and all(map(is_structured, records.values()))):
        return y_true, options
    if options.time is not None:
        raise InputError(f"{mention('y_true')} has the times already. Leave out {setting('time')}.")
    status, time = (
        {
            cohort: Column(np.ascontiguousarray(each[name := each.dtype.names[at]]), name=name)
            for cohort, each in records.items()
        }
        for at in (0, 1)
    )
    # The format defines True as the event, whatever the field's name: GBSG2 calls it "cens".
    pos_label = True if options.pos_label is None else options.pos_label
    if isinstance(y_true, Mapping):
        return status, replace(options, time=time, pos_label=pos_label)
    return status[""], replace(options, time=time[""], pos_label=pos_label)


def check_options(options: DataArguments) -> None:
    """Refuse the keywords of a censored outcome where they do not go together."""
    if options.time is None:
        if options.horizon is not None or not is_default_censoring(options.censored):
            name = "censored" if options.horizon is None else "horizon"
            raise InputError(f"{setting(name)} needs the follow-up times. Add {setting('time')}.")
    elif options.horizon is None:
        raise InputError(
            f"{setting('time')} needs the times to judge at. Add {setting('horizon')}."
        )
    for name in ("run", "folds", "cv") if options.time is not None else ():
        if getattr(options, name) is not None:
            raise InputError(
                f"A censored outcome has no mean over runs or folds. Leave out {setting(name)}, "
                "and "
                "pass one set of scores, such as those out of fold."
            )


def read_status(
    column: Column, counts: Array | None, options: DataArguments
) -> tuple[Array, list[Any]]:
    """Return each row's code, and the labels of censoring, the event and any competing events."""
    codes, labels = factorize(column, limit=100)
    event = resolve_event(column, labels, options.pos_label)
    censored = resolve_censored(labels, event, options.censored)
    competing = [label for label in labels if label != event and label not in censored]
    case_counts = dict(
        zip(labels, np.bincount(codes, counts, len(labels)).astype(int), strict=True)
    )
    max_rare_count = max(1, min(_FEWEST - 1, sum(case_counts.values()) / 100))
    # Of two spellings, the error should name the rarer.
    for label in sorted(competing, key=case_counts.__getitem__):
        check_competing_label(label, labels, censored, column, event)
        if case_counts[label] <= max_rare_count:
            warn(
                f"The status {short_repr(plain(label))}, of only {case_counts[label]} of the rows, "
                "counts as a competing event. If it is a data error or means unknown, correct it."
            )
    statuses = [
        EVENT if label == event else CENSORED if label in censored else COMPETING
        for label in labels
    ]
    return np.array(statuses, dtype=np.int8)[codes], [next(iter(censored), None), event, *competing]


def with_follow_up(extra: Mapping[str, Array], status: Array) -> Mapping[str, Array]:
    """Return the further columns of some rows, with their times checked."""
    time = extra["time"]
    if time.dtype.kind == "O" and all(isinstance(value, timedelta) for value in time):
        time = time.astype("timedelta64[us]")
    if time.dtype.kind not in "fium":
        hint = (
            " Subtract each date of entry from it."
            if isinstance(time[0], date | np.datetime64)
            else ""
        )
        raise InputError(
            f"{mention('time')} must hold numbers or timedeltas, such as days since entry; got "
            f"{short_repr(plain(time[0]))}.{hint}"
        )
    numbers = _convert_to_days("time", time) if time.dtype.kind == "m" else time
    if (least := numbers.min()) < 0 or np.isinf(numbers.max()):
        bad = least if least < 0 else math.inf
        raise InputError(f"{mention('time')} must be finite and not negative, but has {bad:g}.")
    return frozendict({**extra, "time": time, "status": read_only(status)})


def _convert_to_days(argument: str, durations: Array) -> Array:
    if np.datetime_data(durations.dtype)[0] in ("Y", "M"):
        raise InputError(
            f"{mention(argument)} has the dtype {durations.dtype}, which has no fixed number of "
            f"days. Pass {mention('time')} and {mention('horizon')} as numbers."
        )
    return np.asarray(durations / np.timedelta64(1, "D"))


def sort_by_time(sample: Sample) -> Sample:
    """Return the rows so that life tables are read straight through, with each time's "step"."""
    if (time := sample.extra["time"]).dtype.kind == "m":
        days = read_only(_convert_to_days("time", time))
        sample = replace(sample, extra=frozendict({**sample.extra, "time": days}))
    sample = sample.subset(sorting_order(sample.extra["time"]))
    time = sample.extra["time"]
    steps = np.append(0, np.cumsum(time[1:] != time[:-1]))
    return replace(sample, extra=frozendict({**sample.extra, "step": read_only(steps)}))


def find_at_risk(time: Array, status: Array, counts: Array | None, horizon: float) -> Array:
    """Return the mask of rows that count as event-free at `horizon`.

    These are the rows followed past it, as in riskRegression's ``Score``. Where more cases are
    censored exactly at `horizon` than are followed past it, follow-up ends there by design, and
    those cases count too. Both estimators are consistent, as events precede tied censorings.
    """
    is_later = time > float(horizon)
    is_tied = (time == float(horizon)) & (status == CENSORED)
    if counts is None:
        ends_at_horizon = np.count_nonzero(is_tied) > np.count_nonzero(is_later)
    else:
        ends_at_horizon = counts[is_tied].sum() > counts[is_later].sum()
    return np.asarray(is_later | is_tied if ends_at_horizon else is_later)


def count_at_risk(sample: Sample, horizon: float) -> int:
    """Return the number of cases that `find_at_risk` selects."""
    mask = find_at_risk(sample.extra["time"], sample.extra["status"], sample.counts, horizon)
    return int(mask.sum() if sample.counts is None else sample.counts[mask].sum())


def at_horizons(samples: Sequence[Sample], options: DataArguments) -> list[Sample]:
    """Return each sample at each horizon or, if those are named for the models, at its own."""
    unit = _resolve_time_unit(samples, options)
    samples, given = list(map(sort_by_time, samples)), options.horizon
    if isinstance(given, str) and given == "auto":
        with_events = [sample for sample in samples if (sample.extra["status"] == EVENT).any()]
        can_skip = options.skips_one_class_subgroups and with_events
        given = _round_horizons(with_events if can_skip else samples, unit)
    # A cohort that lacks a competing event is still analysed and described as the others are.
    competing = tuple(dict.fromkeys(label for sample in samples for label in sample.competing))
    samples = [replace(sample, competing=competing) for sample in samples]
    models = {sample.key.model for sample in samples}
    horizons = _read_horizons(given, models, unit)
    is_each_own = isinstance(given, Mapping) and set(map(str, given)) == models
    labels = isinstance(given, Mapping) and not is_each_own
    if labels and (named_models := [name for name in horizons if name in models]):
        raise InputError(
            f"{mention('horizon')} has {listing(horizons)}, of which {listing(named_models)} names "
            f"a model. To give each model its own horizon, name exactly {listing(sorted(models))}. "
            "To judge all at each horizon, use other names."
        )
    is_named = len(set(horizons.values())) > 1
    found, known = [], dict[Any, Any]()
    for sample in samples:
        for name, time in horizons.items():
            if is_each_own and name != sample.key.model:
                continue
            horizon = Horizon.of(time, name if labels else "", unit, is_named)
            origin = sample.origin._replace(part=(*sample.origin.part, f"{time!r}"))
            if (rows := (origin, id(sample.extra))) not in known:
                known[rows] = _find_events(sample, horizon)
                if (error := find_horizon_error(sample, horizon)) is None:
                    _warn_if_sparse(sample, horizon, known[rows])
                elif not options.skips_one_class_subgroups:
                    raise error
            key = sample.key._replace(horizon=horizon)
            found.append(
                replace(sample, positive=known[rows], horizon=horizon, origin=origin, key=key)
            )
    return found


def move_to_horizon(sample: Sample, horizon: Horizon) -> Sample:
    """Return a sample from `at_horizons` at another of the horizons that it was read with."""
    origin = sample.origin._replace(part=(*sample.origin.part[:-1], f"{float(horizon)!r}"))
    return replace(sample, positive=_find_events(sample, horizon), horizon=horizon, origin=origin)


def _find_events(sample: Sample, horizon: float) -> Array:
    """Return the mask of rows that have had the event by `horizon`."""
    return read_only((sample.extra["status"] == EVENT) & (sample.extra["time"] <= float(horizon)))


def find_horizon_error(sample: Sample, horizon: float) -> InputError | None:
    """Return the error for a sample that has no event by `horizon`, or nobody at risk then."""
    time, is_event = sample.extra["time"], sample.extra["status"] == EVENT
    subset = sample.key.untimed.subset
    where = f" in {short_repr(', '.join(subset))}" if subset else ""
    if not is_event.any():
        return InputError(
            f"No row{where} has the event, so there is no ROC curve at any {mention('horizon')}. "
            "Leave those rows out, or merge their group with another."
        )
    if not count_at_risk(sample, horizon):
        return InputError(
            f"Nobody{where} is followed past the {mention('horizon')} {horizon:g}: the longest "
            f"time is {time.max():g}. Choose an earlier one, in the units of {setting('time')}."
        )
    if not _find_events(sample, horizon).any():
        return InputError(
            f"No event{where} comes by the {mention('horizon')} {horizon:g}: the first is at "
            f"{time[is_event].min():g}. Choose a later one, in the units of {setting('time')}."
        )
    return None


def _warn_if_sparse(sample: Sample, horizon: Horizon, cases: Array) -> None:
    """A horizon at either end of a sizeable follow-up may be in the wrong units."""
    event_count = cases.sum() if sample.counts is None else sample.counts[cases].sum()
    counts = {
        "have had the event": event_count,
        "are still at risk": count_at_risk(sample, horizon),
    }
    for state, count in counts.items():
        if count < min(_FEWEST, sample.n_cases / 100):
            warn(
                f"At {horizon}, only {count} of {sample.n_cases:,} {state}, so the estimates rest "
                f"on very few. Check the {mention('horizon')}, and its units."
            )


def _resolve_time_unit(samples: Sequence[Sample], options: DataArguments) -> str:
    """Return the unit of the times, such as "year", or "" if it is unknown."""
    columns = options.time.values() if isinstance(options.time, Mapping) else [options.time]
    names = [c if isinstance(c, str) else getattr(c, "name", None) for c in columns]
    units = {_parse_time_unit(name) for name in names if isinstance(name, str)} - {""}
    are_durations = {sample.extra["time"].dtype.kind == "m" for sample in samples}
    if are_durations == {True}:
        return "day"
    if len(units) > 1 or len(are_durations) > 1:
        kinds = (
            [f"{unit}s" for unit in sorted(units)] if len(units) > 1 else ["numbers", "timedeltas"]
        )
        raise InputError(
            f"The cohorts of {mention('time')} are in different units: {listing(kinds)}. Convert "
            "them to one unit, and name the columns alike."
        )
    return next(iter(units), "")


def _parse_time_unit(name: str) -> str:
    """Return the unit that a column's name states, or "" if it states none or several.

    A unit beside a number, as in "5-year" and "day28", names a time point and not the unit.
    A singular before another word, as in "year of entry", is not one either.
    """
    tokens = ["", *re.findall(r"[^\W\d_]+|\d+|[()\[\]]", name.casefold()), ""]
    units = set()
    for previous, token, following in zip(tokens, tokens[1:], tokens[2:], strict=False):
        is_time_point = _NUMBER_WORD.fullmatch(previous) or following.isdigit()
        is_modifier = token in _UNITS and following.isalpha()
        if token.removesuffix("s") in _UNITS and not (is_time_point or is_modifier):
            units.add(token.removesuffix("s"))
    return units.pop() if len(units) == 1 else ""


def _convert_horizon(horizon: Any, unit: str) -> Any:
    """Return a timedelta as a number of days, and any other value unchanged."""
    if not isinstance(horizon, timedelta | np.timedelta64):
        return horizon
    if unit != "day":
        raise InputError(
            f"{mention('horizon')} is a timedelta, but {mention('time')} is not in days. Pass "
            f"{mention('horizon')} as a number, in the units of {setting('time')}."
        )
    return float(_convert_to_days("horizon", np.array(np.timedelta64(horizon))))


def _read_horizons(given: Any, models: set[str], unit: str) -> dict[str, float]:
    if isinstance(given, Mapping):
        named = {name: _convert_horizon(time, unit) for name, time in given.items()}
    else:
        named = {time: time for time in _listed(given, unit)}
    if not named or not all(is_number(t) and 0 < t < math.inf for t in named.values()):
        raise InputError(
            f"{mention('horizon')} must be times above 0, such as 5, [1, 3, 5] or "
            f'{{"1 year": 365}}, and not {short_repr(given)}.'
        )
    times = {str(name): float(time) for name, time in named.items()}
    if len(set(times.values())) < len(times) and set(times) != models:
        raise InputError(f"{mention('horizon')} has one time under two names. Leave one out.")
    return times


def _listed(given: Any, unit: str) -> list[Any]:
    if np.ndim(given) == 1 and len(given):
        values = read_column("horizon", given).decoded()
        given = list(values) if values.dtype.kind == "m" else values.tolist()
    times = [_convert_horizon(time, unit) for time in as_list(given)]
    return [time if is_number(time) else short_repr(time) for time in times]


def sound_span(sample: Sample) -> tuple[float, float]:
    """Return from when there are enough events for a curve, and till when enough are at risk."""
    time, is_event = sample.extra["time"], sample.extra["status"] == EVENT
    if not is_event.any() and (error := find_horizon_error(sample, 0)):
        raise error
    ends = []
    for times in (time[is_event], -time.astype(float)):
        at = min(_FEWEST, len(times) // 4)
        ends.append(abs(float(np.partition(times, at)[at])))
    last = float(time.max())
    return ends[0], min(ends[1], last if count_at_risk(sample, last) else math.nextafter(last, 0))


def _round_horizons(samples: Sequence[Sample], unit: str) -> list[float] | dict[str, float]:
    """Return a few round times, in equal steps from 0, at which all cohorts can be judged."""
    firsts, lasts = zip(*map(sound_span, {id(s.extra): s for s in samples}.values()), strict=True)
    scale = _YEAR if unit == "day" and min(lasts) > 2 * _YEAR else 1
    first, last = max(firsts) / scale, min(lasts) / scale
    power = 10.0 ** math.floor(math.log10(max(last, 1e-300) / _MOST_TICKS))
    steps = [3, 6, 12, 24, 60] * (unit == "month" and last > 12) + [
        k * power for k in (1, 2, 5, 10)
    ]
    step = next(step for step in steps if last / step < _MOST_TICKS)
    times = [float(f"{k * step:.12g}") for k in range(1, _MOST_TICKS) if first <= k * step <= last]
    if not times:
        raise InputError(
            f"Too few events lie within the follow-up to choose times. Pass {setting('horizon')}."
        )
    return times if scale == 1 else {str(Horizon.of(t, "", "year", True)): t * scale for t in times}
