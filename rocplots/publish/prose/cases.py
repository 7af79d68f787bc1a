"""Who was analysed, for the Methods and the Results."""

from collections.abc import Iterable, Mapping
from decimal import ROUND_CEILING, Context

from rocplots.draw import Wording
from rocplots.inputs import Rows, Sample, cohorts
from rocplots.inputs.folds import fold_rows
from rocplots.publish.prose import follow_up, naming
from rocplots.publish.prose.exclusions import describe_exclusions, describe_inestimable
from rocplots.publish.prose.naming import MOST_LISTED, capitalised, series
from rocplots.publish.prose.statements import Statement, Topic
from rocplots.stats import ROC

_PEOPLE = ("participants", "patients", "people", "women", "men", "children", "infants", "adults")


def outcome_methods(rocs: Mapping[str, ROC], say: Wording) -> list[Statement]:
    """What the scores were judged against, and which way they point."""
    samples = [roc.sample for roc in rocs.values()]
    outcome = say.habits.outcome or naming.outcome_column(say)
    positives = dict.fromkeys(filter(None, map(naming.positive_class, samples)))
    against = f"the outcome ({outcome})" if outcome else "a binary outcome"
    coded = f", with {series(positives)} counted as positive" if positives else ""
    if say.habits.is_timed:
        against = f"the time to {say.habits.outcome or 'the event'}"
        against += f" ({outcome})" * bool(outcome and not say.habits.outcome)
        coded = coded.replace("as positive", "as the event")
    is_split = len({naming.cohort_of(sample.key) for sample in samples}) > 1
    where = f" in {naming.places((sample.key for sample in samples), say)}" * is_split
    tests = naming.models(s.key for s in [s for s in samples if not s.combination] or samples)
    texts = [f"We evaluated {tests} against {against}{where}{coded * (not say.habits.outcome)}."]
    if lower := [s.key for s in samples if s.direction == "lower"]:
        texts.append(
            f"Lower values of {naming.models(lower)} indicated "
            f"{say.habits.outcome or 'the outcome'}."
        )
    texts += follow_up.definitions(rocs.values(), say)
    return [Statement(Topic.CASES, text) for text in texts]


def design_methods(samples: Mapping[str, Rows], say: Wording) -> list[Statement]:
    """How missing values, weights, clusters, runs and folds were dealt with."""
    rows, subjects = list(samples.values()), say.habits.subjects
    # Features that go to a classifier are not inspected, so the data may still have gaps.
    texts = [f"No {subjects} were excluded for missing values."]
    incomplete = [
        sample for sample in rows if any(count.excluded_count for count in sample.exclusions)
    ]
    if any(sample.key.factor is None for sample in incomplete):
        has_sections = any(sample.key.factor for sample in rows)
        exception = ", other than of a subgroup variable," if has_sections else ""
        texts = [f"{capitalised(subjects)} with any missing value{exception} were excluded."]
    elif incomplete:  # only a forest's sections lose cases, and the forest reports those
        texts = []
    if any(each.weighted for each in rows):
        texts.append("Estimates used sampling weights, and counts are unweighted.")
    if any(each.n_clusters for each in rows):
        texts.append(f"Intervals and tests allowed for the clustering of {subjects}.")
    if binned := binning(rows):
        texts += [*binned, "Only the edges of those bins could be thresholds."]
    statements = [Statement(Topic.MISSING, text) for text in texts]
    if any(each.has_folds for each in rows):
        folded = next(each for each in rows if each.has_folds)
        statements.append(Statement(Topic.MODEL, _cross_validation(folded)))
    elif sizes := sorted(
        {len(each.runs) or 1 for each in rows} if any(r.runs for r in rows) else ()
    ):
        count = " to ".join(dict.fromkeys(map(str, (sizes[0], sizes[-1]))))
        text = f"Estimates are means over {count} runs, with their standard deviation (SD)."
        statements.append(Statement(Topic.MODEL, text))
    return statements


def binning(samples: Iterable[Rows]) -> list[str]:
    """The bound on what an engine's bins did to the AUCs, rounded up."""
    binned = [s for s in samples if isinstance(s, Sample) and s.tally and not s.tally.is_exact]
    if not binned:
        return []
    bound = max(sample.auc_error_bound for sample in binned)
    rounded = Context(2, ROUND_CEILING).create_decimal(bound)
    effect = f"moves no AUC by more than {rounded:f}" if bound else "changes no AUC"
    return [f"Scores were counted in narrow bins, which {effect}."]


def _cross_validation(rows: Rows) -> str:
    if "held_out" in rows.extra:
        return "Scores came from leave-one-out cross-validation, and were pooled."
    n_folds, n_passes = len(fold_rows(rows)), len(rows.runs)
    scheme = f"{n_folds}-fold cross-validation" + f", repeated {n_passes} times" * bool(n_passes)
    scheme = scheme if n_folds > 1 else f"{n_passes or 1} splits into training and test sets"
    return (
        f"Scores came from {scheme}, and estimates are means over the test sets, with their "
        "standard deviation (SD)."
    )


def excluded(samples: Mapping[str, Rows], say: Wording) -> list[Statement]:
    texts = [*describe_exclusions(samples, say), *describe_inestimable(samples, say)]
    return [Statement(Topic.MISSING, text) for text in texts]


def counts(rocs: Mapping[str, ROC], say: Wording) -> list[Statement]:
    """How many cases each cohort has, and how many of them are positive."""
    samples = [roc.sample for roc in rocs.values()]
    if timed := follow_up.by_cohort(roc for roc in rocs.values() if not roc.sample.key.factor):
        statements = []
        for curves in timed:
            first = curves[0]
            size = (
                f"{naming.size(first.sample, first.n, say)}; {follow_up.events(curves, say)}. "
                f"{follow_up.risks(curves, say)[:-1]}"
            )
            statements.append(included(first.sample, size, samples, say, _name_models(first, rocs)))
        return statements
    sets = cohorts({name: roc.sample for name, roc in rocs.items()})
    firsts = [rocs[names[0]] for names in sets.values()]
    if len(firsts) > MOST_LISTED + 4:
        firsts = [roc for roc in firsts if roc.sample.key.factor] or firsts  # without "Overall"
        sizes = [roc.n for roc in firsts]
        text = (
            f"The {len({roc.sample.key.subset for roc in firsts})} {naming.kind_of_group(say)}s "
            f"had {say.numbers.count(min(sizes))} to {naming.count(max(sizes), say)} each."
        )
        return [Statement(Topic.CASES, text)]
    if not naming.has_paragraphs(sample.key for sample in samples):
        shares = (
            f"{say.numbers.count(roc.n_pos)} of {say.numbers.count(roc.n)} "
            + (f"for {models} " if (models := _name_models(roc, rocs)) else "")
            + f"in {naming.place(roc.sample.key, say)}"
            for roc in firsts
        )
        text = f"The numbers of {say.habits.subjects} that {naming.had_outcome(say)} were"
        return [Statement(Topic.CASES, f"{text} {series(shares)}.")]
    statements = []
    for roc in firsts:
        size = naming.size(roc.sample, roc.n, say)
        share, is_weighted = say.numbers.percent(roc.prevalence, roc.n), roc.sample.weighted
        size += f", of whom {say.numbers.count(roc.n_pos)}{f' ({share})' * (not is_weighted)} "
        size += naming.had_outcome(say) + f"; the weighted prevalence was {share}" * is_weighted
        size = size if say.habits.subjects in _PEOPLE else size.replace("of whom", "of which")
        statements.append(included(roc.sample, size, samples, say, _name_models(roc, rocs)))
    return statements


def _name_models(roc: ROC, rocs: Mapping[str, ROC]) -> str:
    """Name the models that have the counts of `roc`, unless all those of its subgroup do."""
    peers = [other for other in rocs.values() if other.sample.key.subset == roc.sample.key.subset]
    equal = [other for other in peers if (other.n, other.n_pos) == (roc.n, roc.n_pos)]
    return naming.models(other.sample.key for other in equal) if len(equal) < len(peers) else ""


def included(
    rows: Rows, size: str, among: Iterable[Rows], say: Wording, models: str = ""
) -> Statement:
    """The sentence that opens a cohort's paragraph. `models` names those with these counts."""
    key = rows.key.untimed
    who = naming.place(key, say) if key.subset else "the analysis"
    if models:
        who = f"the analysis of {models}" + (f" in {who}" if key.subset else "")
    if len({run.origin for run in rows.runs.values()}) > 1:
        who = f"on average over the runs, {who}"
    cohort = key.subset * naming.has_paragraphs(each.key for each in among)
    return Statement(Topic.CASES, f"{capitalised(who)} included {size}.", (), cohort)
