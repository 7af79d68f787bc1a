"""Small data with known answers, and helpers that many figure tests share."""

import numpy as np
import pandas as pd
from matplotlib.text import Text

Y, S = [0, 0, 0, 1, 1, 1], np.array([0.1, 0.3, 0.6, 0.4, 0.7, 0.9])
LABELS = [0, 0, 1, 1, 2, 2]
PROBABILITIES = np.array(
    [
        [0.6, 0.3, 0.1],
        [0.2, 0.5, 0.3],
        [0.3, 0.4, 0.3],
        [0.1, 0.7, 0.2],
        [0.4, 0.2, 0.4],
        [0.5, 0.25, 0.25],
    ]
)
TEN_EACH = [0] * 10 + [1] * 10
OVERLAPPING = (
    np.array([10, 15, 20, 25, 30, 35, 40, 50, 65, 70, 35, 45, 50, 55, 60, 65, 70, 75, 80, 90]) / 100
)
SEPARABLE = (
    np.array([0, 15, 20, 20, 25, 30, 35, 40, 40, 45, 50, 55, 55, 65, 70, 75, 80, 85, 90, 95]) / 100
)


def three_models(n=300, prevalence=0.35, shifts=(1.7, 1.2, 0.7), seed=0):
    """Calibrated risks. `RandomState` gives the same numbers in every NumPy release."""
    rng = np.random.RandomState(seed)
    y, shared = rng.uniform(size=n) < prevalence, rng.normal(size=n)
    risks = {}
    for name, shift in zip(["Forest", "Logistic", "Age alone", *"DEFGHIJ"], shifts, strict=False):
        latent = shift * y + 0.6 * shared + 0.8 * rng.normal(size=n)
        odds = np.exp(shift * latent - shift**2 / 2) * prevalence / (1 - prevalence)
        risks[name] = (odds / (1 + odds)).round(9)
    return y, risks


def many_classes(k, shift, n=600):
    rng = np.random.RandomState(k)
    labels = np.arange(n) % k
    return labels, rng.normal(size=(n, k)) + np.eye(k)[labels] * shift * rng.uniform(0.7, 1.2, k)


def noisy_feature(seed=1):
    rng, x = np.random.RandomState(seed), np.linspace(0, 1, 400)
    y = rng.uniform(size=400) < x
    return y, np.clip(x * np.exp(0.3 * rng.normal(size=400)), 0, 1), x


def words_on(plot):
    """All the text of a figure, with wrapped lines joined."""
    figure = getattr(plot, "figure", plot)
    figure.draw_without_rendering()
    texts = [text.get_text() for text in figure.findobj(Text) if text.get_visible()]
    return " ".join(" ".join(texts).split())


def area_under(line):
    x, y = line.get_data()
    return np.trapezoid(y, x)


def many_labels(k, n=400, shift=1.3, seed=0):
    """Labels that go together, and scores whose errors do too."""
    rng = np.random.RandomState(seed)
    labels = rng.normal(size=(n, 1)) + rng.normal(size=(n, k)) > rng.uniform(0.3, 1.3, k)
    noise = 0.6 * rng.normal(size=(n, 1)) + 0.8 * rng.normal(size=(n, k))
    return labels, labels * shift * rng.uniform(0.7, 1.3, k) + noise


def cohorts(names=("Development", "Validation", "External"), n=240):
    """A wide frame of three models, with a row for each patient."""
    frames = []
    for at, name in enumerate(names):
        y, risks = three_models(n, 0.4 - 0.04 * (at % 4), seed=at)
        frames.append(pd.DataFrame({"y": y, **risks, "cohort": name}))
    frame = pd.concat(frames, ignore_index=True)
    return frame.assign(id=frame.index, sex=np.array(["F", "M"])[frame.index % 2])


def reads(n_readers=4, shifts=(1.3, 1.8), n=90, seed=0):
    """A long frame of five-grade ratings, by modality and reader."""
    rng, ill = np.random.default_rng(seed), np.arange(n) % 3 == 0
    shared, skills = rng.normal(size=n), rng.normal(0, 0.25, n_readers)
    frames = []
    for modality, shift in zip(("Unaided", "Aided", "Second look"), shifts, strict=False):
        own = 0.6 * shared + 0.4 * rng.normal(size=n)
        for at, skill in enumerate(skills, 1):
            seen = (shift + skill) * ill + own + 0.7 * rng.normal(size=n)
            rating = 1 + np.digitize(seen + rng.normal(0, 0.3), [-0.3, 0.4, 1.0, 1.7])
            keys = {"modality": modality, "reader": f"R{at}", "case": np.arange(n), "ill": ill}
            frames.append(pd.DataFrame(keys | {"rating": rating, "yes": rating >= 3}))
    return pd.concat(frames, ignore_index=True)


def reads_by_column(n_readers=5, column="rating"):
    """One modality's, with an algorithm's scores."""
    long = reads(n_readers, (1.6,))
    wide = long.pivot(index=["case", "ill"], columns="reader", values=column).reset_index()
    return wide.assign(AI=1.9 * wide["ill"] + np.random.default_rng(1).normal(size=len(wide)))


def follow_up(n=400, seed=0):
    """Years to death or to a competing event, with a marker and two five-year risks."""
    rng = np.random.default_rng(seed)
    marker, age = rng.normal(size=(2, n))
    hazard = 0.09 * np.exp(0.9 * marker + 0.6 * age)
    times = np.array([rng.uniform(1, 12, n), rng.exponential(1 / hazard), rng.exponential(30, n)])
    return pd.DataFrame(
        {
            "years": times.min(axis=0),
            "cause": times.argmin(axis=0),
            "died": (times.argmin(axis=0) == 1).astype(int),
            "Marker": marker,
            "Risk": -np.expm1(-5 * hazard),
            "Simple": -np.expm1(-0.48 * np.exp(0.5 * age)),
            "cohort": np.where(np.arange(n) < 0.6 * n, "Development", "Validation"),
        }
    )


def seeds(n=160, n_runs=4, shifts=(0.9, 1.6), datasets=("Digits",), wobble=0.15):
    """A long frame of methods and seeds, whose IDs start again in each data set."""
    rng, frames = np.random.RandomState(0), []
    for dataset in datasets:
        y, shared = rng.uniform(size=n) < 0.4, rng.normal(size=n)
        for method, shift in zip(["Base", "Ours", "Third", "Fourth"], shifts, strict=False):
            own = rng.normal(size=n)
            for seed in range(n_runs):
                noise = 0.6 * (shared + own) + 0.5 * rng.normal(size=n)
                risk = 1 / (1 + np.exp(1 - noise - rng.normal(shift, wobble) * y))
                keys = {"dataset": dataset, "method": method, "seed": seed, "id": np.arange(n)}
                frames.append(pd.DataFrame({"y": y, "score": risk.round(9), **keys}))
    return pd.concat(frames, ignore_index=True)


def many_models(count, n=600):
    """Labels, and risks by name, of models that get steadily worse."""
    rng = np.random.default_rng(0)
    y, shared = rng.random(n) < 0.3, rng.normal(size=n)
    odds = (shift * y + shared + rng.normal(size=n) - 1.8 for shift in np.linspace(2.6, 1, count))
    return y, {f"Model {at + 1}": 1 / (1 + np.exp(-each)) for at, each in enumerate(odds)}
