"""What a figure shows and says of a mean over runs or folds."""

from collections.abc import Iterable, Mapping
from typing import Any

from rocplots import draw
from rocplots.figures._base.data import PanelData
from rocplots.figures._base.study import repeats_of
from rocplots.publish.tables.records import Record
from rocplots.stats import Repeats, Spread


def count_of(results: Iterable[Any]) -> tuple[str, str]:
    """How many runs or folds the means are of, as in ("3–5", "runs"); or blanks."""
    found = [
        each
        for each in map(repeats_of, results)
        if each and (each.over == "runs" or len(each.members) > 1)
    ]
    sizes = [len(each.members) for each in found]
    count = "–".join(dict.fromkeys(str(pick(sizes)) for pick in (min, max))) if found else ""
    return count, found[0].over if found else ""


def add_spread(
    panel: PanelData, results: Iterable[Any], say: draw.Wording, is_shaded: bool
) -> None:
    """Shade the standard deviation about each mean curve, and say what the means are of."""
    means = [curve for curve in panel.curves.values() if isinstance(curve.result, Spread)]
    count, over = count_of(results := list(results))
    repeats: list[Repeats] = list(filter(None, map(repeats_of, results)))
    if not (means and count):
        panel.sentences += ["Under leave-one-out, all scores are pooled."] * bool(means)
        return
    sentences = [f"Each curve is the vertical mean of {count} {over}."]
    if passes := {len(each.sample.runs) for each in repeats if each.over == "folds"} - {0}:
        are_whole = all(len(each.members) > len(each.sample.runs) for each in repeats)
        sentences.append(
            f"They come from {max(passes)} repeats." if are_whole else "Their test sets overlap."
        )
    trained = [
        m.sample.extra["n_train"][0]
        for m in repeats[0].members.values()
        if "n_train" in m.sample.extra
    ]
    if trained and max(trained) > 1.5 * min(trained):
        sentences.append(
            f"Training sets have {say.numbers.count(min(trained))} to "
            f"{say.numbers.count(max(trained))} cases."
        )
    if (
        trained
        and max(trained) + min(m.sample.n_cases for m in repeats[0].members.values())
        > repeats[0].sample.n_cases
    ):
        sentences.append("Cases that were never tested are not counted.")
    if is_shaded:
        opacity = 0.18 / len(means) ** 0.2
        areas = [draw.band(c.x, c.result.low, c.result.high, c, opacity) for c in means]
        for curve in means:
            curve.columns = {f"{panel.y.column or 'y'}_{end}": end for end in ("low", "high")}
        panel.layers += areas
        has_lines = any(row.name == say(f"{{count}} {over}", count=count) for row in panel.guides)
        phrase = "±1 SD" if has_lines else f"±1 SD of {{count}} {over}"
        panel.guides.append(draw.Row(say(phrase, count=count), swatch=areas))
        sentences.append(
            f"Shading is ±1 standard deviation of the {over}: their spread, not a confidence band."
        )
    panel.sentences[:0] = sentences


def member_records(
    results: Mapping[str, Any], estimates: Mapping[str, Mapping[str, Any]]
) -> list[Record]:
    """A row for each run or fold, with its own value of each estimate."""
    records = []
    for name, result in results.items():
        each = {
            k.removesuffix("_each"): v
            for k, v in estimates.get(name, {}).items()
            if k.endswith("_each")
        }
        if repeats := repeats_of(result):
            for member, own in repeats.members.items():
                curve = getattr(own, "roc", own)
                sizes = {k: getattr(curve, k) for k in ("n_pos", "n_neg") if hasattr(curve, k)}
                values = {key: by_member[member] for key, by_member in each.items()}
                records.append(Record({"name": name, repeats.over[:-1]: member, **sizes, **values}))
    return records


def repeat_counts(result: Any) -> dict[str, int]:
    """The column of a table that says how many runs or folds a mean is of."""
    return {repeats.over: len(repeats.members)} if (repeats := repeats_of(result)) else {}
