"""Score distributions whose true ROC curve is known."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy.optimize import brentq
from scipy.special import log_ndtr, ndtr, ndtri

SHAPES = ("normal", "wide positives", "wide negatives", "skewed", "ordinal")
_POSITIVE_SPREAD = {"wide positives": 3.0, "wide negatives": 1 / 3}


@dataclass(frozen=True)
class Population:
    """Scores of a given shape and AUC, made from standard normal noise.

    Correlating the noise between models or within clusters leaves each true curve as it is.
    """

    shape: str
    auc: float

    @cached_property
    def _spread(self):
        return _POSITIVE_SPREAD.get(self.shape, 1.0)

    @cached_property
    def _shift(self):
        if self.shape != "ordinal":
            return ndtri(self.auc) * np.hypot(1, self._spread)
        return brentq(lambda shift: np.trapezoid(*_graded(shift)[::-1]) - self.auc, 0, 6)

    def scores(self, positive, noise):
        """Return the score of each case."""
        if self.shape == "skewed":
            # Exponential scores, whose means are in the ratio of the odds of the AUC.
            return -log_ndtr(-noise) * np.where(positive, self.auc / (1 - self.auc), 1)
        latent = np.where(positive, self._shift + self._spread * noise, noise)
        return np.digitize(latent, _cuts(self._shift)) if self.shape == "ordinal" else latent

    def tpr(self, fpr):
        """Return the height of the true curve."""
        if self.shape == "skewed":
            return fpr ** ((1 - self.auc) / self.auc)
        if self.shape == "ordinal":
            return np.interp(fpr, *_graded(self._shift))
        return ndtr((self._shift + ndtri(fpr)) / self._spread)

    def rates(self, threshold):
        """Return the true sensitivity and specificity of ``score >= threshold``."""
        if self.shape == "skewed":
            fpr = np.exp(-threshold)
        elif self.shape == "ordinal":
            fpr = _graded(self._shift)[0][5 - int(np.clip(np.ceil(threshold), 0, 5))]
        else:
            fpr = ndtr(-threshold)
        return float(self.tpr(fpr)), float(1 - fpr)

    @cached_property
    def youden(self):
        """The threshold with the highest true Youden's J."""
        candidates = np.arange(5) if self.shape == "ordinal" else np.linspace(0, 8, 8001)
        return max(candidates, key=lambda threshold: sum(self.rates(threshold)))


@cache
def partial_auc(population, most_fpr):
    """Return the true area up to an FPR."""
    return population.tpr((np.arange(100_000) + 0.5) / 100_000 * most_fpr).mean() * most_fpr


@cache
def find_specificity(population, sensitivity):
    """Return the true specificity at a sensitivity."""
    return 1 - brentq(lambda fpr: population.tpr(fpr) - sensitivity, 1e-15, 1 - 1e-15)


def _cuts(shift):
    """Five grades, centred between the two classes."""
    return shift / 2 + np.array([-1.2, -0.4, 0.4, 1.2])


def _graded(shift):
    cuts = np.concatenate([[np.inf], _cuts(shift)[::-1], [-np.inf]])
    return ndtr(-cuts), ndtr(shift - cuts)


def labels(n_pos, n_neg):
    """Return the positives first, and then the negatives."""
    return np.arange(n_pos + n_neg) < n_pos


def correlated_noise(generator, n_models, n_rows, correlation):
    """Return one row of standard normal noise for each model."""
    shared, own = generator.normal(size=n_rows), generator.normal(size=(n_models, n_rows))
    return np.sqrt(correlation) * shared + np.sqrt(1 - correlation) * own
