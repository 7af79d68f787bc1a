"""Every study by name, in a module that worker processes can import, unlike `__main__`."""

import warnings
from collections import defaultdict

import numpy as np

from benchmarks.coverage import companions, comparisons, curves, readers, repeats, survival

STUDIES = {
    study.__name__: (study, draws)
    for module in (curves, comparisons, companions, repeats, survival, readers)
    for study, draws in module.DRAWS.items()
}


def simulate_setting(name, position, draws):
    """Return one setting, and the mean outcome of each method in it."""
    # Small samples set off warnings about ties and low AUCs by chance.
    warnings.simplefilter("ignore")
    setting, trial = list(STUDIES[name][0]())[position]
    generator, outcomes = np.random.default_rng([position, *name.encode()]), defaultdict(list)
    for _ in range(draws):
        for row, methods in trial(generator).items():
            for method, outcome in methods.items():
                outcomes[row, method].append(outcome)
    return setting, {key: np.nanmean(found, axis=0) for key, found in outcomes.items()}
