"""The command that plans the size of a study."""

from typing import Annotated, Any

import typer

from rocplots.cli import terminal
from rocplots.inputs import InputError
lazy from rocplots import stats


def _number(flag: str, text: str) -> Any:
    return typer.Option(flag, metavar="X", help=text, show_default=False)


def plan(
    auc: Annotated[
        list[float] | None, _number("--auc", "The expected AUC. Twice for a pair.")
    ] = None,
    null: Annotated[float | None, _number("--null", "The AUC to beat, if not 0.5.")] = None,
    correlation: Annotated[
        float | None, _number("--correlation", "Of a pair's scores within a class.")
    ] = None,
    spread: Annotated[
        float | None, _number("--spread", "The positives' SD over the negatives'.")
    ] = None,
    sensitivity: Annotated[float | None, _number("--sensitivity", "As expected.")] = None,
    specificity: Annotated[float | None, _number("--specificity", "As expected.")] = None,
    power: Annotated[float | None, _number("--power", "That of the test, such as 0.9.")] = None,
    width: Annotated[float | None, _number("--width", "From one limit to the other.")] = None,
    ratio: Annotated[float | None, _number("--ratio", "Negatives per positive.")] = None,
    prevalence: Annotated[float | None, _number("--prevalence", "In place of --ratio.")] = None,
    n_pos: Annotated[int | None, _number("--n-pos", "The positives at hand.")] = None,
    n_neg: Annotated[int | None, _number("--n-neg", "The negatives at hand.")] = None,
    interval: Annotated[
        bool, typer.Option("--interval", help="With those, give the AUC's width.")
    ] = False,
    alpha: Annotated[float, _number("--alpha", "The significance level, if not 0.05.")] = 0.05,
    one_sided: Annotated[bool, typer.Option("--one-sided", help="Plan a one-sided test.")] = False,
) -> None:
    """How many cases a study needs, or what those at hand would give.

    Give --power or --width for the first, and --n-pos with --n-neg for the second.
    """
    aim: dict[str, Any] = {
        "auc": auc or None,
        "null": null,
        "correlation": correlation,
        "spread": spread,
        "alpha": alpha,
    }
    aim |= {"sensitivity": sensitivity, "specificity": specificity, "sides": 1 if one_sided else 2}
    goal: dict[str, Any] = {
        "power": power,
        "width": width,
        "ratio": ratio,
        "prevalence": prevalence,
    }
    if n_pos is None and n_neg is None and not interval:
        terminal.say(str(stats.sample_size(**aim, **goal)))
    elif n_pos is None or n_neg is None or any(each is not None for each in goal.values()):
        raise InputError("Give either --power or --width, or else both --n-pos and --n-neg.")
    else:
        terminal.say(str(stats.power(n_pos=n_pos, n_neg=n_neg, interval=interval, **aim)))
