"""From the columns named on the command line to the arguments of a figure function."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from rocplots.cli.names import locate, positions
from rocplots.cli.options import FILE, OPTIONS
from rocplots.cli.reading.formats import is_too_large
from rocplots.cli.reading.reader import Reader, find_label
from rocplots.cli.reading.source import Source
from rocplots.cli.values import settings
from rocplots.inputs import InputError, check_limit, listing, one_of, short_repr
from rocplots.inputs.columns.class_names import classes_named
from rocplots.inputs.limits import MAX_CLASSES
from rocplots.inputs.markers import COMBINED
from rocplots.inputs.reads import find_yes_no_levels
from rocplots.publish.prose.naming import split_unit
from rocplots.stats.thresholds.rules import CONSTRAINTS
lazy from rocplots.cli.reading.engine_reader import engine_reader

_MAX_TEXT_VALUES = 100
#: How each further column is read.
_SIDE_COLUMNS = {
    **dict.fromkeys(("sample_weight", "counts", "x", "time"), "numbers"),
    **dict.fromkeys(("model", "run", "col", "row", "reader", "folds"), "labels"),
    **dict.fromkeys(("cluster", "case"), "identifiers"),
}


def read_arguments(given: dict[str, Any], binary: bool, options: Collection[str]) -> dict[str, Any]:
    """Return `given` with the file's columns in place of their names and of the file's options."""
    keywords = dict(given)
    predicted = keywords.pop("predicted", [])
    if bool(predicted) == ("y_score" in keywords):
        raise InputError("Give either --score or --predicted.")
    labels, factors, scores = (
        keywords.pop("labels", []),
        keywords.pop("by", []),
        keywords.get("y_score", []),
    )
    truth = labels[0] if labels else keywords["y_true"]
    check_limit(len(scores), MAX_CLASSES, "score columns", "Pass fewer.")
    side = {name: keywords[name] for name in _SIDE_COLUMNS if name in keywords}
    one_of("decimal", keywords.get("decimal", "."), ".,")
    form = {name: keywords.pop(name, None) for name in FILE}
    source = Source(keywords.pop("file"), [truth], **form)
    key_columns = {side.get("model"): "model"}
    if len(factors) == 1:
        key_columns[factors[0]] = "group"
    has_key = {
        "model": "model" in side or len(scores + predicted) > 1,
        "group": bool(factors),
        "horizon": "time" in side,
    }
    for name in side.keys() & {"col", "row"}:
        if side[name] in key_columns:
            keywords[name] = key_columns[side.pop(name)]
        elif has_key.get(side[name]) and not _has_column(source, truth, side[name]):
            del side[name]  # the library takes it as the name of that key
    joined = _combinations(keywords.pop("combine", []), scores)
    known = [*scores, *keywords.get("name", []), *(split_unit(each)[0] for each in scores)]
    further = [
        m for own in joined.values() for m in own if "model" not in side and not positions(m, known)
    ]
    scores = [*scores, *dict.fromkeys(further)]
    wanted = [truth, *labels[1:], *predicted, *scores, *factors, *side.values()]
    spelled = {
        truth,
        *labels,
        *factors,
        *(side[name] for name in side if _SIDE_COLUMNS[name] != "numbers"),
    }
    numeric = set(wanted) - spelled - {*predicted} - set(scores if "grades" in keywords else ())
    source, markers = source.select(wanted, numeric), keywords.pop("missing", ())
    omit = one_of("nan_policy", keywords.get("nan_policy", "raise"), ("raise", "omit")) == "omit"
    with _reading(source, markers, omit, keywords.pop("keep_na", False)) as reader:
        per_class = not binary or "classes" in keywords
        if (
            "classes" in options
            and not per_class
            and len(scores) > 2
            and "pos_label" not in keywords
        ):
            per_class = len(reader.labels(truth).categories or ()) > 2
        if joined:
            keywords["data"] = {reader.name(column): reader.numbers(column) for column in further}
            keywords["combine"] = {
                n: [reader.name(m) if m in further else m for m in own] for n, own in joined.items()
            }
        if "predicted" in options and "grades" not in keywords:
            _check_not_predictions(reader, truth, scores)
        if labels:
            _read_multilabel(reader, labels, keywords)
        elif predicted:
            _read_predicted(reader, predicted, keywords)
        elif "predicted" in options and not per_class and _hold_classes(reader, truth, scores):
            raise InputError(
                "For several classes, give each a --score, or give labels as --predicted."
            )
        elif per_class:
            _read_multiclass(reader, keywords)
        else:
            _read_binary(reader, keywords, accepts_yes_no="standalone" in options)
        for name, column in side.items():
            keywords[name] = replace(
                getattr(reader, _SIDE_COLUMNS[name])(column), name=reader.name(column)
            )
        groups = {reader.name(c): replace(reader.labels(c), name=reader.name(c)) for c in factors}
        keywords |= {"by": groups if len(groups) > 1 else groups.popitem()[1]} if groups else {}
        return reader.finish(keywords)


@contextmanager
def _reading(source: Source, *how: Any) -> Iterator[Reader]:
    if not is_too_large(source):
        yield Reader(source, *how)
        return
    with engine_reader(source, *how) as reader:
        yield reader


def _has_column(source: Source, truth: str, name: str) -> bool:
    """Tell whether the header that has `truth` also has `name`."""
    try:
        with _reading(source.select([truth, name])) as reader:
            return reader.name(name) == name
    except InputError:  # any fault but the absent column recurs when the study is read
        return False


def _combinations(typed: Sequence[str], scores: Sequence[str]) -> dict[str, list[str]]:
    """``Both=crp,pct``, ``Both=crp+pct``, or a name alone for all the scores."""
    found = []
    for name, sign, listed in (text.partition("=") for text in typed):
        if not sign and "," in name:
            name, listed = COMBINED, name
        markers = [each.strip() for each in listed.split("," if "," in listed else "+")]
        found.append((name, markers if listed else list(scores)))
    return settings("--combine", found)


def _hold_classes(reader: Reader, truth: str, scores: Sequence[str]) -> bool:
    """Whether there are more than two labels, and no more values in a column given as a score."""
    n_labels = len(reader.labels(truth).categories or ())
    return n_labels > 2 and any(reader.count_values(column) <= n_labels + 1 for column in scores)


def _read_text_values(reader: Reader, column: str) -> list[str]:
    """Return the distinct values of a column of a few words, or [] for any other column."""
    if reader.count_values(column) > _MAX_TEXT_VALUES:
        return []
    return reader.list_text_values(column)


def _check_not_predictions(reader: Reader, truth: str, scores: Sequence[str]) -> None:
    """Raise an `InputError` if a --score column holds the text labels of `truth`."""
    for column in scores:
        if not (values := _read_text_values(reader, column)):
            continue
        labels = [str(label) for label in reader.labels(truth).categories or ()]
        if any(positions(value, labels) for value in values):
            raise InputError(
                f"Column {short_repr(reader.name(column))} holds the labels {listing(values)}, and "
                "not scores. Give it as --predicted, in place of --score."
            )


def _read_binary(reader: Reader, keywords: dict[str, Any], accepts_yes_no: bool) -> None:
    labels = reader.labels(keywords["y_true"], binary="time" not in keywords)
    keywords["y_true"] = replace(labels, name=reader.name(keywords["y_true"]))
    if "pos_label" in keywords:
        known = labels.categories or ()
        keywords["pos_label"] = find_label(keywords["pos_label"], known, "--pos-label")
    if (typed := keywords.get("censored")) is not None:
        known = labels.categories or ()
        is_none = [text.lower() for text in typed] == ["none"] and not positions(
            "none", list(map(str, known))
        )
        keywords["censored"] = (
            None if is_none else [find_label(text, known, "--censored") for text in typed]
        )
    columns = keywords["y_score"]
    names = _one_each("name", keywords.pop("name", list(map(reader.name, columns))), columns)
    order = keywords.pop("grades").split(",") if "grades" in keywords else []
    scores = [
        reader.labels(column)
        if accepts_yes_no and not order and find_yes_no_levels(_read_text_values(reader, column))
        else reader.scores(column, order)
        for column in columns
    ]
    if order and not any(score.ordered for score in scores):
        raise InputError(
            f"No --score column holds the grades of --order ({listing(order)}). For the order of "
            "models, groups or panels, use --show."
        )
    keywords["y_score"] = dict(zip(names, scores, strict=True))

    def model(typed: str) -> str:
        """The printed name of a model, from that name or its column's."""
        found = positions(typed, names) or positions(typed, columns)
        found = found or positions(typed, [split_unit(name)[0] for name in names])
        return names[found[0]] if found else typed

    if isinstance(keywords.get("compare"), tuple):
        keywords["compare"] = tuple(map(model, keywords["compare"]))
    elif keywords.get("compare") not in (None, "auto", "all"):
        keywords["compare"] = model(keywords["compare"])
    for name in ("palette", "linestyle", "linewidth", "horizon", "cutoff"):
        if isinstance(keywords.get(name), dict):
            keywords[name] = {model(typed): value for typed, value in keywords[name].items()}
    if "combine" in keywords:
        keywords["combine"] = {n: list(map(model, own)) for n, own in keywords["combine"].items()}
    for name in keywords.keys() & {"highlight", "standalone"}:
        keywords[name] = list(map(model, keywords[name]))
    if "mark" in keywords:
        keywords["mark"] = _marks_by_model(keywords["mark"], names, model)
    if "direction" in keywords:
        parts = [typed.rpartition("=") for typed in keywords["direction"]]
        if "model" in keywords and not any(column for column, _, _ in parts):
            _one_direction(keywords)
            return
        shared = [(name, way) for column, _, way in parts if not column for name in names]
        own = [(model(column), way) for column, _, way in parts if column]
        keywords["direction"] = settings("--direction", shared) | settings("--direction", own)


def _read_predicted(reader: Reader, columns: list[str], keywords: dict[str, Any]) -> None:
    for name in ("mark", "direction", "grades"):
        if name in keywords:
            raise InputError(f"{OPTIONS[name].flag} is for --score. Leave it out.")
    truth, *models = (reader.labels(column) for column in (keywords["y_true"], *columns))
    known = list(truth.categories or ())

    def label(spelled: Any) -> Any:
        """The first spelling that was met, since Poor in one column is poor in another."""
        if not (found := positions(str(spelled), list(map(str, known)))):
            known.append(spelled)
        return known[found[0] if found else -1]

    for column, each in zip(columns, models, strict=True):
        if len(known) > 1 and not any(
            positions(str(v), list(map(str, known))) for v in each.categories or ()
        ):
            raise InputError(
                f"Column {short_repr(reader.name(column))} predicts "
                f"{listing(each.categories or ())}, but the true labels are {listing(known)}. "
                "Use the same labels for both."
            )
    names = _one_each("name", keywords.pop("name", list(map(reader.name, columns))), columns)
    keywords["y_true"] = truth
    keywords["y_score"] = {
        name: replace(each, categories=tuple(map(label, each.categories or ())))
        for name, each in zip(names, models, strict=True)
    }
    if "pos_label" in keywords:
        keywords["pos_label"] = find_label(keywords["pos_label"], known, "--pos-label")
    if "classes" in keywords:
        keywords["classes"] = list(map(label, keywords["classes"]))
    elif len(known) > 2 and all(isinstance(each, int) for each in known):
        keywords["classes"] = sorted(known)  # or the library would ask whether these are scores


def _marks_by_model(marks: Any, names: Sequence[str], model: Callable[[str], str]) -> Any:
    """``crp=10`` and ``crp=specificity=0.9`` are for one score, and other marks for all."""
    own: dict[str, list[Any]] = {name: [] for name in names}
    is_split = False
    for mark in marks if isinstance(marks, list) else [marks]:
        key = next(iter(mark)) if isinstance(mark, dict) and len(mark) == 1 else ""
        column, _, constraint = key.partition("=")
        if column and key not in CONSTRAINTS and model(column) in own:
            own[model(column)].append({constraint: mark[key]} if constraint else mark[key])
            is_split = True
        else:
            for each in own.values():
                each.append(mark)
    return own if is_split else marks


def _read_multiclass(reader: Reader, keywords: dict[str, Any]) -> None:
    for name in ("name", "grades"):
        if name in keywords:
            raise InputError(f"{OPTIONS[name].flag} is for two classes. Leave it out.")
    columns, typed = keywords["y_score"], keywords.get("classes", ())
    names = _one_each("y_score", list(map(reader.name, columns)), columns)
    labels = reader.labels(keywords["y_true"], classes=typed)
    keywords["y_true"], known = labels, labels.categories or ()
    if typed:
        places = locate(typed, list(map(str, known)))
        # A class may have no rows, and then keeps the name typed.
        keywords["classes"] = [
            known[places[label][0]] if places[label] else label
            for label in _one_each("classes", typed, columns)
        ]
    else:
        keywords["classes"] = _classes_in_names(names, known)
    keywords["y_score"] = dict(enumerate(map(reader.numbers, columns)))
    _one_direction(keywords)


def _read_multilabel(reader: Reader, labels: list[str], keywords: dict[str, Any]) -> None:
    if len(labels) != len(scores := keywords["y_score"]):
        raise InputError(f"Give one --score for each --true: {len(labels)}, not {len(scores)}.")
    names = _one_each("labels", list(map(reader.name, labels)), scores)
    columns = [reader.labels(column, binary=True) for column in labels]
    keywords["y_true"] = dict(zip(names, columns, strict=True))
    named = _one_each("y_score", list(map(reader.name, scores)), scores)
    keywords["y_score"] = dict(zip(named, map(reader.numbers, scores), strict=True))
    if "pos_label" in keywords:
        known = dict.fromkeys(label for column in columns for label in column.categories or ())
        keywords["pos_label"] = find_label(keywords["pos_label"], list(known), "--pos-label")
    _one_direction(keywords)


def _one_direction(keywords: dict[str, Any]) -> None:
    if "direction" in keywords:
        ways = (("all classes", way) for way in keywords["direction"])
        [keywords["direction"]] = settings("--direction", ways).values()


def _classes_in_names(names: Sequence[str], labels: Sequence[Any]) -> list[Any]:
    if not (found := classes_named(names, labels)):
        raise InputError(
            f"The columns {listing(names)} are not named for the classes {listing(labels)}. "
            "Give one --score for each class, and a --class for each --score."
        )
    return found


def _one_each(option: str, names: Sequence[str], columns: Sequence[str]) -> Sequence[str]:
    if len(names) != len(columns):
        raise InputError(
            f"Give one {OPTIONS[option].flag} for each --score: {len(columns)}, not {len(names)}."
        )
    [(commonest, times)] = Counter(names).most_common(1)
    if times > 1:
        raise InputError(f"Two scores are both named {short_repr(commonest)}.")
    return names
