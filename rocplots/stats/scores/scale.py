"""The axis on which a model's scores can be seen, whatever their range or skew."""

from dataclasses import dataclass

import numpy as np

from rocplots.inputs import Array, InputError, Sample, one_of

_FEW_CASES = 20  # too few to fill an axis for
_PROBES = 20_000
#: The share of a linear axis that the bulk of the two classes must fill.
_VISIBLE = 0.1


@dataclass(frozen=True)
class ScoreScale:
    """A scale and its ends.

    Attributes
    ----------
    kind : {"linear", "log", "asinh"}
        The last is logarithmic away from zero, and linear within about `linear_width` of it.
    low, high : float
        The range of the finite scores, or 0 and 1 for probabilities that use that range.
    is_whole : bool
        Whether the scores are whole numbers.
    bulk : float
        The range that holds the middle halves of both classes, or 0 if it is not known.
    """

    kind: str
    low: float
    high: float
    linear_width: float = 1.0
    is_whole: bool = False
    bulk: float = 0.0

    def forward(self, scores: Array) -> Array:
        """Return where scores lie along the axis."""
        if self.kind == "asinh":
            return np.asarray(np.arcsinh(scores / self.linear_width))
        return np.asarray(np.log10(scores) if self.kind == "log" else scores)

    def inverse(self, places: Array) -> Array:
        """Return the scores at places along the axis."""
        if self.kind == "asinh":
            return np.asarray(np.sinh(places) * self.linear_width)
        return np.asarray(10.0**places if self.kind == "log" else places)


def score_scale(sample: Sample, kind: str = "auto", reach: tuple[float, ...] = ()) -> ScoreScale:
    """Return the scale for a sample's scores, wide enough to show the values in `reach` too.

    Parameters
    ----------
    sample : rocplots.inputs.Sample
    kind : {"auto", "linear", "log"}
        ``"auto"`` is linear unless a long tail would squeeze most cases into a sliver.
    reach : tuple of float
    """
    one_of("scale", kind, ("auto", "linear", "log"))
    if sample.levels is not None:
        return ScoreScale("linear", -0.5, len(sample.levels) - 0.5, is_whole=True)
    finite = np.isfinite(sample.score)
    scores = sample.score if finite.all() else sample.score[finite]
    ends = [float(scores.min()), float(scores.max())] if len(scores) else [0.0]
    ends = [min(max(end, 0.0), 1.0) for end in ends] if sample.is_risk else ends
    ends += [value for value in reach if np.isfinite(value)]
    low, high = min(ends), max(ends)
    probe = scores[:: len(scores) // _PROBES + 1].astype(float)
    is_whole = bool((probe == probe.round()).all())
    if low == high:
        half = max(0.5, abs(low) / 2)
        ends = [0.0, 1.0] if 0 < low < 1 else [low - half, high + half]
        return ScoreScale("linear", ends[0], ends[1], is_whole=is_whole)
    if high - low < 1e-12 * max(abs(low), abs(high)):
        raise InputError(
            f"The scores of {sample.name!r} all lie too near {low:g} for an axis to tell them "
            "apart. Subtract that offset first."
        )
    quartiles = [_quartiles(sample, finite & side) for side in (sample.positive, ~sample.positive)]
    bulk = np.concatenate(quartiles)
    spread = float(np.ptp(bulk)) if len(bulk) else 0.0
    shares = (bulk - low) / (high - low)
    # One class is a spike at the low end, and half of the other lies near it.
    is_piled_low = len(bulk) and shares[2::3].min() < 0.03 and 0 < shares[1::3].max() < 0.15
    is_squeezed = is_piled_low or 0 < spread < _VISIBLE * (high - low)
    if kind == "linear" or (kind == "auto" and not is_squeezed):
        if low >= 0 and high <= 1 and high - low > 0.5:
            low, high = 0.0, 1.0
        return ScoreScale("linear", low, high, is_whole=is_whole, bulk=spread)
    if low > 0:
        return ScoreScale("log", low, high)
    sizes = np.abs(probe[probe != 0])
    return ScoreScale("asinh", low, high, float(np.quantile(sizes, 0.25)) if len(sizes) else 1.0)


def risk_reach(sample: Sample) -> float:
    """Return the end of an axis of risk: 1, or less if all but a few risks are low."""
    rows = np.arange(0, len(sample.score), len(sample.score) // (10 * _PROBES) + 1)
    # The few highest risks of all may be those of many of the cases of a rare outcome.
    cases = np.flatnonzero(sample.positive)
    n_cases = len(cases) if sample.counts is None else sample.counts[cases].sum()
    share = float(np.clip(1 - _FEW_CASES / max(n_cases, 1), 0, 0.95))
    ends = [(rows, 0.998), (cases[:: len(cases) // _PROBES + 1], share)]
    reach = 1.15 * max(float(class_quantiles(sample, at, np.array([q])).sum()) for at, q in ends)
    return reach if 0 < reach < 0.6 else 1.0


def _quartiles(sample: Sample, among: Array) -> Array:
    rows = np.flatnonzero(among)
    return class_quantiles(sample, rows[:: len(rows) // _PROBES + 1], np.array([0.25, 0.5, 0.75]))


def class_quantiles(sample: Sample, rows: Array, shares: Array) -> Array:
    """Return the scores at `shares` of some rows, each counted by its weight."""
    if not len(rows):
        return np.empty(0)
    scores = sample.score[rows].astype(float)
    if sample.weight is None:
        places = np.maximum(np.ceil(shares * len(rows)).astype(np.intp) - 1, 0)
        return np.asarray(np.sort(scores)[places])
    weights = sample.weight[rows]
    return np.asarray(np.quantile(scores, shares, weights=weights, method="inverted_cdf"))
