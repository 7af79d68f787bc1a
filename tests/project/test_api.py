"""What `help`, `inspect.signature` and an editor show of the public names."""

import inspect
import re
from typing import Literal, get_type_hints

import jedi
import pytest
from numpydoc.docscrape import NumpyDocString

import rocplots as rp
from rocplots import references, stats
from rocplots.figures._base import Page
from rocplots.inputs import DataArguments, DataOptions, takes
from tests.examples import three_models

NAMES = {
    f"{module.__name__}.{name}": getattr(module, name)
    for module in (rp, stats)
    for name in module.__all__
}
FUNCTIONS = {name: each for name, each in NAMES.items() if inspect.isfunction(each)}
METHODS = {
    f"{name}.{member}": getattr(owner, member)
    for name, owner in NAMES.items()
    if inspect.isclass(owner) and not issubclass(owner, Exception)
    for member, value in vars(owner).items()
    if member[0] != "_" and (inspect.isfunction(value) or isinstance(value, classmethod))
}
CALLABLES = FUNCTIONS | METHODS
OF_STUDIES = [name for name in FUNCTIONS if re.search(r"plot_|stats\.(?!power|sample_size)", name)]
WORKS = [each for each in vars(references).values() if isinstance(each, stats.Reference)]
y, risks = three_models(120)


def sections(name):
    return NumpyDocString(inspect.getdoc(CALLABLES[name]))


@pytest.mark.parametrize("name", CALLABLES)
def test_a_docstring_has_every_parameter_and_the_result(name):
    signature, doc = inspect.signature(CALLABLES[name]), sections(name)
    described = [each.strip(" *") for entry in doc["Parameters"] for each in entry.name.split(",")]
    assert sorted(described) == sorted(set(signature.parameters) - {"self"})
    assert doc["Returns"] or doc["Yields"] or signature.return_annotation is None


@pytest.mark.parametrize("name", CALLABLES)
def test_a_method_from_the_literature_cites_works_that_are_listed(name):
    cited = " ".join(sections(name)["References"])
    assert cited or not re.search(r"stats.*(interval|\.band|\.cutoff|\.smooth|\.compare)$", name)
    for work in WORKS:
        cited = cited.replace(
            f"{work.label}, {f'{work.source} {work.pages}' if work.pages else work.title}.", ""
        )
    assert not cited.strip()


@pytest.mark.parametrize(
    ("result", "member", "arguments"),
    [
        (stats.roc, "auc_interval", []),
        (stats.roc, "band", []),
        (stats.roc, "cutoff", []),
        (stats.roc, "sensitivity_interval", [0.8]),
        (stats.precision_recall, "interval", []),
        (stats.det, "eer_interval", []),
        (stats.gains, "gain_interval", [0.2]),
        (stats.confusion, "accuracy_interval", []),
    ],
)
def test_a_docstring_cites_the_method_that_is_used(result, member, arguments):
    method = getattr(result(y, risks["Forest"]), member)
    assert method(*arguments).method.references[0].label in method.__doc__


@pytest.mark.parametrize("name", OF_STUDIES)
def test_a_signature_shows_every_keyword(name):
    parameters = inspect.signature(FUNCTIONS[name]).parameters
    assert set(get_type_hints(rp.Options if "plot_" in name else DataOptions)) < set(parameters)
    assert all(each.kind != each.VAR_KEYWORD for each in parameters.values())
    assert str not in [each.annotation for each in parameters.values()]  # a choice is a Literal
    with pytest.raises(rp.InputError, match="'raise', 'omit'"):
        FUNCTIONS[name](y, risks["Forest"], nan_policy="drop")
    with pytest.raises(rp.InputError, match="Did you mean sample_weight="):
        FUNCTIONS[name](y, risks["Forest"], sample_weights=y)


def test_choices_behind_a_type_alias_are_validated():
    type Side = Literal["above", "below"]

    @takes(DataArguments)
    def select_side(*, side: Side | None = None, **options):
        return side

    assert select_side(side="below") == "below"
    with pytest.raises(rp.InputError, match="'above', 'below'"):
        select_side(side="left")


@pytest.mark.parametrize(("typed", "checked"), [(DataOptions, DataArguments), (rp.Options, Page)])
def test_type_checkers_see_the_keywords_that_are_taken(typed, checked):
    parameters = inspect.signature(checked).parameters
    assert get_type_hints(typed) == {name: each.annotation for name, each in parameters.items()}


@pytest.mark.parametrize(
    ("call", "keywords"),
    [("plot_roc", "data pos_label style ax mark"), ("stats.det", "data pos_label n_jobs")],
)
def test_an_editor_completes_keywords_from_the_source_alone(call, keywords):
    script = jedi.Script(f"import rocplots as rp\nrp.{call}(y, score, ")
    assert {f"{keyword}=" for keyword in keywords.split()} <= {
        each.name for each in script.complete()
    }


@pytest.mark.parametrize(
    "name", ["roc", "hist_roc", "calibration", "decision_curve", "threshold_metrics"]
)
def test_band_means_one_thing(name):
    def is_shaded(band):
        return (
            "pointwise confidence band"
            in getattr(rp, f"plot_{name}")(y, risks["Forest"], band=band).caption()
        )

    assert [is_shaded(band) for band in (True, "pointwise", False, None)] == [
        True,
        True,
        False,
        False,
    ]
    with pytest.raises(rp.InputError, match="band"):
        is_shaded("sd")


def test_the_spread_of_folds_does_not_pass_for_a_confidence_band():
    with pytest.raises(rp.InputError, match="'sd'"):
        rp.plot_cv_roc(y, risks["Forest"], folds=[0, 1] * 60, band=True)
