"""Very many curves become a faint bundle, in which the best few are named."""

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

import rocplots as rp
from tests.examples import many_models

y, RISKS = many_models(30, 300)


def named(plot):
    return {name for name, line in plot.curves.items() if not line.get_label().startswith("_")}


def best(measure):
    return set(sorted(RISKS, key=lambda name: -measure(y, RISKS[name]))[:5])


@pytest.mark.parametrize(
    ("draw", "measure"), [(rp.plot_roc, roc_auc_score), (rp.plot_pr, average_precision_score)]
)
def test_the_best_by_the_printed_number_are_named(draw, measure):
    plot = draw(y, RISKS)
    assert named(plot) == best(measure)
    assert set(plot.curves) == set(plot.table().name) == set(RISKS)
    assert "Of 30 models, the 5 with the highest" in plot.caption()
    assert not [finding for finding in plot.check() if "font" not in str(finding)]


def test_the_lowest_error_rate_is_the_best():
    plot = rp.plot_det(y, RISKS)
    table = plot.table().set_index("name").eer
    assert table[list(named(plot))].max() <= table.drop(list(named(plot))).min()


@pytest.mark.parametrize(
    "options",
    [{"highlight": "Model 29"}, {"compare": "Model 29"}, {"palette": {"Model 29": "black"}}],
)
def test_a_curve_that_is_singled_out_is_named_too(options):
    assert named(rp.plot_roc(y, RISKS, **options)) == best(roc_auc_score) | {"Model 29"}


def test_all_are_named_if_they_are_few_or_each_has_a_colour():
    assert len(named(rp.plot_roc(y, dict(list(RISKS.items())[:20])))) == 20
    assert len(named(rp.plot_roc(y, RISKS, palette=["C0", "C1", "C2"] * 10))) == 30


def test_every_panel_names_the_same_models():
    plot = rp.plot_roc(y, RISKS, col=np.arange(len(y)) % 2)
    means = plot.table().groupby("model").auc.mean()
    assert named(plot) == {f"{model}, {col}" for model in means.nlargest(5).index for col in "01"}


@pytest.mark.parametrize("draw", [rp.plot_calibration, rp.plot_decision_curve, rp.plot_gains])
def test_other_figures_bundle_too(draw):
    assert len(named(draw(y, RISKS))) == 5
