"""The figure of one or several models of many classes: in one panel, or in a panel per class."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from rocplots import draw
from rocplots.figures import _base as base
from rocplots.figures._base.builder import flowing
from rocplots.figures._base.grid import as_grid, find_cells, shared_legend
from rocplots.figures._base.legends import fields_of
from rocplots.figures._base.page import check_band
from rocplots.figures._base.repeats import add_spread
from rocplots.figures._base.study import points_of
from rocplots.figures._panels.classes import ClassCurves, ClassView
from rocplots.inputs import CurveKey, InputError, check_limit, setting
from rocplots.publish import captions
from rocplots.publish.prose.cases import excluded, included
from rocplots.publish.prose.estimates import Estimates
from rocplots.stats.results import rekeyed

_MOST_FACETS = 40


class ClassFigure:
    def __init__(
        self,
        results: Mapping[str, Any],
        view: ClassView,
        averages: Sequence[str],
        worst: int,
        band: Any,
        page: base.Page,
        ci: base.IntervalOptions,
    ) -> None:
        check_band(band, (result.sample for result in results.values()))
        self._view, self._page, self._ci, self._is_shaded = view, page, ci, bool(band)
        self._keys = {name: result.sample.key for name, result in results.items()}
        self.models = {
            n: ClassCurves(r, view, averages, worst, page, ci) for n, r in results.items()
        }

    def figure(self, facet: bool) -> base.FigureData:
        """Several models that share a cell of the grid get a panel for each class."""
        cells = find_cells(self._page, self._keys)
        if not cells:
            figure = self._cell(self._keys, facet or len(self.models) > 1)
            if figure.places:
                figure.legends[:0] = [
                    shared_legend(list(figure.panels.values()), [], list(figure.series), figure.say)
                ]
            return figure
        n_models = len({key.model for cell in cells for key in cell.keys.values()})
        facet = facet or any(len(cell.keys) > 1 for cell in cells)
        parts = [self._cell(cell.keys, facet, n_models) for cell in cells]
        names = [
            {
                self._name(key.name(n_models), label, len(cell.keys)): self._name(
                    name, label, len(self.models)
                )
                for name, key in cell.keys.items()
                for label in self.models[name].results
            }
            for cell in cells
        ]
        whole = self._describe(
            {}, self._keys, [said for each in parts[0].panels.values() for said in each.sentences]
        )
        return as_grid(self._page, whole, cells, parts, names)

    @staticmethod
    def _name(model: str, label: str, n_models: int) -> str:
        return f"{model}, {label}" if n_models > 1 else label

    def _cell(
        self, keys: Mapping[str, CurveKey], facet: bool, n_models: int = 0
    ) -> base.FigureData:
        """`keys` are those within the cell, by each model's name in the whole figure."""
        if not facet:
            curves, panel = self.models[next(iter(keys))], self._view.axes()
            panel.sentences = []
            curves.add_to(panel)
            add_spread(
                panel, curves.results.values(), self._page.say, self._is_shaded and curves.is_clear
            )
            panel.legends[0].add_guides(panel.guides)
            figure = self._describe({self._view.panel: panel}, keys, panel.sentences)
            return replace(figure, series=curves.named)
        short = {name: key.name(n_models) if n_models else name for name, key in keys.items()}
        labels = list(dict.fromkeys(label for name in keys for label in self.models[name].classes))
        check_limit(
            len(labels), _MOST_FACETS, "classes", f"Pass one model, without {setting('facet')}."
        )
        first = self.models[next(iter(keys))]
        is_plain = len(keys) == 1 and self._page.palette is None
        series = list(short.values()) if len(keys) > 1 else labels[: 1 if is_plain else None]
        for name in keys:
            self.models[name].named = list(self.models[name].classes)
        every = [
            each
            for name in self.models
            for each in self.models[name].intervals(self.models[name].results).values()
        ]
        if (say := self._page.say).grid_places is None:
            say.grid_places = {self._view.measure.heading: say.places_for(every)}
        panels = {label: self._facet(label, short, series) for label in [*labels, *first.averages]}
        figure = self._describe(panels, keys, next(iter(panels.values())).sentences)
        notes = first.note() if len({tuple(self.models[name].note()) for name in keys}) == 1 else []
        looks = {short[name]: key for name, key in keys.items()} if len(keys) > 1 else {}
        figure = replace(
            figure,
            series=series,
            looks=looks,
            legends=[draw.Table(notes=notes)],
            width="double",
            panel_ems=12,
        )
        return replace(
            figure,
            places=flowing(self._page, figure),
            is_lettered=len(keys) > 1 and len(panels) <= 26,
        )

    def _facet(self, label: str, short: Mapping[str, str], series: Sequence[str]) -> base.PanelData:
        say, view, panel = self._page.say, self._view, self._view.axes()
        having = {
            short[name]: self.models[name] for name in short if label in self.models[name].results
        }
        curves = base.model_curves(
            {name: points_of(m.results[label], view.points) for name, m in having.items()}
        )
        first, found = (
            next(iter(having.values())),
            {n: m.intervals([label])[label] for n, m in having.items()},
        )
        table = base.estimate_table(view.measure.heading, found, say, curves)
        for (name, curve), row in zip(curves.items(), table.rows, strict=True):
            curve.name, row.values = (
                self._name(name, label, len(short)),
                fields_of(found[name], view.measure.column),
            )
            if len(short) == 1:
                own = None if label in first.averages else label if label in series else series[0]
                curve.pen, curve.label = draw.Pen(own, dashes=()), label
                row.name, row.swatch = label if say.habits.label else "", ()
        table.notes = (
            first.positives(label)
            if len({tuple(m.positives(label)) for m in having.values()}) == 1
            else []
        )
        panel.layers += curves.values()
        panel.title, panel.legends, panel.sentences = first.title(label, say), [table], []
        add_spread(panel, (m.results[label] for m in having.values()), say, self._is_shaded)
        table.add_guides(panel.guides)
        return panel

    def _describe(
        self,
        panels: Mapping[str, base.PanelData],
        names: Mapping[str, CurveKey],
        drawn: Sequence[str],
    ) -> base.FigureData:
        """The figure of some panels, with the table and the caption of the models in `names`."""
        models, say = {name: self.models[name] for name in names}, self._page.say
        first, count = next(iter(models.values())), len(models)
        subject = first.subject()
        if count > 1:
            whose = captions.subject("", [self._keys[name] for name in names], say, " ").strip()
            subject = (
                f"{subject[:-1]}, {whose.replace('of ', 'for ', 1).removeprefix(', ')}"
                if whose != "."
                else subject
            )
        cases = {", ".join(self._keys[name].subset): each.cases() for name, each in models.items()}
        said = [f"There were {text}." for text in cases.values() if len(cases) == 1]
        listed = [*first.averages, *first.named]
        shown, samples = (
            self._estimates(list(names), listed),
            [each.sample for each in models.values()],
        )
        samples_by_name = {name: model.sample for name, model in models.items()}
        by_subgroup = {self._keys[name].subset: model for name, model in models.items()}
        missing_label_count = sum(model.count_missing_labels() for model in by_subgroup.values())
        gist = self._estimates(list(names), first.averages or listed)
        long = {
            self._name(name, label, count): (name, label)
            for name in models
            for label in models[name].results
        }
        records = [
            partial(each.records, name if count > 1 else None) for name, each in models.items()
        ]
        tables: dict[str, Any] = {"summary": records}
        if over := first.over:
            tables[over] = [
                partial(each.member_records, name if count > 1 else None)
                for name, each in models.items()
            ]
        return base.FigureData(
            panels=panels,
            series=[],
            say=say,
            ci=self._ci,
            stats={name: models[model].results[label] for name, (model, label) in long.items()},
            keys={name: self._keys[model] for name, (model, _) in long.items()}
            if count > 1
            else {},
            caption=[
                subject,
                *said,
                *first.design(samples_by_name, missing_label_count),
                *dict.fromkeys(drawn),
                *first.meanings(),
            ],
            alt_text=[subject, captions.values(gist, say)] if listed else [subject],
            findings=[partial(self._findings, list(names))],
            printed=[shown] * bool(listed),
            methods=[*first.statements(samples_by_name, missing_label_count)],
            results=[
                *(included(each.sample, each.cases(), samples, say) for each in models.values()),
                *excluded(samples_by_name, say),
            ],
            tables=tables,
        )

    def _estimates(self, names: Sequence[str], labels: Sequence[str], noun: str = "") -> Estimates:
        """Those of some classes or averages, in each of the models of these names."""
        intervals, keys, say, measure = {}, {}, self._page.say, self._view.measure
        for name in names:
            own = self.models[name]
            for label, each in own.intervals([c for c in labels if c in own.results]).items():
                long = self._name(name, own.title(label, say), len(names))
                intervals[long], keys[long] = (
                    each,
                    self._keys[name]._replace(label=own.title(label, say)),
                )
        return Estimates(replace(measure, noun=f"{noun} {measure.noun}".strip()), intervals, keys)

    def _findings(self, names: Sequence[str]) -> list[Estimates]:
        labels = dict.fromkeys(label for name in names for label in self.models[name].classes)
        averages = [
            self._estimates(names, [each], f"{each.replace('_', '-')}-average")
            for each in self.models[names[0]].averages
        ]
        return [*averages, self._estimates(names, list(labels))]

    def compare(self, figure: base.FigureData, compare: Any, adjust: Any) -> None:
        """Offer the differences between the models in each class, and give those of an average."""
        first = next(iter(self.models.values()))
        if len(self.models) == 1:
            if not (base.is_auto(compare) or compare is None):
                raise InputError(f"{setting('compare')} needs several models. Leave it out.")
            return
        if compare is None or (
            len({key.subset for key in self._keys.values()}) == len(self._keys)
            and base.is_auto(compare)
        ):
            return
        curves = [
            rekeyed(result, key._replace(label=label), len(self._keys))
            for label in dict.fromkeys(
                label for each in self.models.values() for label in each.results
            )
            for each, key in zip(self.models.values(), self._keys.values(), strict=True)
            if (result := each.results.get(label))
        ]
        study = base.Study({curve.sample.name: curve for curve in curves}, self._page.say, self._ci)
        printed = "macro" if "macro" in first.averages else next(iter(first.averages), "")
        base.Differences(study, compare, None, None, adjust, None, label=printed).add_to(figure)
