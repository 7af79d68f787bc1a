"""The commands give what the library gives, and fail in a line or two without harming a file."""

import inspect
import io
import os
import re
import subprocess
import sys
from pathlib import Path
from shlex import split
from types import SimpleNamespace

import docx
import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.metrics import roc_auc_score

import rocplots as rp
from rocplots.cli import main
from rocplots.cli.commands import FIGURES
from rocplots.cli.terminal import in_own_words
from rocplots.inputs.errors import mention, setting
from tests.examples import cohorts

STUDY = "study.csv --true outcome --pos-label poor"
ANIMALS = "study.csv --true animal --score p_owl --score p_cat --score p_dog"


@pytest.fixture(autouse=True)
def study(tmp_path, monkeypatch):
    rng, n = np.random.default_rng(0), 90
    poor, animal = rng.random(n) < 0.4, rng.integers(0, 3, n)
    frame = pd.DataFrame(
        {
            "outcome": np.where(poor, "Poor", "Good"),
            "risk": 1 / (1 + np.exp(1 - rng.normal(size=n) - 1.5 * poor)),
            "albumin": rng.normal(40, 3, n) - 4 * poor,
            "grade": np.array(["low", "mid", "high"])[rng.integers(0, 2, n) + poor],
            "site": np.resize(["North", "South"], n),
            "visits": rng.integers(1, 4, n),
            "patient": np.arange(n) // 2,
            "animal": np.array(["cat", "dog", "owl"])[animal],
        }
    )
    frame[["p_cat", "p_dog", "p_owl"]] = rng.normal(size=(n, 3)) + np.eye(3)[animal]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    frame.to_csv("study.csv", index=False)
    return frame


@pytest.fixture
def run(capsys):
    def run(line):
        with pytest.raises(SystemExit) as stopped:
            main(split(line))
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stopped.value.code, out=out, err=err)

    return run


def files():
    return sorted(path.name for path in Path().iterdir())


def assert_same(result, plot):
    plt.close(plot.figure)
    assert result.status == 0, result.err
    parts = plot.table_text().rstrip(), plot.results(), plot.caption()
    assert result.out == "\n\n".join(parts) + "\n"


def test_the_authors_keywords_give_the_same_picture_as_in_python(run, study):
    flags = (
        "--legend below --label '{name}: {auc:.2f}' --no-n --percent --xlabel X --ylabel Y "
        "--linestyle risk=dotted --linewidth 1.5 --highlight risk --palette visits=crimson "
        "--fontsize 9 --math --yscale log --transparent --outlines --n-jobs 1"
    )
    result = run(f"roc {STUDY} --score risk --score visits {flags} -o a.svg")
    said = {"legend": "below", "label": "{name}: {auc:.2f}", "show_n": False, "percent": True}
    said |= {"xlabel": "X", "ylabel": "Y", "fontsize": 9, "math": True, "yscale": "log"}
    looks = {"linestyle": {"risk": "dotted"}, "linewidth": 1.5, "highlight": "risk"}
    looks |= {"palette": {"visits": "crimson"}, "data": study, "pos_label": "Poor"}
    plot = rp.plot_roc("outcome", ["risk", "visits"], **said, **looks)
    expected = plot.save("b.svg", transparent=True, outlines=True)
    assert_same(result, plot)
    assert Path("a.svg").read_bytes() == expected.read_bytes()


def test_a_wrong_number_of_threads_names_its_flag(run):
    assert "--n-jobs" in run(f"roc {STUDY} --score risk --n-jobs 0").err


def test_each_score_can_have_its_own_marks(run, study):
    marks = "--mark risk=0.3 --mark Visits=specificity=0.5 --mark f1"
    result = run(f"roc {STUDY} --score risk --score visits {marks}")
    own = {"risk": [0.3, "f1"], "visits": [{"specificity": 0.5}, "f1"]}
    assert_same(result, rp.plot_roc("outcome", list(own), data=study, pos_label="Poor", mark=own))


BINARY = [
    ("roc", "", {}),
    ("roc", "--ci none --mark none", {"ci": None, "mark": None}),
    (
        "roc",
        "--ci bootstrap --n-boot 50 --seed 3 --level 0.9 --cluster patient --counts visits",
        {"ci": "bootstrap", "n_boot": 50, "rng": 3, "level": 0.9}
        | {"cluster": "patient", "counts": "visits"},
    ),
    (
        "roc",
        "--mark 0.5 --mark specificity=0.9 --mark fbeta,beta=2 --digits 2 --print-decimal-comma",
        {
            "mark": [0.5, {"specificity": 0.9}, {"criterion": "fbeta", "beta": 2}],
            "number_format": rp.NumberFormat(2, ","),
        },
    ),
    (
        "roc",
        "--by site --partial-fpr 0 0.2 --standardize --smooth --band pointwise --zoom",
        {"by": "site", "partial_fpr": (0, 0.2), "standardize": True}
        | {"smooth": True, "band": "pointwise", "zoom": True},
    ),
    ("hist-roc", "--bins 5 --stacked", {"bins": 5, "stacked": True}),
    ("threshold-scatter", "--x albumin --truth", {"x": "albumin", "truth": True}),
    ("cv-roc", "--folds visits --no-band", {"folds": "visits", "band": None}),
    ("pr", "--sample-weight visits --iso-f1", {"sample_weight": "visits", "iso_f1": True}),
    ("det", "--palette viridis", {}),
    ("threshold-metrics", "--metric ppv --band", {"metrics": "ppv", "band": True}),
    ("calibration", "--bins 4 --no-distribution", {"bins": 4, "distribution": False}),
    (
        "decision-curve",
        "--thresholds 0 0.5 --prevalence 0.1",
        {"thresholds": np.arange(201) / 400, "prevalence": 0.1},
    ),
    ("confusion", "--mark 0.3", {"mark": 0.3}),
    ("gains", "--kind lift --fraction 0.1", {"kind": "lift", "fraction": 0.1}),
    ("auc-forest", "--by site", {"by": "site"}),
    ("report", "--panel roc --panel pr", {"panels": ["roc", "pr"]}),
]


@pytest.mark.parametrize(("command", "flags", "keywords"), BINARY)
def test_a_command_prints_what_its_function_gives(run, study, command, flags, keywords):
    function = getattr(rp, "plot_" + command.replace("-", "_"))
    result = run(f"{command} {STUDY} --score RISK {flags}")
    assert_same(result, function("outcome", "risk", data=study, pos_label="Poor", **keywords))


@pytest.mark.parametrize("command", ["multiclass-roc", "pr", "confusion"])
def test_class_columns_are_matched_by_name_in_any_order(run, study, command):
    function = getattr(rp, "plot_" + command.replace("-", "_"))
    scores = study[["p_owl", "p_cat", "p_dog"]].to_numpy()
    plot = function(study.animal, scores, classes=["owl", "cat", "dog"])
    assert_same(run(f"{command} {ANIMALS}"), plot)
    assert_same(run(f"{command} {ANIMALS} --class OWL --class cat --class dog"), plot)


def test_every_figure_and_its_keywords_have_a_command():
    functions = {name for name in rp.__all__ if name.startswith("plot_")}
    assert functions == {"plot_" + name.replace("-", "_") for name in FIGURES}
    for name, figure in FIGURES.items():
        known = inspect.signature(getattr(rp, "plot_" + name.replace("-", "_"))).parameters
        keywords = {
            "shade": "band",
            "spread": "band",
            "predicted": "y_score",
        }
        keywords |= {"columns": "metrics", "statistics": "metrics"}
        offered = [keywords.get(option, option) for option in figure.options.split()]
        assert {option for option in offered if not option.endswith("_table")} <= set(known)


def test_all_outputs(run, study):
    result = run(
        f"roc {STUDY} --score risk --score albumin --score grade --order low,mid,high "
        "--name Model --name Albumin --name Grade --direction albumin=lower --compare risk "
        "--compare grade --style nature --width 100 --dpi 127 -o a.png -o a.svg --title 'a$_$b' "
        "--word 'True positive rate (sensitivity)=Sensibilité' --table auc.csv "
        "--comparisons-table pairs.md --source-table points.csv --caption caption.txt"
    )
    assert result.status == 0, result.err
    grade = study.grade.map({"low": 0, "mid": 1, "high": 2})
    expected = [roc_auc_score(study.outcome, s) for s in (study.risk, -study.albumin, grade)]
    table = pd.read_csv("auc.csv")
    assert table.name.tolist() == ["Model", "Albumin", "Grade"]
    assert table.auc.tolist() == pytest.approx(expected)
    with Image.open("a.png") as image:
        assert image.width == 500
    assert all(text in Path("a.svg").read_text("utf-8") for text in ("a$_$b", "Sensibilité"))
    assert re.search("Model − Grade", Path("pairs.md").read_text("utf-8"))
    assert len(pd.read_csv("points.csv")) > 20
    assert result.out.endswith(Path("caption.txt").read_text("utf-8"))
    assert not plt.get_fignums()


def test_rows_left_out_are_counted(run, study, monkeypatch):
    study.loc[:2, "risk"] = np.nan
    text = study.to_csv(index=False, sep=";", decimal=",", na_rep="n/a")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    result = run(
        "roc - --true outcome --pos-label Poor --score risk --missing n/a --nan-policy omit"
    )
    plot = rp.plot_roc("outcome", "risk", data=study, pos_label="Poor", nan_policy="omit")
    assert_same(result, plot)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("roc study.csv --true outcome --score risk", "positive class with --pos-label."),
        ("roc absent.csv --true a --score b", "absent.csv"),
        ("roc study.csv --true patient --score risk", "'patient', row 6 (and 85 more)"),
        (f"roc {STUDY} --score [red]risk", "no column '[red]risk'. The nearest names are 'risk'"),
        (f"roc {STUDY} --score grade", "--order"),
        (f"roc {STUDY} --score risk --order a,b", "No --score column holds"),
        (f"roc {STUDY} --score risk --score Risk", "both named 'risk'"),
        (f"roc {STUDY} --score risk --name a --name b", "one --name for each --score"),
        (f"roc {STUDY} --score risk --level 95", "--level must be"),
        (f"roc {STUDY} --score risk --n-boot 999999999", "limit"),
        (f"roc {STUDY} --score risk --decimal x", "--decimal 'x' is not a choice"),
        (f"roc {STUDY} --score risk --direction x=lower", "--direction names 'x'"),
        (f"roc {STUDY} --score risk --compare a --compare b --compare c", "--compare takes"),
        (f"roc {STUDY} --score risk --palette 3", "--palette"),
        (f"roc {STUDY} --score risk --mark a=b", "such as specificity=0.9 or fbeta,beta=2."),
        (f"roc {STUDY} --score risk --margin 0.1", "several models as --score, or groups as --by"),
        (f"roc {STUDY} --score risk --word x", "OLD=NEW"),
        (f"roc {STUDY} --score risk --word a=b --word a=c", "--word gives 'a' two values"),
        (f"roc {STUDY} --score risk --direction lower --direction higher", "two values"),
        (f"multiclass-roc {ANIMALS} --direction lower --direction higher", "two values"),
        (f"roc {STUDY} --score risk --mark fbeta,beta=2,beta=3", "'beta' two values"),
        (f"roc {STUDY} --score risk -o b.bmp", "End its name in .pdf"),
        (f"roc {STUDY} --score risk --table absent/b.csv", "does not exist"),
        (f"roc {STUDY} --score risk --table b.csv --source-table ./b.csv", "already an output"),
        (f"roc {STUDY} --score risk --comparisons-table b.csv", "two or more curves"),
        (f"roc {STUDY} --score risk -o b.png --dpi 99999", "Pass --dpi "),
        (f"confusion {STUDY}", "either --score or --predicted"),
        (f"confusion {STUDY} --predicted outcome --mark f1", "--mark is for --score"),
        (f"confusion {STUDY} --predicted site", "Column 'site' predicts 'North', 'South'"),
        (f"confusion {STUDY} --predicted visits", "Column 'visits' predicts 1, 2, 3"),
        ("confusion study.csv --true animal --score visits", "give labels as --predicted"),
        (f"roc {STUDY} --score risk --ci x", "'bootstrap', 'none'."),
        (f"roc {STUDY} --score risk --seed -1", "--seed must be a whole number from 0 up, not -1"),
        (f"calibration {STUDY} --score albumin", "needs probabilities"),
        (f"multiclass-roc {ANIMALS.replace('p_dog', 'risk')}", "a --class for each --score"),
        ("gallery copy compare_model", "The nearest are 'compare_models'"),
        ("style copy natur", "The nearest are 'nature'"),
    ],
)
def test_an_error_is_one_line_and_writes_nothing(run, line, message):
    result = run(line if " copy " in line else f"{line} -o a.svg")
    assert (result.status, result.out, result.err.count("\n")) == (1, "", 1)
    assert message in result.err
    assert files() == ["study.csv"]
    assert not plt.get_fignums()


@pytest.mark.parametrize(
    ("options", "flag"),
    [
        ("--col site --col grade", "--col"),
        ("--true=animal", "--true"),
        ("--table a.csv --table b.csv", "--table"),
        ("--partial-fpr 0 0.1 --partial-fpr 0 0.2", "--partial-fpr"),
        ("--zoom --no-zoom", "--zoom/--no-zoom"),
    ],
)
def test_a_single_option_cannot_be_given_twice(run, options, flag):
    result = run(f"roc {STUDY} --score risk {options}")
    assert (result.status, result.out, files()) == (2, "", ["study.csv"])
    assert f"{flag} is given 2 times" in result.err


def test_a_columns_own_direction_outranks_the_shared_one(run, study):
    result = run(
        f"roc {STUDY} --score risk --score albumin --direction risk=higher --direction lower"
    )
    options = {"data": study, "pos_label": "Poor", "direction": {"albumin": "lower"}}
    assert_same(result, rp.plot_roc("outcome", ["risk", "albumin"], **options))


@pytest.mark.parametrize("labels", [(0, 1), (False, True), (-1, 1)])
def test_labels_that_name_their_own_positive_class(run, study, labels):
    study["ill"] = pd.array([None, *(labels[each == "Poor"] for each in study.outcome[1:])])
    study.to_csv("study.csv", index=False, na_rep="NA")
    result = run("confusion study.csv --true ill --score risk --nan-policy omit")
    assert_same(result, rp.plot_confusion("ill", "risk", data=study, nan_policy="omit"))


def test_a_file_without_a_header(run, study):
    study.to_csv("study.csv", index=False, header=False)
    result = run("roc study.csv --no-header --true 1 --pos-label poor --score 2")
    assert_same(result, rp.plot_roc(study.outcome, {"Column 2": study.risk}, pos_label="Poor"))


def test_a_group_called_na(run, study):
    study = study.replace("North", "NA")
    study.to_csv("study.csv", index=False)
    result = run(f"roc {STUDY} --score risk --by site --keep-na")
    assert_same(result, rp.plot_roc("outcome", "risk", data=study, pos_label="Poor", by="site"))


def test_an_output_that_is_held_open_leaves_the_others(run, monkeypatch):
    replace = os.replace

    def as_on_windows(source, target):
        if "auc.csv" in (Path(source).name, Path(target).name):
            raise PermissionError(13, "In use by another process", str(source))
        replace(source, target)

    for name in ("a.svg", "auc.csv"):
        Path(name).write_text("mine")
    monkeypatch.setattr(os, "replace", as_on_windows)
    result = run(f"roc {STUDY} --score risk -o a.svg -o new.svg --table auc.csv")
    assert (result.status, result.err) == (1, "Error: In use by another process: auc.csv\n")
    assert files() == ["a.svg", "auc.csv", "study.csv"]
    assert Path("a.svg").read_text() == "mine"


@pytest.mark.parametrize("link", [None, os.link, os.symlink])
def test_the_input_is_never_overwritten(run, link):
    before = Path("study.csv").read_bytes()
    if link:
        link("study.csv", "other.csv")
    result = run(f"roc {STUDY} --score risk --table {'other' if link else './study'}.csv")
    assert "is the input" in result.err
    assert Path("study.csv").read_bytes() == before


def test_nor_is_a_file_redirected_to_standard_input(run, monkeypatch):
    with Path("study.csv").open() as file:
        monkeypatch.setattr("sys.stdin", file)
        assert "is the input" in run("roc - --true outcome --score risk --table study.csv").err


def test_a_warning_is_one_line_that_names_a_flag(run):
    result = run(f"roc {STUDY} --score albumin")
    assert result.status == 0
    assert result.err.startswith("Warning: The AUC of 'albumin'")
    assert "pass --direction lower;" in result.err.splitlines()[0]


def test_messages_name_flags_and_leave_users_text():
    column, name = mention("y_score", "it's by="), "n_boot or by=x"
    error = rp.InputError(f"{column} of {name} has gaps. Pass {setting('nan_policy', 'omit')}.")
    assert in_own_words(error) == f'column "it\'s by=" of {name} has gaps. Pass --nan-policy omit.'


def test_a_reference_and_no_adjustment(run, study):
    result = run(
        f"roc {STUDY} --score risk --score p_cat --score visits --compare Risk --adjust none"
    )
    options = {"data": study, "pos_label": "Poor", "compare": "risk", "adjust": None}
    assert_same(result, rp.plot_roc("outcome", ["risk", "p_cat", "visits"], **options))


@pytest.mark.parametrize(
    ("truth", "options"), [("outcome", {}), ("outcome", {"pos_label": "Good"}), ("animal", {})]
)
def test_predicted_labels(run, study, truth, options):
    study["guess"] = np.where(study.visits > 1, study[truth], study[truth][0])
    study.assign(guess=study.guess.str.upper()).to_csv("study.csv", index=False)
    result = run(
        f"confusion study.csv --true {truth} --predicted guess" + " --pos-label good" * len(options)
    )
    assert_same(result, rp.plot_confusion(truth, "guess", data=study, **options))
    assert re.search(
        rf"accuracy (of guess )?was {np.mean(study.guess == study[truth]):.0%} ", result.out
    )


def test_whole_numbers_are_labels_if_they_are_given_as_predicted(run, study):
    study.assign(y=study.visits.clip(1, 2)).to_csv("study.csv", index=False)
    assert "such as --mark youden" in run("confusion study.csv --true y --score visits").err
    result = run("confusion study.csv --true y --predicted visits")
    assert f"accuracy of visits was {np.mean(study.visits < 3):.0%} (" in result.out


def test_predictions_given_as_a_score_are_still_labels(run, study):
    study.assign(y=study.outcome.eq("Poor") * 1).to_csv("study.csv", index=False)
    assert (
        "accuracy of y was 100% ("
        in run("confusion study.csv --true y --score y --pos-label 0").out
    )


def test_a_files_text_cannot_steer_the_terminal(run, study):
    study.replace("North", "N\x1b[2J").to_csv("study.csv", index=False)
    result = run(f"roc {STUDY} --score risk --by site")
    assert "N [2J" in result.out
    assert "\x1b" not in result.out + result.err


def test_a_console_without_unicode_keeps_the_signs():
    line = f"roc {STUDY} --score risk --score albumin --direction albumin=lower"
    done = subprocess.run(
        [sys.executable, "-m", "rocplots.cli", *split(line)],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        check=True,
    )
    assert b"risk minus albumin" in done.stdout
    assert b"for albumin (<= " in done.stdout


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "rocplots.cli", "roc", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--pos-label" in done.stdout
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert not loaded & {"matplotlib", "pandas", "duckdb", "pyreadstat", "scipy"}


def test_version(run):
    assert run("--version").out == f"rocplots {rp.__version__}\n"


@pytest.mark.parametrize(
    ("kind", "name", "file"),
    [("gallery", "compare_models", "compare_models.py"), ("style", "nature", "nature.mplstyle")],
)
def test_copying_never_overwrites_unasked(run, kind, name, file):
    assert any(
        line.split()[0] == name and line.split()[1:]
        for line in run(f"{kind} list").out.splitlines()
    )
    assert run(f"{kind} copy {name} new/folder").status == 0
    copy = Path("new/folder", file)
    original = copy.read_bytes()
    copy.write_text("mine")
    assert "--force" in run(f"{kind} copy {name} new/folder").err
    assert copy.read_text() == "mine"
    assert run(f"{kind} copy {name} new/folder --force").status == 0
    assert copy.read_bytes() == original


def test_a_copied_style_stands_alone(run):
    run("style copy nature")
    settings = mpl.rc_params_from_file("nature.mplstyle", use_default_template=False)
    assert settings["figure.figsize"][0] * 25.4 == pytest.approx(89, abs=0.01)
    assert settings["axes.spines.top"] is False


def test_render_saves_every_figure_of_a_script(run, monkeypatch):
    script = Path("two.py")
    script.write_text(
        "import matplotlib.pyplot as plt\nplt.rc('lines', linewidth=9)\n"
        "plt.figure(figsize=(1, 1))\nplt.figure(figsize=(2, 1))\nprint('noise')\nplt.show()\n"
    )
    monkeypatch.setattr("rocplots.cli.examples._scripts", lambda: {"two": script})
    result = run("gallery render out --dpi 50")
    assert (result.out.split(), result.err) == (
        [str(Path("out", f"two{n}.png")) for n in ("", "_2")],
        "",
    )
    with Image.open("out/two_2.png") as image:
        assert image.size == (100, 50)
    assert mpl.rcParams["lines.linewidth"] != 9
    assert not plt.get_fignums()


def test_demo(run):
    result = run("demo --table auc.csv --dpi 50")
    assert result.status == 0, result.err
    assert pd.read_csv("auc.csv").auc.tolist() == pytest.approx([0.757, 0.764, 0.738], abs=0.003)
    assert "rocplots-demo.png" in files()


def test_a_spreadsheet_becomes_a_manuscript(run):
    data = cohorts(("Development", "Validation")).rename(columns={"Forest": "CRP (mg/L)"})
    data.to_excel("study.xlsx", index=False)
    result = run(
        "roc study.xlsx --true y --score 'crp (mg/l)' --score Logistic --col cohort "
        "--train Development --combine 'Both=logistic,age alone' --style jama --outcome sepsis "
        "--manuscript paper.docx --methods m.txt --references r.bib --accuracy-table t.xlsx"
    )
    assert result.status == 0, result.err
    options = {"col": "cohort", "train": "Development", "style": "jama", "outcome": "sepsis"}
    joined = {"Both": ["Logistic", "Age alone"]}
    plot = rp.plot_roc("y", ["CRP (mg/L)", "Logistic"], data=data, combine=joined, **options)
    assert Path("m.txt").read_text("utf-8") == plot.methods() + "\n"
    assert Path("r.bib").read_text("utf-8") == plot.references("bibtex") + "\n"
    assert plot.results() in result.out
    assert len(docx.Document("paper.docx").tables) == 3
    assert pd.read_excel("t.xlsx", "Data", engine="openpyxl")["auc"].tolist() == pytest.approx(
        plot.table()["auc"]
    )
