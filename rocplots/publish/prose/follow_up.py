"""What is said of a censored outcome: its horizons, and how many were left at each."""

import math
from collections.abc import Iterable, Sequence

from rocplots.draw import Wording
from rocplots.inputs.columns.labels import as_text
from rocplots.publish.prose import naming
from rocplots.publish.prose.naming import series
from rocplots.stats import ROC, HorizonROC


def by_cohort(rocs: Iterable[ROC]) -> list[list[HorizonROC]]:
    """For each set of cases, a curve at each of its horizons; nothing for a binary outcome."""
    found: dict[object, dict[float, HorizonROC]] = {}
    for roc in [roc for roc in rocs if isinstance(roc, HorizonROC)]:
        cohort = naming.cohort_of(roc.sample.key), roc.n
        found.setdefault(cohort, {}).setdefault(roc.horizon, roc)
    return [[own[time] for time in sorted(own)] for own in found.values()]


def has_competing(rocs: Iterable[ROC]) -> bool:
    return any(isinstance(roc, HorizonROC) and roc.n_competing for roc in rocs)


def events(rocs: Sequence[HorizonROC], say: Wording) -> str:
    """Such as "by 1 year, 30 had had the event and 388 were at risk; by 5 years, 115 and 197"."""
    states = {"n_pos": " had had the event"}
    states |= {"n_competing": " had had a competing event"} if has_competing(rocs) else {}
    states |= {"n_at_risk": " remained at risk"}
    return "; ".join(
        f"by {roc.sample.horizon}, "
        + series(
            say.numbers.count(getattr(roc, n)) + state * (not at) for n, state in states.items()
        )
        for at, roc in enumerate(rocs)
    )


def risks(rocs: Sequence[HorizonROC], say: Wording) -> str:
    """The follow-up, and the risks that allow for censoring, as the counts do not."""
    kind = "cumulative incidence" if has_competing(rocs) else "Kaplan-Meier risk"
    shares = (
        f"{say.numbers.percent(roc.prevalence, roc.n)} at {roc.sample.horizon}" for roc in rocs
    )
    text = f"{kind} of {say.habits.outcome or 'the event'} was {series(shares)}."
    unit, median = getattr(rocs[0].sample.horizon, "unit", ""), rocs[0].median_follow_up
    if not unit or math.isnan(median):
        return f"The {text}"
    length = (
        say.numbers.estimate(median, 1, "plain")
        if median < 100
        else say.numbers.count(round(median))
    )
    return f"The median follow-up (reverse Kaplan-Meier) was {length} {unit}s, and the {text}"


def sizes(cohorts: Sequence[Sequence[HorizonROC]], say: Wording) -> list[str]:
    """A caption's sentence for each cohort."""
    keys = [curves[0].sample.key.untimed for curves in cohorts]
    subsets, sentences = [key.subset for key in keys], []
    for curves, key in zip(cohorts, keys, strict=True):
        # Models that have cases of their own differ in size within one subgroup.
        scope = f" for {naming.model(key)}" if subsets.count(key.subset) > 1 else ""
        scope += naming.where(key, say, len(set(subsets)) == 1)
        size = naming.count(curves[0].n, say)
        sentences.append(f"There were {size}{scope}; {events(curves, say)}.")
    return sentences


def definitions(rocs: Iterable[ROC], say: Wording) -> list[str]:
    """Who counts as a case and who as a control."""
    if not (cohorts := by_cohort(rocs)):
        return []
    curves = sorted((roc for own in cohorts for roc in own), key=lambda roc: roc.horizon)
    labels = [f"“{label}”" for label in curves[0].sample.competing if isinstance(label, str)]
    labels = labels or [f"status {as_text(label)}" for label in curves[0].sample.competing]
    competing = f", or who had had a competing event ({', '.join(labels)})" * has_competing(curves)
    final_horizons = [roc.sample.horizon for roc in curves if roc.ends_at_horizon]
    ties = []
    if final_horizons:
        is_everywhere = all(roc.ends_at_horizon for roc in curves if roc.horizon in final_horizons)
        condition = "" if is_everywhere else ", where they outnumbered those followed longer"
        ties.append(
            f"Those last seen event-free at exactly {naming.times(final_horizons)} were counted as "
            f"at risk{condition}."
        )
    return [
        f"At {naming.times(roc.sample.horizon for roc in curves)}, cases were those who had had "
        f"the event, and controls those who were still at risk{competing}.",
        *ties,
        "Censoring was assumed to be independent of the outcome and the scores"
        + f", and was estimated within each {naming.kind_of_group(say)}" * bool(cohorts[1:])
        + ".",
    ]
