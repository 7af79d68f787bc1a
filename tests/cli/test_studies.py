"""Whole studies on the command line give the tables of their functions."""

from shlex import split

import pandas as pd
import pytest
from typer.testing import CliRunner

import rocplots as rp
from rocplots.cli.app import app
from tests.examples import cohorts, follow_up, many_labels, reads, reads_by_column, seeds

PATIENTS, LONG = cohorts(n=80), seeds(60, datasets="AB")
LABELS, SCORES = many_labels(2, 80)
FILMS = pd.DataFrame(
    {"Edema": LABELS[:, 0], "Mass": LABELS[:, 1], "p_Edema": SCORES[:, 0], "p_Mass": SCORES[:, 1]}
)
FILMS["Mass"] = FILMS["Mass"].mask(FILMS.index < 5)
OVERLAY = {
    "Smith, 2020": rp.Curve([0, 0.2, 1], [0, 0.6, 1]),
    "Doctors": rp.Point(tp=8, fp=1, fn=2, tn=9),
}
FOLLOWED = follow_up(120)
FOLLOWED["status"] = FOLLOWED["cause"].map({0: "alive", 1: "dead", 2: "transplant"})
STUDIES = [
    (
        reads(),
        "readers --true ill --score rating --reader reader --case case --model modality --cutoff 3",
        ("ill", "rating"),
        {"reader": "reader", "case": "case", "model": "modality", "cutoff": 3},
    ),
    (
        reads_by_column(2, "yes"),
        "readers --true ill --score R1 --score R2 --score AI --standalone ai --cutoff ai=0.8",
        ("ill", ["R1", "R2", "AI"]),
        {"standalone": "AI", "cutoff": {"AI": 0.8}},
    ),
    (
        FOLLOWED,
        "roc --true status --pos-label Dead --censored alive --time years --score Risk "
        "--horizon 2 --horizon 5 --col horizon",
        ("cause", "Risk"),
        {"pos_label": 1, "time": "years", "horizon": [2, 5], "col": "horizon"},
    ),
    (
        FOLLOWED,
        "calibration --true died --time years --score Risk --score Simple --horizon risk=5 "
        "--horizon Simple=3",
        ("died", ["Risk", "Simple"]),
        {"time": "years", "horizon": {"Risk": 5, "Simple": 3}},
    ),
    (
        FOLLOWED,
        "auc-over-time --true died --time years --score Risk --no-band",
        ("died", "Risk"),
        {"time": "years"},
    ),
    (
        LONG,
        "roc --true y --score score --model method --case id --run seed --col dataset --show B "
        "--metric auc --metric fpr=0.1 --highlight Ours",
        ("y", "score"),
        {
            "model": "method",
            "case": "id",
            "run": "seed",
            "col": "dataset",
            "order": ["B"],
            "metrics": ["auc", {"fpr": 0.1}],
        },
    ),
    (
        PATIENTS,
        "report --true y --score Forest --row cohort --train Validation --mark "
        "'sensitivity=0.9,label=Rule out'",
        ("y", "Forest"),
        {"row": "cohort", "train": "Validation", "mark": {"sensitivity": 0.9, "label": "Rule out"}},
    ),
    (
        PATIENTS,
        "roc --true y --score Forest --score Logistic --col model --overlay 'Smith, "
        "2020=curve.csv' "
        "--overlay Doctors=tp=8,fp=1,fn=2,tn=9",
        ("y", ["Forest", "Logistic"]),
        {"col": "model", "overlay": OVERLAY},
    ),
    (
        PATIENTS,
        "auc-forest --true y --score Forest --by sex --by cohort",
        ("y", "Forest"),
        {"by": ["sex", "cohort"]},
    ),
    (PATIENTS, "pr --true y --score Forest --folds cohort", ("y", "Forest"), {"folds": "cohort"}),
    (
        FILMS,
        "multilabel-roc --true Edema --true Mass --score p_Mass --score p_Edema --nan-policy omit",
        (["Edema", "Mass"], ["p_Edema", "p_Mass"]),
        {"nan_policy": "omit"},
    ),
]


@pytest.mark.parametrize(("rows", "line", "columns", "keywords"), STUDIES)
def test_a_command_gives_its_functions_table(tmp_path, monkeypatch, rows, line, columns, keywords):
    monkeypatch.chdir(tmp_path)
    rows.to_csv("study.csv", index=False)
    pd.DataFrame({"fpr": [0, 0.2, 1], "tpr": [0, 0.6, 1]}).to_csv("curve.csv", index=False)
    command, *flags = split(line)
    result = CliRunner().invoke(
        app, [command, "study.csv", *flags, "--table", "found.md"], catch_exceptions=False
    )
    assert result.exit_code == 0, result.output
    plot = getattr(rp, "plot_" + command.replace("-", "_"))(*columns, data=rows, **keywords)
    assert (tmp_path / "found.md").read_bytes() == plot.save_table("expected.md").read_bytes()


def test_labels_and_scores_are_never_paired_by_position(tmp_path):
    FILMS.rename(columns={"p_Edema": "p_Hernia"}).to_csv(
        path := tmp_path / "films.csv", index=False
    )
    flags = [
        "--true",
        "Edema",
        "--true",
        "Mass",
        "--score",
        "p_Mass",
        "--score",
        "p_Hernia",
        "--nan-policy",
        "omit",
    ]
    with pytest.raises(rp.InputError, match="not named for the labels"):
        CliRunner().invoke(app, ["multilabel-roc", str(path), *flags], catch_exceptions=False)


@pytest.mark.parametrize(
    ("line", "plan"),
    [
        ("--auc 0.7 --power 0.9 --one-sided", rp.stats.sample_size(auc=0.7, power=0.9, sides=1)),
        (
            "--auc 0.7 --auc 0.8 --correlation 0.4 --n-pos 50 --n-neg 90",
            rp.stats.power(auc=(0.7, 0.8), correlation=0.4, n_pos=50, n_neg=90),
        ),
    ],
)
def test_a_plan_prints_its_sentence(line, plan):
    assert CliRunner().invoke(app, ["plan", *split(line)]).output.split() == str(plan).split()
