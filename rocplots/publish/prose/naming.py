"""What running text calls the author's models, groups and cases."""

import re
from collections.abc import Iterable, Sequence

from rocplots.draw import Wording
from rocplots.inputs import DEFAULT_NAME, CurveKey, Rows, Sample
from rocplots.inputs.markers import COMBINED

MOST_LISTED = 8
_MOST_PARAGRAPHS = 4
_UNNAMED = {DEFAULT_NAME: "the score", COMBINED: "the combined model"}
_PARTS = ("group", "col", "row")
_KINDS_OF_GROUP = "cohort site centre center hospital dataset set study trial arm subgroup sample"
_VAGUE = "y y_true true truth label labels target class outcome status event gt"
_UNIT = re.compile(
    r"(.+?)(?:\s*[(\[]|,\s+)("
    r"(?:[x×]?\s?10\S*?|[fpnμµumcdk]?(?:g|mol|Eq|I?U|[lL]|m)|cells|copies|beats|breaths)"
    r"\s?/\s?[\wμµ²³./ ]+|%|°[CF]|[mc]m[²³23]?|mm ?Hg|kPa|[kmnμµ]?g|m?[lLs]|fL|HU|bpm|min"
    r"|(?:year|month|week|day|hour|point)s"
    r")[)\]]?"
)


def series(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def clauses(items: Iterable[str]) -> str:
    """A series whose items may have commas of their own."""
    *others, last = items = list(items)
    if others and any("," in re.sub(r"\(.*?\)", "", item) for item in items):
        return f"{'; '.join(others)}; and {last}"
    return series(items)


def set_apart(name: str) -> str:
    """A name for a list, in quotation marks if it has a comma of its own."""
    return f"“{name}”" if "," in name else name


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def split_unit(name: str) -> tuple[str, str]:
    """A name such as "CRP (mg/L)" as the name and its unit. Other names have none."""
    found = _UNIT.fullmatch(name)
    return (found[1], found[2]) if found else (name, "")


def with_unit(cut: str, unit: str) -> str:
    """A cut-off such as "≥ 45" with its unit, if it is a number and has one."""
    return cut + " " * (unit != "%") + unit if unit and cut[-1:].isdigit() else cut


def model(key: CurveKey) -> str:
    return _UNNAMED.get(key.model) or set_apart(split_unit(key.model)[0])


def models(keys: Iterable[CurveKey]) -> str:
    names = list(dict.fromkeys(map(model, keys)))
    return series(names) if len(names) <= MOST_LISTED else f"{len(names)} models"


def kind_of_group(say: Wording) -> str:
    """Such as "cohort", if the author's one column of groups is called so."""
    names = [say.habits.columns[part].lower() for part in _PARTS if part in say.habits.columns]
    return names[0] if len(names) == 1 and names[0] in _KINDS_OF_GROUP.split() else "group"


def group(value: str, column: str | None = None) -> str:
    """Such as "the Validation cohort", "site 3" or "the group with sex F"."""
    kind = (column or "").lower() if (column or "").lower() in _KINDS_OF_GROUP.split() else ""
    if any(value.lower().endswith(" " + each) for each in [*_KINDS_OF_GROUP.split(), "group"]):
        return f"the {value}"
    if kind and value.lower().startswith(kind + " "):
        return value
    if kind:
        return f"{kind} {value}" if len(value) == 1 or value.isdigit() else f"the {value} {kind}"
    return f"the group with {column} {value}" if column else f"the {set_apart(value)} group"


def place(key: CurveKey, say: Wording) -> str:
    """The cases of a curve."""
    own = {part: value for part in _PARTS if (value := getattr(key, part)) is not None}
    if key.factor is None and list(own.values()) in ([], [say("Overall")]):
        return "the whole sample"
    if len(own) > 1 and (key.factor or own.get("group") == say("Overall")):  # a forest's row
        panel = place(key._replace(group=None, factor=None), say)
        return f"{group(own['group'], key.factor)} in {panel}" if key.factor else panel
    if len(own) > 1:
        return group(", ".join(cohort_of(key)))
    [(part, value)] = own.items()
    return group(value, key.factor or say.habits.columns.get(part))


def places(keys: Iterable[CurveKey], say: Wording) -> str:
    """Such as "the Development and Validation cohorts"."""
    keys = list(keys)
    if factors := dict.fromkeys(key.factor for key in keys if key.factor):
        overall_keys = [key._replace(group=None) for key in keys if key.factor is None]
        if any(cohort_of(key) for key in overall_keys):
            return f"{places(overall_keys, say)}, overall and in groups by {series(factors)}"
        return f"the whole sample and in groups by {series(factors)}"
    found, kind = list(dict.fromkeys(place(key, say) for key in keys)), kind_of_group(say)
    if len(found) > _MOST_PARAGRAPHS:
        return f"{len(found)} {kind}s"
    if found[1:] and all(each.startswith("the ") and each.endswith(f" {kind}") for each in found):
        return f"the {series(each[4 : -len(kind) - 1] for each in found)} {kind}s"
    return series(found)


def outcome_column(say: Wording) -> str:
    """The name of the column of labels, if it says what the outcome is."""
    name = say.habits.columns.get("outcome", "y")
    return "" if name.lower() in _VAGUE.split() else name


def positive_class(sample: Sample) -> str:
    """Its label in quotation marks, unless that is such as 1 or "yes"."""
    label = str(sample.labels[1])
    return "" if sample.has_plain_labels or label.lower() in ("yes", "y", "true") else f"“{label}”"


def training_place(train: str, keys: Iterable[CurveKey], say: Wording) -> str:
    part = next((p for key in keys for p in _PARTS if getattr(key, p) == train), "")
    return group(train, say.habits.columns.get(part))


def cohort_of(key: CurveKey) -> tuple[str, ...]:
    return key._replace(label=None, horizon=None).subset


def where(key: CurveKey, say: Wording, is_known: bool = False) -> str:
    """Such as " in site 3 at 5 years". Within its paragraph, a curve's cohort `is_known`."""
    return f" in {place(key, say)}" * (not is_known) + f" at {key.when}" * bool(key.when)


def section(key: CurveKey, say: Wording) -> str:
    """The heading of a curve's rows in a table, or nothing for the only cohort and horizon."""
    parts = place(key, say).removeprefix("the ") * bool(cohort_of(key)), key.when
    return capitalised(" at ".join(filter(None, parts)))


def times(horizons: Iterable[object]) -> str:
    """Such as "1, 3 and 5 years"."""
    labels = list(dict.fromkeys(map(str, horizons)))
    if all(label.startswith("time ") for label in labels) and labels[1:]:
        return "times " + series(label[5:] for label in labels)
    unit, numbers = shared_unit(labels)
    return f"{series(numbers)} {unit}s" if unit and labels[1:] else series(labels)


def shared_unit(labels: Sequence[str]) -> tuple[str, Sequence[str]]:
    """Of "1 year" and "5 years", "year" and the numbers. Other labels stay whole."""
    found = [re.fullmatch(r"([\d.]+) (year|month|week|day|hour)s?", label) for label in labels]
    units = {each and each[2] for each in found}
    if len(units) > 1 or not found[0]:
        return "", labels
    return found[0][2], [each[1] for each in found if each]


def has_paragraphs(keys: Iterable[CurveKey]) -> bool:
    """Whether the cohorts are few enough for each to have a paragraph, or there is only one."""
    keys = list(keys)
    return len(set(map(cohort_of, keys))) <= _MOST_PARAGRAPHS and not any(k.factor for k in keys)


def whose(names: Sequence[str]) -> str:
    """Such as " for a and b", or nothing for the one unnamed model."""
    if list(names) == [DEFAULT_NAME]:
        return ""
    listed = series(map(set_apart, names)) if len(names) <= MOST_LISTED else f"{len(names)} curves"
    return f" for {listed}"


def count(n: float, say: Wording) -> str:
    return f"{say.numbers.count(n)} {say.habits.subjects.removesuffix('s' * (n == 1))}"


def in_clusters(rows: Rows, say: Wording) -> str:
    n = rows.n_clusters
    return f" in {say.numbers.count(n)} cluster{'s' * (n != 1)}" if n else ""


def size(rows: Rows, n: float, say: Wording) -> str:
    """Such as "240 eyes in 120 clusters"."""
    return count(n, say) + in_clusters(rows, say)


def had_outcome(say: Wording) -> str:
    if say.habits.is_timed:
        return "had the event"
    if say.habits.outcome:
        return f"had {say.habits.outcome}"
    return "were positive" if say.habits.is_machine_learning else "had the outcome"
