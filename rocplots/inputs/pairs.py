"""The direction in which pairs of curves are subtracted."""

from collections.abc import Mapping
from typing import Any

from rocplots.inputs.keys import Positions, choose_pairs


def choose_sample_pairs(samples: Mapping[str, Any], compare: Any) -> list[Positions]:
    """Return `choose_pairs` for `samples`, with a combination first unless `compare` names pairs.

    Differences in every metric take their direction from this function.
    """
    pairs = choose_pairs({name: sample.key for name, sample in samples.items()}, compare)
    if not (isinstance(compare, str) and compare in ("auto", "all")):
        return pairs
    fits = [getattr(sample, "combination", None) for sample in samples.values()]
    models = [sample.key.model for sample in samples.values()]
    return [(b, a) if fits[b] and models[a] != models[b] else (a, b) for a, b in pairs]
