"""The keywords that all figures share."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal

import numpy as np
from matplotlib.axes import Axes

from rocplots.draw import Habits, Wording
from rocplots.draw.artists.pens import Palette
from rocplots.draw.legend.artists import read_place
from rocplots.draw.panel import Panel
from rocplots.draw.text.conventions import JOURNALS
from rocplots.draw.text.numbers import NumberFormat
from rocplots.figures._base.facet_grid import is_called_by_seaborn, on_facet
from rocplots.figures._base.study import IntervalOptions, Study
from rocplots.inputs import (
    CurveKey,
    DataArguments,
    DataOptions,
    InputError,
    Rows,
    as_list,
    check_no_rows,
    is_number,
    mention,
    require_probabilities,
    setting,
)
from rocplots.inputs.follow_up import is_timed
from rocplots.inputs.group_names import format_group_name
from rocplots.inputs.parts import arranged, read_factors
from rocplots.inputs.rows import timed_error
from rocplots.inputs.training import Paired, check_disjoint_cases
from rocplots.publish.panels import panel_letter
from rocplots.publish.prose.naming import series
from rocplots.publish.styles import Style, resolve, suited_to, with_type_size
from rocplots.stats import ROC
from rocplots.stats.combination.combination import read_combined
from rocplots.stats.repeats.mean_curve import curve_of
from rocplots.stats.results import named_results

_SIDE_BY_SIDE = 44.0  # ems of width, under which two panels go one above the other
# fmt: off
Place = Literal[
    "best", "below", "right", "upper right", "upper left", "lower left", "lower right",
    "center left", "center right", "lower center", "upper center", "center",
]
# fmt: on
_EXAMPLES = {"outcome": "sepsis", "subjects": "patients"}
_NAME_THE_SCORES = 'Name the scores, as in {"CRP": scores}.'


class Options(DataOptions, total=False):
    """The keywords that every figure function takes. `plot_roc` describes each."""

    col_wrap: int | None
    train: Any
    combine: Any
    outcome: str | None
    subjects: str | None
    title: str | None
    style: Style | None
    width: Literal["single", "double"] | float | None
    palette: Palette
    ax: Any
    words: Mapping[str, str] | None
    number_format: NumberFormat | None
    legend: Place | bool | int | None
    label: str | None
    show_n: bool | None
    percent: bool | None
    xlabel: str | None
    ylabel: str | None
    linestyle: Any
    linewidth: float | Mapping[Any, float] | None
    highlight: Any
    fontsize: float | None
    math: bool


@dataclass(kw_only=True, eq=False)
class Page(DataArguments):
    """A figure function's shared keywords: how to read its study, and where to draw it."""

    col_wrap: int | None = None
    train: Any = None
    combine: Any = None
    outcome: str | None = None
    subjects: str | None = None
    title: str | None = None
    style: Style | None = None
    width: Literal["single", "double"] | float | None = None
    palette: Palette = None
    ax: Any = None
    words: Mapping[str, str] | None = None
    number_format: NumberFormat | None = None
    legend: Place | bool | int | None = None
    label: str | None = None
    show_n: bool | None = None
    percent: bool | None = None
    xlabel: str | None = None
    ylabel: str | None = None
    linestyle: Any = None
    linewidth: float | Mapping[Any, float] | None = None
    highlight: Any = None
    fontsize: float | None = None
    math: bool = False

    skips_one_class_subgroups: ClassVar[bool] = True
    hints: ClassVar[Mapping[str, str]] = {
        **DataArguments.hints,
        "name": _NAME_THE_SCORES,
        "labels": f"{_NAME_THE_SCORES[:-1]}, or list the classes as classes=.",
        **dict.fromkeys(("color", "colors", "colour", "cmap"), "Pass palette=."),
        **dict.fromkeys(("figsize", "size", "height"), "Pass width=, in millimetres."),
        **dict.fromkeys(("loc", "legend_loc"), "Pass legend=."),
        "lw": "Pass linewidth=.",
        "ls": "Pass linestyle=.",
    }

    def __post_init__(self) -> None:
        self.look, self.user_axes = resolve(self.style), list[Axes]()
        self.look.width(self.width)
        if self.col_wrap is not None and not (
            is_number(self.col_wrap) and self.col_wrap in range(1, 100)
        ):
            raise InputError(
                f"{mention('col_wrap')} must be a whole number from 1, not {self.col_wrap!r}."
            )
        self.col_wrap = self.col_wrap and int(self.col_wrap)
        if self.ax is not None:
            self._read_axes()
        if self.fontsize is not None:
            self.look = with_type_size(self.look, self.fontsize)
        self.place = (
            None
            if self.legend is False
            else read_place("legend", None if self.legend is True else self.legend)
        )
        if isinstance(self.title, list | tuple | Mapping):
            raise InputError(
                f"{mention('title')} is one text. A panel is titled by its value of "
                f"{setting('col')}."
            )
        if not isinstance(self.label, str | None):
            raise InputError(
                f'{mention("label")} is a template, as in "{{name}}: {{estimate:.2f}}".'
            )
        for name in ("outcome", "subjects"):
            if not isinstance(getattr(self, name), str | None):
                raise InputError(
                    f"{mention(name)} is a word for the text, such as {_EXAMPLES[name]!r}."
                )
        self.say = self._wording()

    def _wording(self) -> Wording:
        rules, numbers = self.look.rules, self.number_format or NumberFormat()
        if isinstance(numbers, NumberFormat) and not numbers.journal and self.look.name in JOURNALS:
            numbers = replace(numbers, journal=self.look.name)
        usual = "examples" if rules.is_machine_learning else "observations"
        factors = read_factors(self)
        given = {"group": None if factors else self.by, "col": self.col, "row": self.row}
        columns = {
            p: _name_of(c) for p, c in given.items() if p == "group" or self.panels_by(p) == p
        }
        columns |= {"group": series(factors)} if factors else {}
        habits = Habits(
            percent=rules.percent if self.percent is None else self.percent,
            show_n=self.show_n is not False,
            show_prevalence=bool(self.show_n) or not rules.is_machine_learning,
            math=bool(self.math),
            label=self.label,
            is_machine_learning=rules.is_machine_learning,
            subjects=self.subjects
            or ("participants" if rules.is_medical and self.cluster is None else usual),
            outcome=self.outcome,
            columns={part: name for part, name in columns.items() if name},
        )
        return Wording(self.words, numbers, habits)

    @staticmethod
    def run_call(function: Callable[..., Any], arguments: Any, keywords: dict[str, Any]) -> Any:
        """Call a figure function, on the current facet if seaborn asks for that."""
        if is_called_by_seaborn(keywords):
            return on_facet(function, arguments, keywords)
        return function(*arguments, **keywords)

    def panel_parts(self, keys: Iterable[CurveKey]) -> dict[str, str]:
        """The part of the key that makes the columns of panels, and the rows, as far as any do."""
        sides, keys = dict[str, str](), list(keys)
        for side in ("col", "row"):
            part = self.panels_by(side) or side  # results keep the panels that they were read in
            if all(getattr(key, part) is not None for key in keys):
                sides[side] = part
            elif getattr(self, side) is not None:
                what, lack = ("horizons", "horizon") if part == "horizon" else ("groups", "by")
                raise InputError(f"{setting(side, part)} needs {what}. Add {setting(lack)}.")
        if len(set(sides.values())) < len(sides):
            raise InputError(f"{setting('col')} and {setting('row')} are the same. Leave one out.")
        return sides

    def _read_axes(self) -> None:
        self.user_axes = list(np.ravel(np.array(self.ax, dtype=object)))
        if not self.user_axes or not all(isinstance(ax, Axes) for ax in self.user_axes):
            raise InputError(
                f"{mention('ax')} must be matplotlib axes, not {type(self.ax).__name__}."
            )
        if self.width is not None:
            raise InputError(
                f"{setting('width')} cannot resize your own axes. Pass it to rocplots.subplots."
            )
        self.look = suited_to(self.user_axes[0], self.look, self.style is None)

    @property
    def earlier(self) -> Axes | None:
        """The user's axes, if they already hold a figure of the package."""
        return next((ax for ax in self.user_axes[:1] if Panel.of(ax)), None)

    def usual_mark(self, mark: Any, study: Study | None = None) -> Any:
        """What ``mark="auto"`` is: none in machine learning, or if `study` has many curves."""
        is_many = study and (study.panel_parts or any(key.when for key in study.keys.values()))
        is_bare = self.say.habits.is_machine_learning or is_many
        return None if is_bare and self.train is None else mark

    def results(self, given: Any, kind: Any, ci: IntervalOptions, **unused: Any) -> dict[str, Any]:
        """Results that were passed in place of rows. Their level holds, unless another is named."""
        results = named_results(given, kind)
        check_no_rows(self, **unused)
        name_of = {result.sample.key: name for name, result in results.items()}
        if self.order is not None and len(name_of) == len(results):
            results = {name_of[key]: results[name_of[key]] for key in arranged(name_of, self)}
        levels = {result.level for result in results.values() if hasattr(result, "level")}
        if len(levels) == 1 and not ci.is_level_named:
            ci.level = levels.pop()
        return results

    def study(
        self,
        y_true: Any,
        y_score: Any,
        ci: IntervalOptions,
        kind: Any = ROC,
        risks_for: str = "",
        single: str = "",
        band: Any = "auto",
        takes_time: bool = False,
        paired: Paired = "unsupported",
        fitted_in: Study | None = None,
        **extra: Any,
    ) -> Study:
        """Read labels and scores, with any `extra` columns; or ROC curves and results of `kind`.

        A figure that needs probabilities gives its name as `risks_for`, and one that has no mean
        over runs or folds as `single`. One that `takes_time` has a method for a censored outcome.
        One with ``paired=`` passes it on. With `fitted_in`, a study of the same rows without
        ``by=``, that study's combinations are applied and none is fitted.
        """
        are_results = y_score is None and self.combine is None
        given = self.results(y_true, ROC | kind, ci, **extra) if are_results else {}
        samples = {name: result.sample for name, result in given.items()}
        are_timed = {sample.is_timed for sample in samples.values()} or {is_timed(y_true, self)}
        if True in are_timed and not takes_time:
            raise timed_error("This figure")
        if len(are_timed) > 1:
            raise InputError("Results for a censored and a binary outcome cannot share a figure.")
        self.say.habits = replace(self.say.habits, is_timed=True in are_timed)
        how = ci.level, (ci.n_boot, ci.rng)
        fitted_samples = fitted_in.samples.values() if fitted_in else ()
        fits = [sample.combination for sample in fitted_samples if sample.combination]
        samples = samples or read_combined(
            y_true, y_score, self, self.combine, self.train, how, extra, fits
        )
        check_disjoint_cases(samples.values(), self.train, paired)
        if not given and (name := _name_of(y_true)):
            self.say.habits = replace(
                self.say.habits, columns={**self.say.habits.columns, "outcome": name}
            )
        if risks_for:
            require_probabilities(samples.values(), risks_for)
        for sample in samples.values():
            if single or (risks_for and sample.has_folds):
                sample.check_single(single or risks_for)
        rocs = {name: vars(result).get("roc", result) for name, result in given.items()}
        for name in [name for name in samples if not isinstance(rocs.get(name), ROC)]:
            rocs[name] = curve_of(samples[name], check=not given)
        check_band(band, samples.values())
        parts = tuple(self.panel_parts(sample.key for sample in samples.values()).values())
        train = None if self.train is None else format_group_name(self.train)
        return Study(
            {n: rocs[n] for n in samples},
            self.say,
            ci,
            given,
            train,
            bool(band),
            panel_parts=parts,
            singled_out=self._singled_out(list(samples)),
        )

    def _singled_out(self, names: list[str]) -> set[str]:
        """The curves that the author has highlighted, or given a colour of their own."""
        if isinstance(self.palette, list | tuple) and len(self.palette) >= len(names):
            return set(names)
        coloured = self.palette if isinstance(self.palette, Mapping) else ()
        return set(
            map(str, [*coloured, *as_list(self.highlight if self.highlight is not None else [])])
        )

    def inches(self, width: str) -> float:
        """The figure's width, given its default. A legend on the right needs two columns."""
        return self.look.width(self.width, "double" if self.place == "right" else width)

    def across(self, width: str, panel_ems: float, most: int) -> int:
        """How many panels of `panel_ems` fit side by side, in a figure of this default width."""
        ems = 72 * self.inches(width) / self.look.settings["font.size"]
        is_narrow = ems < _SIDE_BY_SIDE and panel_ems > 12
        return 1 if is_narrow else int(np.clip(ems // panel_ems, 1, most))

    def letters(self, count: int) -> list[str]:
        """The letters of lettered panels as a caption gives them, with nothing for none."""
        texts = [panel_letter(index, self.look) * (count > 1) for index in range(count)]
        for index, ax in enumerate(self.user_axes[:count]):
            own = getattr(ax.get_figure(root=True), "letters", {}).get(ax)
            texts[index] = own.get_text() if own else ""
        return [f"({text.strip('()')}) " if text else "" for text in texts]


def _name_of(column: Any) -> str | None:
    name = column if isinstance(column, str) else getattr(column, "name", None)
    return name if isinstance(name, str) else None


def check_band(band: Any, samples: Iterable[Rows]) -> None:
    """A mean over runs or folds has their spread, and one set of scores a confidence band."""
    has_means = any(sample.is_repeated for sample in samples)
    if band == "sd" and not has_means:
        raise InputError(
            f"{setting('band', 'sd')} is the spread of runs or folds. Add {setting('run')}."
        )
    if has_means and band not in ("auto", "sd", None, False):
        raise InputError(
            "A mean over runs or folds has no confidence band. For their spread, pass "
            f"{setting('band', 'sd')}."
        )
