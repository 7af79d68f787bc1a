"""The test of equal AUCs in each section of a forest plot, and the sentences on it."""

from collections import defaultdict
from collections.abc import Mapping

from rocplots import stats
from rocplots.figures import _base as base
from rocplots.figures._base.writing.differences import is_smallest_holm
from rocplots.inputs import CurveKey, in_order
from rocplots.publish.prose.method_words import methods_in_words
from rocplots.publish.prose.naming import model, series
from rocplots.publish.prose.statements import Statement, Topic
from rocplots.publish.tables.records import Record
from rocplots.stats.discrimination.area import AreaMethod

#: The test of each model, factor and panel, under the name of its first curve.
type SectionTests = Mapping[str, stats.JointTest]


def compare_sections(study: base.Study, test: AreaMethod | None) -> dict[str, stats.JointTest]:
    """For each model and factor, the test that its groups have one AUC, under the first's name."""
    families: dict[CurveKey, dict[str, stats.ROC]] = {}
    for name, key in study.keys.items():
        if key.factor is not None:
            families.setdefault(key._replace(group=None), {})[name] = study.rocs[name]
    method = test or study.ci.method or "auto"
    return {
        next(iter(rocs)): stats.Comparison(rocs, method, **study.ci.sampling).joint_tests[0]
        for rocs in families.values()
        if len(rocs) > 1
    }


def find_test(record: Record, tests: SectionTests) -> stats.JointTest | None:
    """Return the test that includes the curve of `record`."""
    return next((test for test in tests.values() if record.values["name"] in test.names), None)


def describe_tests(tests: SectionTests, study: base.Study) -> list[str]:
    """Return the caption's sentences on the p-values, and on those that are absent."""
    computed = [test for test in tests.values() if not test.note]
    p_letter = study.say.numbers.conventions.p_letter
    models = in_order(study.keys.values(), "model")
    sentences = []
    if computed:
        model_order = f", for {series(models)} in turn" if len(models) > 1 else ""
        adjustment = "is not adjusted"
        if any(map(is_smallest_holm, computed)):
            adjustment = "is the smallest Holm-adjusted value among the pairs of those groups"
        sentences.append(
            f"Each {p_letter} value tests that the groups of a factor have one AUC{model_order}, "
            f"and {adjustment}."
        )
    for name, test in tests.items():
        if not test.note:
            continue
        key = study.keys[name]
        notes = {tests[other].note for other in tests if study.keys[other].factor == key.factor}
        scope = ""
        if len(notes) > 1:  # another model or panel has a test of this factor
            scope = f" with {model(key)}" if len(models) > 1 else ""
            scope += _format_panel(key)
        sentences.append(f"No test is given for {key.factor}{scope}: {test.note}.")
    return list(dict.fromkeys(sentences))


def describe_test_methods(tests: SectionTests, study: base.Study) -> list[Statement]:
    """Return the statement of the Methods, which names the method of each factor."""
    methods = {
        str(study.keys[name].factor): test.method for name, test in tests.items() if not test.note
    }
    if not methods:
        return []
    description, references = methods_in_words(methods, study.say)
    text = (
        "The groups of a factor were tested for equal AUCs, without adjustment for the number of "
        f"factors, by {description}."
    )
    return [Statement(Topic.COMPARISON, text, references)]


def describe_test_results(tests: SectionTests, study: base.Study) -> list[Statement]:
    """Return a statement of the Results for each model and kind of p-value."""
    p_values = defaultdict[tuple[str, str], list[str]](list)
    for name, test in tests.items():
        if test.note:
            continue
        key = study.keys[name]
        subject = "the test of equal AUCs gave"
        if is_smallest_holm(test):
            subject = "the smallest Holm-adjusted value of the pairwise comparisons was"
        p_values[model(key), subject].append(
            f"{study.say.p(test.p_value)} for {key.factor}{_format_panel(key)}"
        )
    return [
        Statement(Topic.COMPARISON, f"For {model_name}, {subject} {series(items)}.")
        for (model_name, subject), items in p_values.items()
    ]


def _format_panel(key: CurveKey) -> str:
    return "".join(f" in {value}" for value in (key.col, key.row) if value)
