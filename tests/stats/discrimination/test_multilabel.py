import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score

import rocplots as rp
from rocplots import stats
from tests.examples import many_labels

LABELS, SCORES = many_labels(3, 120)
NAMES = ["Edema", "Mass", "Nodule"]
GAPS = np.random.RandomState(1).uniform(size=LABELS.shape) < 0.15
PARTIAL = pd.DataFrame(LABELS, columns=NAMES).mask(GAPS)


def averages(rows, weights):
    known, weights = ~GAPS[rows], np.repeat(weights[rows, None], 3, axis=1)
    cells = LABELS[rows], SCORES[rows], weights

    def auc(mask):
        labels, scores, weight = (each[mask] for each in cells)
        return roc_auc_score(labels, scores, sample_weight=weight)

    return auc(known), np.mean([auc(known & (np.arange(3) == at)) for at in range(3)])


@pytest.mark.parametrize("average", ["micro", "macro"])
def test_averages_are_scikit_learns_and_are_the_areas_drawn(average):
    found = stats.multilabel_roc(LABELS, SCORES).average(average)
    assert found.auc == pytest.approx(roc_auc_score(LABELS, SCORES, average=average))
    assert np.trapezoid(found.tpr, found.fpr) == pytest.approx(found.auc)


@pytest.mark.parametrize("weights", [np.ones(120), np.arange(120) % 4 + 1.0])
def test_a_missing_label_drops_one_cell_and_the_errors_are_the_jackknifes(weights):
    found = stats.multilabel_roc(PARTIAL, SCORES, nan_policy="omit", sample_weight=weights)
    assert [roc.n for roc in found.per_class.values()] == (~GAPS).sum(axis=0).tolist()
    assert [found.micro.auc, found.macro.auc] == pytest.approx(averages(np.arange(120), weights))
    left_out = [averages(np.delete(np.arange(120), row), weights) for row in range(120)]
    for average, error in zip(
        (found.micro, found.macro), np.sqrt(119 * np.var(left_out, axis=0)), strict=True
    ):
        assert (average.auc_interval("delong").high - average.auc) / 1.96 == pytest.approx(
            error, rel=0.05
        )
        assert average.auc_interval("bootstrap").low == pytest.approx(
            average.auc_interval().low, abs=0.012
        )


def test_columns_are_matched_by_name():
    frame = pd.concat([PARTIAL, pd.DataFrame(SCORES, columns=[f"p_{n}" for n in NAMES])], axis=1)
    found = stats.multilabel_roc(
        NAMES, ["p_Nodule", "p_Edema", "p_Mass"], data=frame, nan_policy="omit"
    )
    assert (found.classes, found.macro.auc) == (
        tuple(NAMES),
        pytest.approx(averages(np.arange(120), np.ones(120))[1]),
    )


def test_a_classifier_of_several_outputs():
    model = RandomForestClassifier(5, max_depth=2, random_state=0).fit(SCORES, LABELS)
    expected = roc_auc_score(LABELS, np.array(model.predict_proba(SCORES))[:, :, 1].T)
    assert stats.multilabel_roc(LABELS, model, X=SCORES).macro.auc == pytest.approx(expected)


def test_several_models_get_a_panel_and_a_paired_test_for_each_label():
    models = {"a": SCORES, "b": many_labels(3, 120, 0.6)[1] + np.sin(np.arange(120))[:, None]}
    plot = rp.plot_multilabel_roc(PARTIAL, models, nan_policy="omit")
    assert list(plot.axes) == [*NAMES, "micro", "macro"]
    assert {"model", "class"} <= set(plot.table())
    known, pairs = ~GAPS[:, 1], plot.table("comparisons")
    alone = stats.compare(LABELS[known, 1], {name: each[known, 1] for name, each in models.items()})
    assert (len(pairs), pairs["p_value"][1]) == (5, pytest.approx(alone.p_value))
    assert pairs["p_value"][4] == pytest.approx(
        stats.compare(PARTIAL, models, nan_policy="omit").p_value
    )
    assert plot.curves["b, Mass"].get_color() == plot.curves["b, Edema"].get_color()


@pytest.mark.parametrize(
    ("labels", "scores", "message"),
    [
        (PARTIAL, SCORES, "missing values .* for its own label alone"),
        (np.where(GAPS, -1, LABELS), SCORES, "uncertain"),
        (LABELS, SCORES[:, :2], "3 labels, but y_score has 2 columns"),
        (LABELS[:, 0], SCORES, "a column for each label"),
        (
            pd.DataFrame(LABELS, columns=NAMES),
            pd.DataFrame(SCORES, columns=list("xyz")),
            "not named for the labels",
        ),
    ],
)
def test_bad_input_is_named(labels, scores, message):
    with pytest.raises(rp.InputError, match=message):
        stats.multilabel_roc(labels, scores)
