"""A paper's tables, text and Word file, read back as their users' programs read them."""

import re
import shutil
import subprocess
from html.parser import HTMLParser

import docx
import numpy as np
import openpyxl
import pytest
from sklearn.metrics import confusion_matrix, roc_auc_score
from statsmodels.stats.proportion import proportion_confint

import rocplots as rp
from rocplots import references
from rocplots.publish.prose.naming import split_unit
from rocplots.publish.rules import STYLES
from tests.draw.layout.studies import FIGURES
from tests.examples import cohorts, many_classes, many_labels, seeds, three_models, words_on
from tests.pdf_reader import read_pages

Y, RISKS = three_models()
DATA, MODELS = cohorts(("Development", "Validation")), list(RISKS)
RUNS = {
    "data": seeds(datasets=("Digits", "Scenes")),
    "model": "method",
    "case": "id",
    "run": "seed",
}
HOSTILE = ["=1+1", '<script>alert("p")</script>', "p-tau & 50% \\x{_}\x07"]
needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")


def study(**options):
    return rp.plot_roc("y", MODELS, data=DATA, col="cohort", train="Development", **options)


def any_figure(name):
    if name.startswith("multi"):
        rows = many_labels(3) if "label" in name else many_classes(4, 1.5)
        return getattr(rp, f"plot_{name}")(*rows)
    folds = {"folds": np.arange(300) % 3} if name == "cv_roc" else {}
    return getattr(rp, f"plot_{name}")(Y, RISKS, **folds)


def cells_of(table):
    return [[" ".join(cell.text.split()) for cell in row.cells] for row in table.rows]


def test_table_2_has_each_rate_with_its_counts_and_wilson_limits(tmp_path):
    plot = study()
    table = plot.table("accuracy").set_index(["model", "col"]).loc["Logistic", "Validation"]
    rows = DATA[DATA["cohort"] == "Validation"]
    tn, fp, fn, tp = confusion_matrix(rows["y"], rows["Logistic"] >= table["threshold"]).ravel()
    [grid] = docx.Document(plot.save_table(tmp_path / "t.docx", "accuracy")).tables
    header, *body = cells_of(grid)
    assert body[4][0].startswith(f"Validation cohort ({tp + fn} of 240")
    printed = dict(zip(header, body[6], strict=True))
    for name, hits, n in [("Sensitivity", tp, tp + fn), ("NPV", tn, tn + fn), ("PPV", tp, tp + fp)]:
        low, high = proportion_confint(hits, n, method="wilson")
        text = f"{hits / n:.0%} ({hits}/{n}) [{100 * low:.0f}–{100 * high:.0f}]"
        assert printed[f"{name} [95% CI]"] == text
        assert table[f"{name.lower()}_low"] == pytest.approx(low)
    assert printed["AUC [95% CI]"].startswith(f"{roc_auc_score(rows['y'], rows['Logistic']):.2f} [")
    assert printed["LR+ [95% CI]"].startswith(f"{tp / (tp + fn) / (fp / (fp + tn)):.2f} [")
    ruled = [bool(row.cells[0]._tc.xpath(".//w:tcBorders")) for row in grid.rows]
    assert ruled == [True, *[False] * 7, True]


def test_panels_without_marks_still_have_cutoffs_in_table_2_and_the_text_says_so():
    plot = rp.plot_roc("y", MODELS, data=DATA, col="cohort")
    assert plot.table("accuracy")["threshold"].notna().all()
    assert "chosen in each cohort to maximise Youden's index" in plot.methods()
    bare = rp.plot_roc("y", MODELS, data=DATA, col="cohort", mark=None)
    assert "threshold" not in bare.table("accuracy")
    assert "cut-off" not in bare.methods()


def test_counts_are_left_out_where_a_rate_is_not_their_ratio():
    weighted = rp.plot_roc(Y, RISKS["Forest"], sample_weight=RISKS["Logistic"])
    assert not re.search(r"\d/\d", weighted.table_text("accuracy") + weighted.results())
    stated = rp.plot_roc(Y, RISKS["Forest"], prevalence=0.05)
    assert len(re.findall(r"\d/\d", stated.table_text("accuracy"))) == 2


def test_results_have_a_row_for_each_model_and_the_best_in_bold(tmp_path):
    plot = rp.plot_roc("y", "score", col="dataset", metrics=["auc", {"tpr": 0.9}], **RUNS)
    table, rows = (
        plot.table("results").set_index("model"),
        RUNS["data"].query("dataset == 'Scenes'"),
    )
    aucs = [
        roc_auc_score(r["y"], r["score"]) for _, r in rows[rows["method"] == "Ours"].groupby("seed")
    ]
    found = table.loc["Ours", ["Scenes: auc", "Scenes: auc_sd"]].tolist()
    assert found == pytest.approx([np.mean(aucs), np.std(aucs, ddof=1)])
    text = plot.save_table(tmp_path / "t.tex", "results").read_text()
    base, ours = (
        next(line for line in text.splitlines() if line.startswith(n)) for n in table.index
    )
    assert (base.count("textbf"), ours.count("textbf"), ours.count(r"$\pm$")) == (0, 4, 4)


@pytest.mark.filterwarnings("ignore:No installed font", "ignore:Glyph")
def test_users_text_stays_text(tmp_path):
    plot = rp.plot_roc(Y, dict(zip(HOSTILE, RISKS.values(), strict=True)), style="jama")
    book = openpyxl.load_workbook(plot.save_table(tmp_path / "t.xlsx"))
    for sheet in book:
        assert all(cell.data_type != "f" for row in sheet.iter_rows() for cell in row)
        assert "=1+1" in [row[0] for row in sheet.values]
    assert book["Data"]["E2"].value == pytest.approx(plot.table()["auc"][0], rel=1e-15)
    page, tags, texts = HTMLParser(), [], []
    page.handle_starttag, page.handle_data = lambda tag, _: tags.append(tag), texts.append
    page.feed(plot.save_table(tmp_path / "t.html", "accuracy").read_text("utf-8"))
    assert "script" not in tags
    assert HOSTILE[1] in texts
    document = docx.Document(plot.save_manuscript(tmp_path / "m.docx"))
    assert [row[0] for row in cells_of(document.tables[0])[1:]] == [
        n.strip("\x07") for n in HOSTILE
    ]
    assert "P-tau" not in " ".join(paragraph.text for paragraph in document.paragraphs)


@needs_latex
@pytest.mark.parametrize("style", ["paper", "neurips", "lancet", "radiology"])
def test_latex_compiles_within_the_text_width(style, tmp_path):
    names = ["TNF-α (μg/L)", "SpO₂ & CD4⁺ Größe", r"IL_6 50% #1 {x} <y> ~^\ µ°"]
    data = DATA.rename(columns=dict(zip(MODELS, names, strict=True)))
    options = {"data": data, "train": "Development", "style": style, "n_boot": 50}
    plots = [rp.plot_roc("y", names, col="cohort", combine=names[:2], **options)]
    plots.append(rp.plot_report("y", names, row="cohort", **options))
    kinds = ["summary", "accuracy", "results", "cutoffs", "comparisons"]
    wanted = [*((0, kind) for kind in [*kinds, "coefficients"]), *((1, kind) for kind in kinds)]
    for at, kind in wanted:
        plots[at].save_table(tmp_path / f"{at}{kind}.tex", kind)
    body = "".join(rf"\input{{{at}{kind}}}\par" for at, kind in wanted)
    setup = rf"\usepackage{{booktabs}}\textwidth={STYLES[style].double}mm\textheight=3000pt"
    source = rf"\documentclass{{article}}{setup}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "paper.tex").write_text(source)
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-1500:]
    assert "Overfull" not in done.stdout
    assert "TNF-α" in read_pages(tmp_path / "paper.pdf")[0].text


def test_latex_warns_of_what_pdflatex_cannot_set(tmp_path):
    with pytest.warns(rp.RocplotsWarning, match="xelatex"):
        rp.plot_roc(Y, {"Модель": RISKS["Forest"]}).save_table(tmp_path / "t.tex")


@pytest.mark.parametrize("name", FIGURES)
def test_every_figure_gives_a_manuscript(name, tmp_path):
    plot = any_figure(name)
    document = docx.Document(plot.save_manuscript(tmp_path / "paper.docx", figure=3, table=5))
    paragraphs = [paragraph.text for paragraph in document.paragraphs]
    assert {plot.methods(), f"Figure 3. {plot.caption()}", *plot.references().splitlines()} <= set(
        paragraphs
    )
    assert any(text.startswith("Table 5. ") for text in paragraphs)
    [picture] = document.inline_shapes
    assert picture.width.inches == pytest.approx(plot.figure.get_figwidth(), abs=0.001)
    assert picture._inline.docPr.get("descr") == plot.alt_text()
    last = document.sections[-1]
    assert picture.width <= last.page_width - last.left_margin - last.right_margin
    works = [work for work in vars(references).values() if isinstance(work, references.Reference)]
    cited = {
        str(work) for work in works if re.search(rf"[(;] ?{re.escape(work.label)}", plot.methods())
    }
    assert cited == set(plot.references().splitlines())
    assert plot.references("bibtex").count("@") == len(cited)
    assert f"rocplots {rp.__version__}" in plot.methods()
    tables = " ".join(cell for table in document.tables for row in cells_of(table) for cell in row)
    assert not re.search(r"youden|\bnan\b|None|_|\bmacro\b(?! av|-av)", tables + plot.results())
    assert not re.search(r"significan|better|outperform|excellent", plot.results())


def test_the_methods_follow_the_order_of_stard():
    data = DATA.assign(Forest=DATA["Forest"].where(DATA.index > 1))
    options = {"col": "cohort", "train": "Development", "combine": MODELS, "nan_policy": "omit"}
    plot = rp.plot_roc("y", MODELS, data=data, outcome="sepsis", subjects="patients", **options)
    steps = [
        "sepsis",
        "missing value",
        "logistic regression",
        "cut-offs",
        "(AUC)",
        "optimism",
        "Holm",
        "Wilson",
        "rocplots",
    ]
    places = [plot.methods().index(step) for step in steps]
    assert places == sorted(places)
    assert plot.results().startswith("Of 480 patients, we excluded 2")
    assert "The Development cohort included 238 patients, of whom" in plot.results()


def test_a_caption_defines_what_is_drawn_and_repeats_no_estimate():
    plot = rp.plot_roc(Y, RISKS)
    assert not re.search(r"\d\.\d", plot.caption())
    assert len(plot.caption().split()) < 100
    assert all(f" {term}, " in plot.caption() for term in ("AUC", "CI", "J", "ΔAUC", "Holm p"))
    assert " J, " not in rp.plot_roc(Y, RISKS, mark=None).caption()
    assert "average precision" not in rp.plot_roc(Y, {"AP": RISKS["Forest"]}).caption()


@pytest.mark.parametrize(
    ("style", "auc", "p_value", "rate"),
    [
        ("jama", "0.90 (95% CI, 0.85-0.93)", "P = .01", "76% (79/104; 95% CI, 67%-83%)"),
        ("radiology", "0.90 (95% CI: 0.85, 0.93)", "P = .01", "79 of 104 (76%; 95% CI: 67%, 83%)"),
        ("lancet", "0·90 (95% CI 0·85–0·93)", "p=0·013", "76% (79/104; 95% CI 67%–83%)"),
        ("nejm", "0.90 (95% CI 0.85–0.93)", "P=0.01", "76% (79/104; 95% CI 67%–83%)"),
    ],
)
def test_a_journals_numbers_reach_figure_tables_and_text(style, auc, p_value, rate):
    plot = rp.plot_roc(Y, RISKS, style=style)
    assert all(text in plot.results() for text in (auc, p_value + ";", rate))
    bare = re.sub(r"95% CI[,:]? ", "", auc)
    assert bare in words_on(plot)
    assert bare.replace("(", "[").replace(")", "]") in plot.table_text("accuracy")
    for text in (words_on(plot), plot.table_text("comparisons")):
        assert f" {p_value.split('=')[1].strip()}" in text
        assert f"Holm {p_value[0]}" in text


@pytest.mark.parametrize(
    ("journal", "expected"),
    [
        ("jama", "<.001 <.001 .004 .02 .046 .20 >.99"),
        ("lancet", "<0·0001 0·0004 0·0042 0·023 0·046 0·20 1·00"),
        ("nejm", "<0.001 <0.001 0.004 0.02 0.046 0.20 1.00"),
    ],
)
def test_p_values(journal, expected):
    values = [0.00004, 0.00042, 0.0042, 0.023, 0.0462, 0.2, 1]
    assert list(map(rp.NumberFormat(journal=journal).p_value, values)) == expected.split()


def test_jama_gives_tenths_of_a_percent_from_100_cases():
    assert "76.0% (79/104)" in rp.plot_roc(Y, RISKS["Forest"], style="jama").table_text("accuracy")


def test_radiology_has_at_most_eight_columns_and_an_italic_p(tmp_path):
    document = docx.Document(study(style="radiology").save_manuscript(tmp_path / "m.docx"))
    assert [len(table.columns) for table in document.tables] == [8, 4]
    assert {run.text for p in document.paragraphs for run in p.runs if run.italic} == {"P"}


@pytest.mark.parametrize(
    ("name", "unit"),
    [
        ("CRP (mg/L)", "mg/L"),
        ("WBC [×10⁹/L]", "×10⁹/L"),
        ("Age, years", "years"),
        ("Net (v2)", ""),
        ("A (PET/CT)", ""),
    ],
)
def test_a_unit_in_a_name_goes_with_the_cutoff(name, unit):
    assert split_unit(name)[1] == unit
    assert (
        f"(≥ 0.5 {unit}".strip() + ")"
        in rp.plot_roc(Y, {name: RISKS["Forest"]}, mark=0.5).results()
    )


def test_halves_round_up():
    plot = rp.plot_roc([1] * 8 + [0] * 8, [*range(4, 12), *range(8)], mark=7)
    assert "63% (5/8" in plot.results()
