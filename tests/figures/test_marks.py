"""A mark's side, a classifier's own threshold, and metrics at a stated prevalence."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, f1_score, matthews_corrcoef
from sklearn.model_selection import FixedThresholdClassifier, TunedThresholdClassifierCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import rocplots as rp
from rocplots.cli import main
from tests.examples import words_on

RNG = np.random.default_rng(0)
Y = RNG.random(200) < 0.4
SCORES = np.round(100 + 10 * RNG.normal(size=200) + 15 * Y)
FEATURES = RNG.normal(size=(200, 2)) + Y[:, None]
METRIC_FUNCTIONS = {"f1": f1_score, "mcc": matthews_corrcoef, "accuracy": accuracy_score}


@pytest.mark.parametrize(
    ("keys", "direction", "expected"),
    [
        ({"label": "Rule out"}, "higher", "< 103"),
        ({"label": "Rule out"}, "lower", "> 103"),
        ({"label": "Rule out", "side": "above"}, "higher", "≥ 103"),
        ({"label": "Not excluded"}, "higher", "≥ 103"),
        ({"label": "Ausschluss", "side": "below"}, "higher", "< 103"),
        ({"label": "Abnormal", "side": "below"}, "lower", "≤ 103"),
    ],
)
def test_figure_tables_and_text_print_the_same_side(keys, direction, expected):
    scores = SCORES if direction == "higher" else 206 - SCORES
    plot = rp.plot_roc(Y, scores, mark={"threshold": 103, **keys}, direction=direction)
    tables = [plot.table_text(kind) for kind in ("summary", "accuracy", "cutoffs")]
    for text in [words_on(plot), plot.methods(), plot.results(), *tables]:
        assert {f"{sign} 103" for sign in "<>≤≥" if f"{sign} 103" in text} == {expected}
    for text in [plot.caption(), plot.methods(), plot.results(), *tables]:
        assert ("is a negative result" in text) == (expected[0] in "<>")
    assert plot.table()["side"][0] == ("below" if expected[0] in "<≤" else "above")
    assert plot.table()["sensitivity"][0] == pytest.approx((SCORES[Y] >= 103).mean())


@pytest.mark.parametrize("figure", ["hist_roc", "pr", "confusion", "threshold_metrics"])
def test_other_figures_print_the_labelled_side(figure):
    plot = getattr(rp, f"plot_{figure}")(Y, SCORES, mark={"threshold": 103, "label": "Rule out"})
    assert "Rule out < 103" in words_on(plot)
    assert "≥ 103" not in words_on(plot) + plot.results() + plot.table_text() + plot.alt_text()


def test_sentences_on_two_rules_do_not_contradict_each_other():
    plot = rp.plot_roc(Y, SCORES, by=np.arange(200) % 2, mark=[100, "youden"])
    assert "The cut-off ≥ 100 was specified. Other cut-offs were chosen" in plot.caption()
    assert "(≥ 100) was specified. Other cut-offs were chosen" in plot.methods()


def test_invalid_side_lists_the_choices():
    with pytest.raises(rp.InputError, match=r"side.*'above'.*'below'"):
        rp.plot_roc(Y, SCORES, mark={"threshold": 103, "side": "left"})


@pytest.mark.parametrize("rule", ["103", "threshold=103"])
def test_command_line_takes_a_side(rule, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"y": Y, "s": SCORES}).to_csv("scores.csv")
    command = f"roc scores.csv --true y --score s --mark {rule},label=Low,side=below --table t.md"
    with pytest.raises(SystemExit, match="0"):
        main(command.split())
    assert "is a negative result" in (tmp_path / "t.md").read_text()


def make_classifiers():
    logistic = LogisticRegression()
    forest = RandomForestClassifier(10, random_state=0)  # whose scores tie at the threshold
    fixed = FixedThresholdClassifier(logistic, threshold=0.2)
    return [
        fixed,
        FixedThresholdClassifier(logistic),
        FixedThresholdClassifier(forest, threshold=0.3, pos_label=False),
        FixedThresholdClassifier(logistic, threshold=0.4, response_method="decision_function"),
        TunedThresholdClassifierCV(logistic, scoring="f1", cv=2, thresholds=20),
        make_pipeline(StandardScaler(), FixedThresholdClassifier(logistic, threshold=0.7)),
        FrozenEstimator(fixed.fit(FEATURES, Y)),
    ]


@pytest.mark.parametrize("classifier", make_classifiers())
@pytest.mark.parametrize("pos_label", [True, False])
def test_default_mark_reproduces_the_classifier_predictions(classifier, pos_label):
    classifier.fit(FEATURES[:100], Y[:100])
    table = rp.plot_roc(Y, classifier, X=FEATURES, pos_label=pos_label).table()
    is_predicted, is_positive = classifier.predict(FEATURES) == pos_label, pos_label == Y
    assert table["tp"][0] == (is_predicted & is_positive).sum()
    assert table["fp"][0] == (is_predicted & ~is_positive).sum()


@pytest.mark.parametrize(
    "figure", ["roc", "pr", "hist_roc", "report", "threshold_metrics", "threshold_scatter"]
)
def test_every_figure_marks_the_classifier_threshold(figure):
    classifier = FixedThresholdClassifier(LogisticRegression(), threshold=0.2).fit(FEATURES, Y)
    plot = getattr(rp, f"plot_{figure}")(Y, classifier, X=FEATURES)
    assert plot.table("cutoffs")["threshold"].tolist() == [0.2]
    assert "set by the classifier" in plot.caption()
    assert "apparent" not in plot.caption() + plot.methods()


def test_explicit_mark_overrides_the_classifier_threshold():
    classifier = FixedThresholdClassifier(LogisticRegression(), threshold=0.2).fit(FEATURES, Y)
    assert rp.plot_roc(Y, classifier, X=FEATURES, mark=0.6).table()["threshold"][0] == 0.6
    assert "threshold" not in rp.plot_roc(Y, classifier, X=FEATURES, mark=None).table()
    result = rp.stats.roc(Y, classifier, X=FEATURES)
    assert rp.plot_confusion(result).table()["threshold"][0] == 0.2


def compute_metric(name, threshold, prevalence):
    weights = np.where(Y, prevalence / Y.sum(), (1 - prevalence) / (~Y).sum())
    return METRIC_FUNCTIONS[name](Y, threshold <= SCORES, sample_weight=weights)


@pytest.mark.parametrize("name", METRIC_FUNCTIONS)
def test_metric_is_computed_and_optimised_at_the_stated_prevalence(name):
    table = rp.plot_roc(Y, SCORES, mark=105, prevalence=0.01).table()
    assert table[name][0] == pytest.approx(compute_metric(name, 105, 0.01))
    plot = rp.plot_roc(Y, SCORES, mark=name, prevalence=0.01)
    best = max(compute_metric(name, threshold, 0.01) for threshold in np.unique(SCORES))
    assert plot.table()[name][0] == pytest.approx(best)
    assert "at a prevalence of 0.01" in plot.caption()
    cutoff = rp.stats.roc(Y, SCORES).cutoff(name, prevalence=0.01, n_boot=50)
    assert cutoff.point.threshold == plot.table()["threshold"][0]
