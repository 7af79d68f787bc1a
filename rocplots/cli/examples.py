"""The commands that hand out what ships with the package: the demo, the gallery and the styles."""

import ast
import io
import runpy
import warnings
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer
lazy import matplotlib.pyplot as plt

import rocplots
from rocplots.cli import terminal
from rocplots.cli.names import nearest
from rocplots.cli.options import OUTPUTS
from rocplots.inputs import InputError, short_repr
lazy from rocplots.cli.outputs import Outputs
lazy from rocplots.publish.files import write_whole
lazy from rocplots.publish.rules import STYLES
lazy from rocplots.publish.styles import style_sheet

DEMO_OPTIONS = ("style", *OUTPUTS, "comparisons_table")

Directory = Annotated[Path, typer.Argument(help="The directory, which is created if needed.")]
Force = Annotated[bool, typer.Option("--force", help="Replace a file of the same name.")]


def demo(given: dict[str, Any]) -> None:
    """Compare three models on example data.

    The figure is saved as rocplots-demo.png unless -o is given.
    """
    outputs = Outputs.take({"output": [Path("rocplots-demo.png")]} | given)
    with (
        rocplots.style_context(*given.get("style", ())),
        _running(_scripts()["compare_models"]) as names,
    ):
        outputs.deliver(next(item for item in names.values() if isinstance(item, rocplots.Plot)))


def list_scripts() -> None:
    """List the scripts, with their titles."""
    trees = {name: ast.parse(path.read_bytes()) for name, path in _scripts().items()}
    _print_list(
        {name: (ast.get_docstring(tree) or "").split("\n")[0] for name, tree in trees.items()}
    )


def copy_script(
    name: Annotated[str, typer.Argument(help="Such as compare_models.")],
    directory: Directory = Path(),
    force: Force = False,
) -> None:
    """Copy a script, to run or adapt."""
    script = _scripts()[_known(name.removesuffix(".py"), _scripts(), "script")]
    _copy(script.read_bytes(), directory / script.name, force)


def render_scripts(
    directory: Directory,
    names: Annotated[list[str] | None, typer.Argument(help="Only these scripts.")] = None,
    dpi: Annotated[float, typer.Option(help="The resolution of the pictures.")] = 200,
) -> None:
    """Run the scripts, and save their figures as PNG."""
    scripts = _scripts()
    chosen = [_known(name, scripts, "script") for name in names or scripts]
    directory.mkdir(parents=True, exist_ok=True)
    for name in chosen:
        with _running(scripts[name]):
            for count, number in enumerate(plt.get_fignums(), start=1):
                path = directory / (f"{name}.png" if count == 1 else f"{name}_{count}.png")
                terminal.say(str(rocplots.save(plt.figure(number), path, dpi=dpi)))


def list_styles() -> None:
    """List the styles."""
    _print_list({name: rules.summary for name, rules in STYLES.items()})


def copy_style(
    name: Annotated[str, typer.Argument(help="Such as nature.")],
    directory: Directory = Path(),
    force: Force = False,
) -> None:
    """Write a style as one self-contained .mplstyle file."""
    name = _known(name.removesuffix(".mplstyle"), STYLES, "style")
    _copy(style_sheet(name).encode(), directory / f"{name}.mplstyle", force)


def _scripts() -> dict[str, Path]:
    package = Path(rocplots.__file__).parent
    # Once installed the scripts are within the package, and in a clone beside it.
    directory = (
        package / "gallery" if (package / "gallery").is_dir() else package.parent / "gallery"
    )
    return {path.stem: path for path in sorted(directory.glob("[!_]*.py"))}


@contextmanager
def _running(script: Path) -> Iterator[dict[str, Any]]:
    """Run a script quietly and yield its variables, and then undo its figures and settings."""
    with plt.rc_context():
        try:
            with warnings.catch_warnings(), redirect_stdout(io.StringIO()):
                warnings.filterwarnings("ignore", ".*non-interactive")  # from plt.show()
                names = runpy.run_path(str(script), run_name="__main__")
            yield names
        finally:
            plt.close("all")


def _known(name: str, names: Collection[str], what: str) -> str:
    if name not in names:
        raise InputError(
            f"There is no {what} {short_repr(name)}. The nearest are {nearest(name, names)}."
        )
    return name


def _copy(content: bytes, target: Path, force: bool) -> None:
    if (target.exists() or target.is_symlink()) and not force:
        raise InputError(f"{str(target)!r} exists. Choose another directory, or pass --force.")
    target.parent.mkdir(parents=True, exist_ok=True)
    write_whole(target, content)
    terminal.say(str(target))


def _print_list(summaries: Mapping[str, str]) -> None:
    width = max(map(len, summaries), default=0)
    terminal.say("\n".join(f"{name:{width}}  {summary}" for name, summary in summaries.items()))
