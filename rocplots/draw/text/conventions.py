"""How each journal writes its numbers."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Conventions:
    places: int = 3  # of an estimate
    decimal: str = "."
    #: The denominator from which a percentage has a decimal. By default its interval decides.
    tenths_from: float | None = None
    most_columns: float = math.inf  # of a table

    p_letter: str = "p"
    is_p_italic: bool = False
    has_p_zero: bool = True
    least_p: float = 0.001
    third_place_under: float | None = 0.1  # or None, for two significant figures
    #: What stands between a sign and a p-value, in a table and in a sentence.
    p_spaces: tuple[str, str] = (" ", " ")

    #: Built-in phrases that it words in its own way.
    phrases: Mapping[str, str] = field(default_factory=dict)


HOUSE = Conventions()
# fmt: off
JOURNALS = {
    "jama": Conventions(
        places=2, tenths_from=100, p_letter="P", is_p_italic=True, has_p_zero=False,
        third_place_under=0.01, p_spaces=("", " "),
        phrases={"{low}–{high}": "{low}-{high}", "{level} CI {limits}": "{level} CI, {limits}"},
    ),
    "radiology": Conventions(
        places=2, tenths_from=math.inf, most_columns=8, p_letter="P", is_p_italic=True,
        has_p_zero=False, third_place_under=0.01, p_spaces=("", " "),
        phrases={
            "{low}–{high}": "{low}, {high}",
            "{low} to {high}": "{low}, {high}",
            "{level} CI {limits}": "{level} CI: {limits}",
            "{percent} ({hits}/{n})": "{hits} of {n} ({percent})",
        },
    ),
    "lancet": Conventions(decimal="·", least_p=0.0001, third_place_under=None, p_spaces=("", "")),
    "nejm": Conventions(p_letter="P", third_place_under=0.01, p_spaces=("", "")),
}
# fmt: on
