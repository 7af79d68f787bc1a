"""The comparison of pictures is strict enough to be worth having."""

from pathlib import Path

import matplotlib as mpl
import pytest
from matplotlib.testing.compare import compare_images
from matplotlib.text import Text

from tests.images.test_figures import DEJAVU, DPI, PICTURES, TOLERANCE


@pytest.mark.parametrize("name", ["roc_one", "report"])
def test_one_changed_digit_fails_the_comparison(name, tmp_path):
    mpl.rcParams.update(DEJAVU)
    plot = PICTURES[name]()
    baseline = str(Path(__file__).parent / "baseline" / f"test_picture_{name}.png")
    plot.figure.savefig(tmp_path / "same.png", dpi=DPI)
    assert compare_images(baseline, str(tmp_path / "same.png"), TOLERANCE) is None

    auc = f"{plot.table()['auc'][0]:.2f}"
    cell = next(text for text in plot.figure.findobj(Text) if text.get_text().startswith(auc))
    cell.set_text(cell.get_text().replace(auc, auc[:-1] + ("6" if auc[-1] != "6" else "5"), 1))
    plot.figure.savefig(tmp_path / "changed.png", dpi=DPI)
    assert compare_images(baseline, str(tmp_path / "changed.png"), TOLERANCE) is not None
