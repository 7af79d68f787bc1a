"""The `rocplots` command. Whatever is slow to import waits for the command that needs it."""

import os
from collections.abc import Sequence
from typing import Annotated

import typer

import rocplots
from rocplots.cli import examples, planning, terminal
from rocplots.cli.commands import FIGURES, figure_command
from rocplots.cli.options import Command, with_options


def _group(summary: str) -> typer.Typer:
    # Plain help and errors, so that brackets in a user's text are never read as markup.
    return typer.Typer(
        help=summary,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )


def _show_version(wanted: bool) -> None:
    if wanted:
        terminal.say(f"rocplots {rocplots.__version__}")
        raise typer.Exit


app = _group(
    "ROC figures, tables and captions from a CSV, Excel, SPSS, SAS, Parquet or similar file.\n\n"
    "\b\nrocplots roc study.csv --true outcome --pos-label Poor --score crp -o fig.pdf"
)


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Holds the options that come before a command."""


for _name, _figure in FIGURES.items():
    app.command(_name, cls=Command, help=_figure.summary, no_args_is_help=True)(
        figure_command(_name)
    )
app.command("plan", cls=Command, no_args_is_help=True)(planning.plan)
app.command("demo", cls=Command)(with_options(examples.demo, examples.DEMO_OPTIONS))

_gallery = _group("List, copy or render the example scripts.")
_gallery.command("list")(examples.list_scripts)
_gallery.command("copy")(examples.copy_script)
_gallery.command("render", cls=Command)(examples.render_scripts)
app.add_typer(_gallery, name="gallery")

_style = _group("List the styles, or copy one for matplotlib.")
_style.command("list")(examples.list_styles)
_style.command("copy")(examples.copy_style)
app.add_typer(_style, name="style")


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command line, and exit with its status."""
    os.environ["MPLBACKEND"] = "agg"  # no command opens a window
    with terminal.plain_messages():
        app(arguments, prog_name="rocplots")
