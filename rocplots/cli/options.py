"""Every option of the figure commands, declared once under the library's own keyword."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from inspect import Parameter, Signature
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from rocplots.cli import values

Range = tuple[float, float]


@dataclass(frozen=True)
class Option:
    """A flag. One that is not given is not passed on, so the library's default applies."""

    flag: str
    metavar: str | None
    help: str
    kind: Any = str
    convert: Callable[[Any], Any] = lambda typed: typed
    short: str | None = None
    required: bool = False

    def parameter(self, name: str, required: bool) -> Parameter:
        flags = [self.flag, *filter(None, [self.short])]
        declared = typer.Option(*flags, metavar=self.metavar, help=self.help, show_default=False)
        return Parameter(
            name,
            Parameter.KEYWORD_ONLY,
            default=Parameter.empty if required else None,
            annotation=Annotated[self.kind if required else self.kind | None, declared],
        )


# fmt: off
COLUMNS = {
    "y_true": Option("--true", "COLUMN", "The true labels.", required=True),
    "y_score": Option(
        "--score", "COLUMN", "The scores. Repeat for each model or class.", list[str], required=True
    ),
    "direction": Option(
        "--direction", "[COLUMN=]lower",
        "Low scores indicate the positive class: in all columns, or in those named.", list[str],
    ),
    "sample_weight": Option("--sample-weight", "COLUMN", "Sampling weights."),
    "counts": Option("--counts", "COLUMN", "How many cases each row stands for."),
    "cluster": Option("--cluster", "COLUMN", "Marks rows that are not independent."),
    "case": Option("--case", "COLUMN", "Each case's ID, which pairs models, runs and groups."),
    "by": Option(
        "--by", "COLUMN", "Draw each group of rows apart. Repeat to cross them, or for a forest's "
        "sections.", list[str],
    ),
    "model": Option("--model", "COLUMN", "Each row's model, in a long table."),
    "run": Option("--run", "COLUMN", "Each row's seed or repeat, for a mean curve."),
    "col": Option("--col", "COLUMN", "A column of panels for each value. Or a key, as model."),
    "row": Option("--row", "COLUMN", "A row of panels for each value. Or a key, as model."),
    "col_wrap": Option("--col-wrap", "N", "How many panels stand side by side.", int),
    "order": Option("--show", "NAME", "Models, groups and panels in order. Repeatable.", list[str]),
    "nan_policy": Option("--nan-policy", "omit", "Leave out rows with a missing value."),
    "auc_error": Option(
        "--auc-error", "X", "The most that counting a huge file in bins may move an AUC.", float
    ),
    "n_jobs": Option("--n-jobs", "N", "The most threads to use.", int),
    "missing": Option("--missing", "TEXT", "Means missing, as n/a may. Repeatable.", list[str]),
    "keep_na": Option("--keep-na", None, "NA is a name, as for Namibia, and not missing.", bool),
}
BINARY = {
    "pos_label": Option("--pos-label", "LABEL", "The positive class, unless it is 1 or TRUE."),
    "name": Option("--name", "TEXT", "The name to print for each --score, in turn.", list[str]),
    "grades": Option("--order", "A,B,C", "The grades of a text score, from lowest to highest."),
}
FOLLOW_UP = {
    "time": Option("--time", "COLUMN", "Follow-up times. --true is then the status."),
    "horizon": Option(
        "--horizon", "[NAME=]TIME", "A time to judge at, with its name or its one score. "
        "Repeatable.", list[str], values.horizons,
    ),
    "censored": Option(
        "--censored", "LABEL", "A censored status, unless it is 0; or none. Repeatable.", list[str]
    ),
}
FILE = {
    "sheet": Option("--sheet", "NAME", "The sheet of a workbook."),
    "header": Option(
        "--header/--no-header", None, "Columns are given by name, or by number from 1.", bool
    ),
    "encoding": Option("--encoding", "NAME", "The encoding of a text file, such as cp1250."),
    "decimal": Option("--decimal", ".|,", "The file's decimal mark, where that is ambiguous."),
}
LOOK = {
    "title": Option("--title", "TEXT", "A title, printed as typed."),
    "outcome": Option("--outcome", "TEXT", "What the text calls the outcome, such as sepsis."),
    "subjects": Option("--subjects", "TEXT", "What the text calls the rows, such as patients."),
    "style": Option("--style", "NAME", "See 'rocplots style list'. Repeat to combine.", list[str]),
    "width": Option("--width", "single|double|MM", "The printed width.", convert=values.value),
    "palette": Option(
        "--palette", "[NAME=]COLOUR", "A seaborn palette, or repeat for each colour.", list[str],
        values.colours,
    ),
    "words": Option(
        "--word", "OLD=NEW", "Replace a built-in phrase. Repeatable.", list[str], values.phrases
    ),
    "legend": Option(
        "--legend", "PLACE", "Such as 'upper left', below or right; or none.",
        convert=lambda place: place != "none" and place,
    ),
    "label": Option("--label", "TEMPLATE", "Each entry, as in '{name}: {estimate:.2f}'."),
    "show_n": Option("--n/--no-n", None, "Print the line with n, or not.", bool),
    "percent": Option("--percent/--no-percent", None, "Give rates in percent, or not.", bool),
    "xlabel": Option("--xlabel", "TEXT", "The label of the x axis."),
    "ylabel": Option("--ylabel", "TEXT", "The label of the y axis."),
    "linestyle": Option(
        "--linestyle", "[NAME=]STYLE", "solid, dashed, dotted or dashdot. Repeatable by name.",
        list[str], values.by_name,
    ),
    "linewidth": Option(
        "--linewidth", "[NAME=]PT", "The width of the curves. Repeatable by name.", list[str],
        values.by_name,
    ),
    "highlight": Option("--highlight", "NAME", "Draw bold over the rest. Repeatable.", list[str]),
    "fontsize": Option("--fontsize", "PT", "The size of the axis labels.", float),
    "math": Option("--math", None, "$...$ in names and titles is mathematics.", bool),
    "digits": Option("--digits", "N", "Decimal places of the estimates.", int),
    "decimal_comma": Option("--print-decimal-comma", None, "Print 0,84 for 0.84.", bool),
}
OUTPUTS = {
    "output": Option(
        "--output", "FILE", "Save as .pdf, .svg, .eps, .png, .tif or .jpg. Repeatable.", list[Path],
        short="-o",
    ),
    "dpi": Option("--dpi", "N", "The resolution, if not that of the style.", float),
    "transparent": Option("--transparent", None, "Leave out the figure's ground.", bool),
    "outlines": Option("--outlines", None, "Draw the text of an SVG file as shapes.", bool),
    "summary_table": Option(
        "--table", "FILE", "Save the summary as .docx, .xlsx, .csv, .html, .md or .tex.", Path,
    ),
    "manuscript": Option(
        "--manuscript", "FILE", "Save the Methods, Results, tables and figure as one .docx.", Path
    ),
    "accuracy_table": Option("--accuracy-table", "FILE", "Save a paper's Table 2.", Path),
    "results_table": Option("--results-table", "FILE", "Save each model's results in a row.", Path),
    "source_table": Option("--source-table", "FILE", "Save the points drawn.", Path),
    "caption": Option("--caption", "FILE", "Save the caption as .txt or .md.", Path),
    "methods": Option("--methods", "FILE", "Save the Methods paragraph as .txt or .md.", Path),
    "results": Option("--results", "FILE", "Save the Results as .txt or .md.", Path),
    "references": Option("--references", "FILE", "Save the works cited as .bib or .txt.", Path),
}
INFERENCE = {
    "ci": Option("--ci", "METHOD", "auto, delong (AUCs), bootstrap or none.", convert=values.value),
    "level": Option("--level", "0.95", "The confidence level.", float),
    "n_boot": Option("--n-boot", "N", "The number of resamples.", int),
    "rng": Option("--seed", "N", "The seed of the resamples.", int),
}
PARTICULAR = {
    "cutoffs_table": Option("--cutoffs-table", "FILE", "Save each cut-off's metrics.", Path),
    "comparisons_table": Option("--comparisons-table", "FILE", "Save all differences.", Path),
    "mark": Option(
        "--mark", "RULE",
        "A cut-off: youden, f1, 0.5, specificity=0.9, fbeta,beta=2, crp=10 or none. Add "
        ",label=TEXT to name it, and ,side=below if the label is for lower scores. Repeatable.",
        list[str], values.marks,
    ),
    "train": Option("--train", "NAME", "Where cut-offs are chosen, and combinations fitted."),
    "combine": Option(
        "--combine", "NAME[=A,B]",
        "Join all scores, or these columns, by logistic regression. Repeatable.", list[str],
    ),
    "coefficients_table": Option("--coefficients-table", "FILE", "Save those of --combine.", Path),
    "statistics": Option(
        "--metric", "NAME", "slope, intercept, oe_ratio, ici or brier. Repeatable.", list[str]
    ),
    "columns": Option(
        "--metric", "NAME", "auc, ap, gini, ks, fpr=0.001 or tpr=0.95. Repeatable.", list[str],
        values.metrics,
    ),
    "overlay": Option(
        "--overlay", "NAME=RESULT", "A published result: a file with the columns fpr and tpr, "
        "sensitivity=0.8,specificity=0.9 or tp=8,fp=1,fn=2,tn=9. Repeatable.", list[str],
    ),
    "labels": Option("--true", "COLUMN", "A label, as 1 or 0. Repeat for each.", list[str],
                     required=True),
    "reader": Option("--reader", "COLUMN", "Each row's reader. --model is then the modality."),
    "standalone": Option(
        "--standalone", "NAME", "A reader that is an algorithm or a test. Repeatable.", list[str]
    ),
    "cutoff": Option(
        "--cutoff", "[NAME=]SCORE", "The least positive rating. Repeatable by name.", list[str],
        values.by_name,
    ),
    "fixed_readers": Option("--fixed-readers", None, "Conclude about these readers alone.", bool),
    "prevalence": Option("--prevalence", "P", "The prevalence, if not the sample's.", float),
    "compare": Option(
        "--compare", "NAME", "A reference for the others, all, none, or twice to name a pair.",
        list[str], values.pair,
    ),
    "adjust": Option("--adjust", "holm|none", "For several pairs' p-values.", convert=values.value),
    "predicted": Option(
        "--predicted", "COLUMN", "Predicted labels, in place of --score. Repeatable.", list[str]
    ),
    "test": Option("--test", "METHOD", "The method of the comparison, if not that of --ci."),
    "margin": Option("--margin", "AUC", "Also test non-inferiority at this margin.", float),
    "band": Option("--band", "KIND", "pointwise, simultaneous, sd or none.", convert=values.value),
    "shade": Option("--band/--no-band", None, "Shade a band around the curve, or not.", bool),
    "spread": Option("--band/--no-band", None, "Shade the SD of runs or folds, or not.", bool),
    "smooth": Option("--smooth", None, "Also draw the binormal curve.", bool),
    "partial_fpr": Option("--partial-fpr", "LOW HIGH", "The partial AUC over these FPRs.", Range),
    "partial_tpr": Option("--partial-tpr", "LOW HIGH", "The partial AUC over these TPRs.", Range),
    "standardize": Option("--standardize", None, "Put the partial AUC on McClish's scale.", bool),
    "xscale": Option("--xscale", "linear|log", "The scale of the FPR axis."),
    "yscale": Option("--yscale", "linear|log", "The scale of the TPR axis."),
    "show_folds": Option("--show-folds/--hide-folds", None, "Draw each fold, or not.", bool),
    "zoom": Option("--zoom/--no-zoom", None, "Enlarge the top left corner, or not.", bool),
    "kind": Option("--kind", "KIND", "The view: one of those named above."),
    "bins": Option("--bins", "N", "The number of bins.", int),
    "stacked": Option("--stacked", None, "Stack the bars of the two classes.", bool),
    "density": Option("--density/--no-density", None, "Give each class the same area.", bool),
    "scale": Option("--scale", "linear|log", "The scale of the score axis."),
    "x": Option("--x", "COLUMN", "The numbers along the x axis, in place of the row order."),
    "truth": Option("--truth", None, "Add a panel of the true classes.", bool),
    "folds": Option("--folds", "COLUMN", "The fold that held out each row."),
    "classes": Option("--class", "LABEL", "The class of each --score, in turn.", list[str]),
    "average": Option(
        "--average", "NAME", "Such as micro, macro or none. Repeatable.", list[str], values.several
    ),
    "facet": Option("--facet", None, "Give each class a panel of its own.", bool),
    "worst": Option("--worst", "N", "Among many classes, how many of the worst to name.", int),
    "iso_f1": Option("--iso-f1", None, "Add lines of equal F1.", bool),
    "metrics": Option("--metric", "NAME", "Such as sensitivity or ppv. Repeatable.", list[str]),
    "distribution": Option(
        "--distribution/--no-distribution", None, "Show the risks of each class, or not.", bool
    ),
    "thresholds": Option("--thresholds", "LOW HIGH", "The range of risks.", Range, values.grid),
    "fraction": Option("--fraction", "0.2", "The share of cases at which to mark the gain.", float),
    "panels": Option(
        "--panel", "NAME",
        "distribution, roc, calibration, decision, pr, det, gains, lift or ks. Repeatable.",
        list[str],
    ),
}
# fmt: on
OPTIONS = COLUMNS | BINARY | FOLLOW_UP | FILE | LOOK | OUTPUTS | INFERENCE | PARTICULAR


class Command(TyperCommand):
    """Refuses a single option that is given twice, where the last would silently win."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        try:
            _, _, given = self.make_parser(ctx).parse_args(list(args))
        except typer.TyperException as error:
            flag = getattr(error, "option_name", None)
            commands = ctx.parent.command.commands if ctx.parent else {}
            names = [
                name
                for name, command in commands.items()
                if any(flag in option.opts + option.secondary_opts for option in command.params)
            ]
            if names and self.name not in names:
                ctx.fail(f"No such option: {flag}. These commands have it: {', '.join(names)}.")
            raise
        for option, times in Counter(given).items():
            if times > 1 and not option.multiple and not option.is_eager:
                flags = "/".join([option.opts[0], *option.secondary_opts])
                ctx.fail(f"{flags} is given {times} times, but takes one value.")
        return super().parse_args(ctx, args)


def with_options(
    run: Callable[[dict[str, Any]], None], names: Sequence[str], *arguments: Parameter
) -> Callable[..., None]:
    """Return a command that passes `run` the options that were given, converted."""

    def command(**typed: Any) -> None:
        given = {name: value for name, value in typed.items() if value is not None}
        run({n: OPTIONS[n].convert(v) if n in OPTIONS else v for n, v in given.items()})

    optional = {"y_score"} if "predicted" in names else set()
    required = {name: OPTIONS[name].required and name not in optional for name in names}
    required |= {"folds": True} if "show_folds" in names else {}
    parameters = [*arguments, *(OPTIONS[name].parameter(name, required[name]) for name in names)]
    command.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    command.__doc__ = run.__doc__
    return command
