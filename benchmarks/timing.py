"""Clocks and data that the speed benchmarks share."""

import time

import numpy as np


def best_times(*jobs, budget=3.0, most=9):
    """The least time of each job. They take turns, so that a slow spell hits all alike."""
    times = [[] for _ in jobs]
    for _ in range(most):
        for job, taken in zip(jobs, times, strict=True):
            if sum(taken) < budget:
                start = time.perf_counter()
                job()
                taken.append(time.perf_counter() - start)
    return [min(taken) for taken in times]


def risks(n, models=1, prevalence=0.3, seed=0):
    """Labels, and correlated calibrated risks by model name."""
    rng = np.random.default_rng(seed)
    y, shared = rng.random(n) < prevalence, rng.standard_normal(n)
    y[:8] = [False, True] * 4
    scores = {}
    for index, shift in enumerate(np.linspace(1.4, 1.0, models)):
        latent = shift * y + 0.6 * shared + 0.8 * rng.standard_normal(n)
        odds = np.exp(shift * latent - shift**2 / 2) * prevalence / (1 - prevalence)
        scores[f"m{index}"] = odds / (1 + odds)
    return y, scores


def seconds(value):
    return f"{value:.2f} s" if value >= 1 else f"{1000 * value:.3g} ms"


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def table(*header):
    print()
    row(*header)
    print("|---" + "|--:" * (len(header) - 1) + "|")
