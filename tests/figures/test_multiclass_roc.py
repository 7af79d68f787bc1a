import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgb
from sklearn.metrics import roc_auc_score

import rocplots as rp
from tests.examples import LABELS, PROBABILITIES, area_under, many_classes, three_models, words_on


@pytest.mark.parametrize("scores", [PROBABILITIES, 10 * PROBABILITIES - 5])
def test_every_drawn_area_is_its_auc(scores):
    plot = rp.plot_multiclass_roc(LABELS, scores)
    known = {"0": 0.625, "1": 0.875, "2": 0.75, "micro": 0.701389, "macro": 0.75}
    assert {name: area_under(line) for name, line in plot.curves.items()} == pytest.approx(
        known, abs=1e-6
    )
    assert dict(plot.table()[["name", "auc"]].values) == pytest.approx(known, abs=1e-6)
    assert plot.curves[2] is plot.curves["2"]
    assert plot.curves["macro"].get_linewidth() > plot.curves[0].get_linewidth()
    assert ("do not sum to 1" in plot.caption()) == (scores is not PROBABILITIES)


def test_weighted_and_one_vs_one_averages():
    labels, logits = many_classes(4, 1.5, 90)
    scores = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
    curves = rp.plot_multiclass_roc(labels, scores, average=["weighted", "one_vs_one"]).curves
    weighted = roc_auc_score(labels, scores, multi_class="ovr", average="weighted")
    assert area_under(curves["weighted"]) == pytest.approx(weighted)
    assert area_under(curves["one_vs_one"]) == pytest.approx(
        roc_auc_score(labels, scores, multi_class="ovo")
    )


def test_an_absent_class():
    with pytest.warns(rp.RocplotsWarning, match="class 2"):
        plot = rp.plot_multiclass_roc(LABELS[:4], PROBABILITIES[:4], classes=[0, 1, 2])
    assert plot.stats["macro"].auc == 0.75
    assert "no cases: class 2" in plot.caption()


def test_five_coinciding_curves_each_show():
    scores = np.vstack([0.85 * np.eye(3) + 0.05, 0.7 * np.eye(3) + 0.1])
    plot = rp.plot_multiclass_roc([0, 1, 2] * 2, scores)
    assert plot.table().auc.tolist() == [1] * 5
    plot.figure.canvas.draw()
    pixels = np.asarray(plot.figure.canvas.buffer_rgba())
    edge = pixels[len(pixels) - round(plot.ax.transData.transform((0, 1))[1]), :, :3]
    for line in plot.curves.values():
        colour = 255 * np.array(to_rgb(line.get_color()))
        assert (np.abs(edge - colour).max(axis=1) < 12).sum() > 20


def test_crowded_curves_get_a_zoom_and_spread_ones_do_not():
    assert "zoom" in rp.plot_multiclass_roc(*many_classes(10, 4)).axes
    assert "zoom" not in rp.plot_multiclass_roc(*many_classes(10, 1)).axes


def test_a_hundred_classes_name_only_the_worst():
    plot = rp.plot_multiclass_roc(*many_classes(100, 2, 2000), ci=None)
    worst = plot.table()[:100].nsmallest(3, "auc").name
    named = [
        t.get_text() for t in plot.ax.get_legend().get_texts() if t.get_text().startswith("Class")
    ]
    assert named == [f"Class {name}" for name in worst]
    assert len(plot.curves) == 102


def test_a_class_may_be_called_macro():
    plot = rp.plot_multiclass_roc(np.array(["a", "macro", "z"])[LABELS], PROBABILITIES)
    assert (plot.stats["class macro"].auc, plot.stats["macro"].auc) == (0.875, 0.75)


def test_facets_print_each_auc_in_its_panel():
    plot = rp.plot_multiclass_roc(LABELS, PROBABILITIES, facet=True)
    header, value = plot.axes[1].get_legend().get_texts()[:2]
    assert (header.get_text(), value.get_text()[:5]) == ("AUC (95% CI)", "0.875")


def test_cross_validated_mean_and_what_its_band_is():
    (y, risks), folds = three_models(), np.arange(300) % 4
    plot = rp.plot_cv_roc(y, risks["Forest"], folds=folds)
    aucs = [roc_auc_score(y[folds == k], risks["Forest"][folds == k]) for k in range(4)]
    assert area_under(plot.curves["Model"]) == pytest.approx(np.mean(aucs))
    assert plot.table("folds").auc.tolist() == pytest.approx(aucs)
    assert "±1 SD" in words_on(plot)
    assert "not a confidence band" in plot.caption()


def test_columns_named_for_their_classes_are_matched_by_name():
    labels = np.array(["benign", "malignant", "borderline"])[LABELS]
    frame = pd.DataFrame(PROBABILITIES, columns=["p_benign", "p_malignant", "p_borderline"])
    assert rp.plot_multiclass_roc(labels, frame).stats["malignant"].auc == 0.875
