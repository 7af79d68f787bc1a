"""The package works once installed away from its checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PIP = [sys.executable, "-m", "pip", "--quiet"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]
USE = """
import importlib.resources, sys, matplotlib.pyplot as plt
plt.style.use("rocplots.styles.paper")
import rocplots as rp, rocplots.gallery, rocplots.styles
for package in (rp, rocplots.gallery, rocplots.styles):
    assert package.__file__.startswith(sys.argv[1]), package.__file__
assert (importlib.resources.files(rp) / "py.typed").is_file()
rp.plot_report([0, 0, 0, 1, 1, 1], [.1, .3, .6, .4, .7, .9], style="nature").save("figure.pdf")
"""
DEMO = """
import matplotlib.pyplot as plt
plt.style.use("rocplots.styles.paper")
from rocplots.cli import main
main(["demo", "--dpi", "50", "--table", "auc.csv"])
"""


def run(*command, **options):
    subprocess.run([str(part) for part in command], check=True, **options)


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_installed(route, tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for directory in ("rocplots", "gallery", "styles"):
        shutil.copytree(
            ROOT / directory, source / directory, ignore=shutil.ignore_patterns("__pycache__")
        )
    for file in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, source)
    if route == "wheel":
        run(*PIP, "wheel", *OFFLINE, "--wheel-dir", tmp_path, source)
        package = next(tmp_path.glob("*.whl"))
    elif shutil.which("git"):
        git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.org"]
        for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Package"]):
            run(*git, *command)
        package = f"git+{source.as_uri()}"
    else:
        pytest.skip("needs git")
    run(*PIP, "install", *OFFLINE, "--target", site, package)

    away = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site), "MPLBACKEND": "agg"}}
    run(sys.executable, "-c", USE, site, **away)
    run(sys.executable, "-m", "rocplots.cli", "gallery", "copy", "overlapping_scores", **away)
    run(sys.executable, "overlapping_scores.py", **away)
    assert (tmp_path / "figure.pdf").read_bytes().startswith(b"%PDF")

    # In the clone's own folder, Python finds the clone first. Without site's hooks, an editable
    # install cannot make up for what it lacks.
    paths = os.pathsep.join([str(site), sysconfig.get_path("purelib")])
    within = {"cwd": source, "env": away["env"] | {"PYTHONPATH": paths}}
    (source / "pyarrow.py").write_text("raise ImportError('only the tests require it')")
    run(sys.executable, "-S", "-c", DEMO, **within)
    assert (source / "rocplots-demo.png").is_file()


def test_the_default_path_imports_nothing_slow():
    script = """
import sys, rocplots as rp
assert rp.stats.roc([0, 0, 1, 1], [1, 3, 2, 4]).auc == 0.75
assert "scipy" not in sys.modules
rp.stats.roc([0, 0, 1, 1], [1, 3, 2, 4]).auc_interval()
assert "matplotlib" not in sys.modules
plot = rp.plot_roc([0, 0, 1, 1], {"a": [1, 3, 2, 4], "b": [1, 2, 3, 4]})
plot.caption()
print({"pandas", "seaborn", "sklearn", "statsmodels", "scipy.stats"} & set(sys.modules))
"""
    quiet = os.environ | {"MPLBACKEND": "agg"}
    assert (
        subprocess.check_output([sys.executable, "-c", script], text=True, env=quiet).strip()
        == "set()"
    )
