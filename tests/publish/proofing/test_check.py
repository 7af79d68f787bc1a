import matplotlib.pyplot as plt
import pytest

import rocplots as rp
from rocplots.draw.text.fonts import font_file


@pytest.fixture
def ax():
    with rp.style_context("cell", {"figure.autolayout": False}):
        figure, ax = plt.subplots()
        figure.subplots_adjust(0.2, 0.2, 0.9, 0.85)
        ax.plot([0, 1], [0, 1], label="Line")
        yield ax


def kinds(ax, style="cell"):
    found = {finding.kind for finding in rp.check(ax.figure, style)}
    return found if font_file("Liberation Sans") or font_file("Arial") else found - {"font"}


def test_a_clean_figure_has_no_findings(ax):
    ax.legend()
    ax.bar([0.8], [0.3], width=0.3)
    ax.text(0.8, 0.1, "On a bar", ha="center")
    ax.set_xticks([0, 0.1, 0.2], ["slanting label"] * 3, rotation=45, ha="right")
    ax.figure.subplots_adjust(bottom=0.3)
    assert kinds(ax) == set()


@pytest.mark.parametrize(
    ("kind", "provoke"),
    [
        ("overlap", lambda ax: [ax.text(0.1, 0.8, "one"), ax.text(0.12, 0.8, "two")]),
        ("overlap", lambda ax: ax.text(0.45, 0.5, "on the line")),
        ("overlap", lambda ax: [ax.scatter([0.2], [0.81]), ax.text(0.15, 0.8, "on a point")]),
        ("overlap", lambda ax: ax.legend(loc="center", frameon=True)),
        ("overlap", lambda ax: ax.set_xticks([0.4, 0.45], ["a long label"] * 2)),
        ("clipping", lambda ax: ax.set_ylabel("Far out", labelpad=40)),
        ("text size", lambda ax: ax.set_xlabel("Tiny", size=4)),
        ("text size", lambda ax: ax.set_xlabel("Huge", size=12)),
        ("line weight", lambda ax: ax.plot([0, 1], [0, 0], lw=0.1)),
        ("line weight", lambda ax: ax.plot([0, 1], [0, 0], lw=3)),
        ("width", lambda ax: ax.figure.set_figwidth(4)),
        ("height", lambda ax: ax.figure.set_figheight(9)),
        (
            "colours",
            lambda ax: [ax.plot([0, 1], [0, 0], c="#d62728"), ax.plot([0, 1], [1, 1], c="#2ca02c")],
        ),
        ("colours", lambda ax: ax.bar([0.2, 0.8], [0.1, 0.1], 0.1, color=["#d62728", "#2ca02c"])),
    ],
)
def test_each_fault_is_found_and_nothing_else(ax, kind, provoke):
    provoke(ax)
    assert kinds(ax) == {kind}


def test_a_dash_keeps_merging_colours_apart(ax):
    ax.plot([0, 1], [0, 0], c="#d62728")
    ax.plot([0, 1], [1, 1], c="#2ca02c", ls="--")
    assert kinds(ax) == set()


def test_font_and_glyphs(ax):
    ax.set_xlabel("Serif 受", family="DejaVu Serif")
    findings = rp.check(ax.figure, "cell")
    assert any(finding.kind == "font" and "DejaVu Serif" in finding for finding in findings)
    assert "Glyphs: The font of 'Serif 受' lacks '受'." in findings


def test_a_title_where_the_venue_wants_none(ax):
    ax.set_title("Results")
    assert "title" in kinds(ax, "icml")


def test_it_takes_only_figures():
    with pytest.raises(rp.InputError, match="matplotlib figure"):
        rp.check("figure.pdf")


def test_a_curve_outside_its_limits(ax):
    ax.set(xlim=(0.8, 1), ylim=(0.8, 1))
    assert "Most of the curve" in " ".join(rp.check(ax.figure))


def test_two_curves_that_look_the_same(ax):
    (twin,) = ax.plot([0, 1], [0.3, 0.6], color=ax.lines[0].get_color(), label="Twin")
    ax.legend(loc="lower right")
    assert "curves" in kinds(ax)
    twin.set_linestyle("--")
    assert kinds(ax) == set()


@pytest.mark.parametrize(("start", "is_found"), [((0.2, 0.8), True), ((0.8, 0.1), False)])
def test_a_leader_across_a_curve(ax, start, is_found):
    ax.annotate("Here", (0.6, 0.3), start, arrowprops={"arrowstyle": "-"})
    assert any("leader" in finding for finding in rp.check(ax.figure)) == is_found


@pytest.mark.parametrize("dpi", [72, 100, 300])
def test_text_on_text_at_the_dpi_in_use(ax, dpi):
    ax.text(0.1, 0.8, "0.82 (0.75 to 0.88)")
    ax.text(0.3, 0.8, "p = 0.04")
    before = ax.figure.dpi
    assert [f.kind for f in rp.check(ax.figure, dpi=dpi) if f.kind != "font"] == ["overlap"]
    assert ax.figure.dpi == before


def test_what_is_too_faint_to_see(ax):
    ax.lines[0].set_color("#ffffe0")
    ax.set_xlabel("Ghost", color="#f8f8f8")
    assert sum("too faint" in finding for finding in rp.check(ax.figure)) == 2


def test_a_line_with_an_empty_label_is_no_curve(ax):
    ax.lines[0].set_label("")
    assert kinds(ax) == set()
