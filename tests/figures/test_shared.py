"""What every figure function promises."""

import copy
import inspect
import pickle
import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import rocplots as rp
from tests.draw.layout.studies import FIGURES
from tests.examples import S, Y, three_models, words_on

y, risks = three_models(120)
BINARY = [name for name in FIGURES if not name.startswith("multi")]
each_figure = pytest.mark.parametrize("name", BINARY)


def draw(name, labels=y, scores=risks["Forest"], **options):
    if name == "cv_roc":
        options.setdefault("folds", np.arange(120) % 2)
    return getattr(rp, f"plot_{name}")(labels, scores, **options)


def numbers(plot):
    return plot.table().select_dtypes("number")


@each_figure
def test_a_plot_has_its_numbers_and_words(name, tmp_path):
    plot = draw(name, scores=risks, title="Study")
    assert plot.ax in plot.axes.values()
    assert list(plot.table()["name"].unique()) == list(risks)
    assert plot.table().index.equals(pd.RangeIndex(len(plot.table())))
    assert set(risks) <= set(plot.stats)
    assert len(plot.table("source")) >= 3
    assert f"Of 120 observations, {y.sum()} had the outcome" in plot.caption()
    assert "Forest" in plot.alt_text()
    assert "Study" in words_on(plot)
    assert "n = 120" in words_on(plot)
    assert [finding for finding in plot.check() if finding.kind != "font"] == []
    for suffix in ("csv", "md", "tex"):
        assert "Age alone" in plot.save_table(tmp_path / f"t.{suffix}").read_text(
            encoding="utf-8-sig"
        )


@each_figure
def test_column_names_labels_and_missing_values(name):
    frame = pd.DataFrame({"outcome": np.where(y, "ill", "well"), "risk": risks["Forest"]})
    frame.loc[[5, 6], "risk"] = np.nan
    untouched = frame.copy()
    with pytest.raises(rp.InputError, match="2 missing"):
        draw(name, "outcome", "risk", data=frame, pos_label="ill")
    assert plt.get_fignums() == []
    plot = draw(name, "outcome", "risk", data=frame, pos_label="ill", nan_policy="omit")
    assert "2 omitted" in words_on(plot)
    assert "Missing values excluded 2 observations" in plot.caption()
    assert "“ill”" in plot.caption()
    pd.testing.assert_frame_equal(frame, untouched)


@each_figure
def test_counts_equal_repeated_rows(name):
    counts, folds = np.arange(120) % 3 + 1, np.arange(120) % 2
    extra = (
        [{"folds": folds}, {"folds": np.repeat(folds, counts)}] if name == "cv_roc" else [{}, {}]
    )
    counted = draw(name, counts=counts, **extra[0])
    repeated = draw(name, np.repeat(y, counts), np.repeat(risks["Forest"], counts), **extra[1])
    pd.testing.assert_frame_equal(numbers(counted), numbers(repeated), check_dtype=False, rtol=1e-6)


@each_figure
def test_weights_clusters_and_groups_reach_the_numbers(name):
    plain = numbers(draw(name))
    weighted = draw(name, sample_weight=np.arange(120) % 3 + 1)
    assert not numbers(weighted).equals(plain)
    assert "sampling weights" in weighted.caption()
    assert (
        "in 40 clusters"
        in draw(
            name,
            cluster=np.arange(120) // 3,
            **({"folds": np.arange(120) // 60} if name == "cv_roc" else {}),
        ).caption()
    )
    grouped = draw(name, by=np.where(np.arange(120) < 50, "early", "late"))
    assert list(grouped.table()["name"].unique()) == ["early", "late"]


@each_figure
def test_a_fitted_classifier(name):
    X = np.column_stack(list(risks.values()))
    labels = np.where(y, "a", "b")  # the positive class is the first column
    model = LogisticRegression().fit(X, labels)
    if name != "cv_roc":
        direct = draw(name, scores=model.predict_proba(X)[:, 0])
        fitted = draw(name, labels, model, X=X, pos_label="a")
        # A confusion matrix takes the classifier's own predictions, which have no threshold.
        expected = numbers(direct).assign(**{"threshold": np.nan} if name == "confusion" else {})
        pd.testing.assert_frame_equal(numbers(fitted), expected)
    else:
        assert rp.plot_cv_roc(labels, model, X=X, cv=4, pos_label="a").table()["folds"][0] == 4


@pytest.mark.filterwarnings("ignore::rocplots.RocplotsWarning")
@each_figure
@pytest.mark.parametrize(
    ("labels", "scores"),
    [
        (Y, [0.3] * 6),
        (Y, [0, 0, 0, 1, 1, 1]),
        (Y, 1 - S),
        ([0, 0, 0, 1], [0.1, 0.3, 0.6, 0.4]),
        ([0, 1], [0.2, 0.8]),
    ],
    ids=["constant", "hard", "reversed", "one positive", "two rows"],
)
def test_degenerate_data_draw_and_never_print_nan(name, labels, scores):
    if name == "cv_roc":
        plot = rp.plot_cv_roc([*labels] * 2, [*scores] * 2, folds=np.repeat([0, 1], len(labels)))
    else:
        plot = draw(name, labels, scores)
    assert not re.search(r"\bnan\b", f"{words_on(plot)} {plot.caption()} {plot.table_text()}", re.I)
    assert [finding for finding in plot.check() if finding.kind != "font"] == []


@pytest.mark.parametrize("name", sorted(set(BINARY) - {"calibration", "decision_curve"}))
@pytest.mark.parametrize(
    "transform",
    [
        lambda s: 1e-12 * s,
        lambda s: 1e15 * s - 3e14,
        lambda s: 1e6 + s,
        lambda s: np.exp(40 * s),
        lambda s: np.sinh(30 * (s - 0.4)),
        lambda s: np.where(s == s.max(), np.inf, np.where(s == s.min(), -np.inf, s)),
    ],
    ids=["tiny", "huge", "offset", "skewed", "two tails", "infinite"],
)
def test_scores_of_any_range(name, transform):
    plot = draw(name, scores=transform(risks["Forest"]))
    assert [finding for finding in plot.check() if finding.kind != "font"] == []


@each_figure
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"titel": "x"}, "Did you mean title="),
        ({"style": "natur"}, "'nature'"),
        ({"width": 3.5}, "millimetres"),
        ({"palette": ["no such colour"]}, "not a colour"),
        ({"palette": 3}, "palette"),
        ({"level": 95}, "0.95"),
        ({"ax": "left"}, "axes"),
    ],
)
def test_bad_options_are_named_and_leave_no_figure(name, options, message):
    with pytest.raises(rp.InputError, match=message):
        draw(name, **options)
    assert plt.get_fignums() == []


@each_figure
def test_drawing_on_given_axes_opens_no_figure(name):
    count = {"hist_roc": 2, "report": 4}.get(name, 1)
    figure, axes = plt.subplots(1, count, figsize=(5 * count, 5))
    assert draw(name, ax=axes).figure is figure
    assert len(plt.get_fignums()) == 1
    with pytest.raises(rp.InputError, match="but ax= has 3"):
        draw(name, ax=plt.subplots(3)[1])


def test_palettes():
    listed = rp.plot_roc(y, risks, palette=["red", "C2"])
    assert [line.get_color() for line in listed.curves.values()] == [
        "#ff0000",
        "#1e9e83",
        "#ff0000",
    ]
    named = rp.plot_roc(y, risks, palette={"Age alone": "k", "Logistic": "b", "Forest": "g"})
    assert named.curves["Age alone"].get_color() == "#000000"
    assert rp.plot_roc(y, risks, palette="Set1").curves["Forest"].get_color() == "#e41a1c"


def test_a_figure_survives_copying():
    figure = rp.plot_report(y, risks).figure
    for twin in (pickle.loads(pickle.dumps(figure)), copy.deepcopy(figure)):
        assert words_on(twin) == words_on(figure)


def test_numpys_global_generator_is_left_alone():
    before = np.random.get_state()[1:3]
    rp.plot_hist_roc(y, risks, kind="strip", ci="bootstrap", n_boot=20)
    np.testing.assert_equal(np.random.get_state()[1:3], before)


@each_figure
def test_a_switch_takes_none_and_refuses_text(name):
    parameters = inspect.signature(getattr(rp, f"plot_{name}")).parameters
    for switch in [key for key, p in parameters.items() if p.annotation in (bool, bool | None)]:
        assert len(draw(name, **{switch: None}).table())
        with pytest.raises(rp.InputError, match=switch):
            draw(name, **{switch: "no"})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: draw("report", panels=3), "panels"),
        (lambda: draw("roc").table(["summary"]), "no table"),
        (lambda: rp.subplots(True), "nrows"),
        (lambda: rp.subplots(1, 2, width_ratios=2), "width_ratios"),
        (lambda: rp.subplots(1, 2, sharex="yes"), "sharex"),
        (lambda: rp.NumberFormat(decimal=1), "decimal"),
    ],
)
def test_an_option_of_the_wrong_type_is_named(call, message):
    with pytest.raises(rp.InputError, match=message):
        call()
