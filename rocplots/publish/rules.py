"""The rules of each style, in one table. Lengths are in millimetres, and type in points."""

import math
from dataclasses import dataclass

ARIAL = ("Arial", "Helvetica", "Liberation Sans", "Arimo")
TIMES = ("Times New Roman", "Times", "Liberation Serif", "Tinos", "STIXGeneral")
COURIER = ("Courier New", "Courier", "Liberation Mono")


@dataclass(frozen=True)
class Rules:
    """What a venue accepts. An overlay that only changes colours has no `single` width."""

    summary: str
    single: float = 0
    double: float = 0
    widths: tuple[float | tuple[float, float], ...] = ((0, math.inf),)  # allowed, or their ranges
    max_height: float = math.inf
    text: tuple[float, float] = (6, math.inf)
    lines: tuple[float, float] = (0.25, math.inf)
    fonts: tuple[str, ...] = ()  # any, if none are listed
    letter: str = "A"  # how the first panel is lettered
    letter_size: float = 10
    titles: bool = True
    is_machine_learning: bool = False  # if so, it has that field's words and habits
    is_medical: bool = False  # if so, its text speaks of participants
    percent: bool | None = None  # whether it gives rates so


# fmt: off
STYLES = {
    "paper": Rules("the house style, for any journal", 89, 183, max_height=230),
    "nature": Rules("Nature journals", 89, 183, widths=(88, 89, (120, 136), 180, 183),
                    max_height=170, text=(5, 7), fonts=ARIAL, letter="a", letter_size=8),
    "science": Rules("Science journals", 91, 184, widths=(57, 91, 121, 184), max_height=230,
                     text=(6, 9), fonts=ARIAL, letter_size=9),
    "cell": Rules("Cell Press journals", 85, 174, widths=(85, 114, 174), max_height=200,
                  text=(6, 8), lines=(0.5, 1.5), fonts=ARIAL, letter_size=8),
    "plos": Rules("PLOS journals", 132, 190.5, widths=((66.8, 190.5),), max_height=222.3,
                  text=(8, 12), fonts=(ARIAL[0], *ARIAL[2:], *TIMES, "Symbol"), letter_size=12),
    "elsevier": Rules("Elsevier journals", 90, 190, widths=(90, 140, 190), max_height=240,
                      text=(7, math.inf), lines=(0.1, 1.5), fonts=ARIAL + TIMES + COURIER),
    "springer": Rules("Springer journals", 84, 174, widths=(84, 174), max_height=234, text=(8, 12),
                      lines=(0.3, math.inf), fonts=ARIAL, letter="a", titles=False),
    "bmc": Rules("BMC journals", 85, 170, widths=(85, 170), max_height=200, is_medical=True),
    "frontiers": Rules("Frontiers journals", 85, 180, widths=(85, 180), max_height=230,
                       text=(8, math.inf), lines=(2, math.inf), letter="(A)"),
    "pnas": Rules("PNAS", 87, 178, widths=(87, 114, 178), max_height=225, text=(6, 12)),
    "jama": Rules("JAMA Network journals", 89, 183, max_height=230, is_medical=True),
    "radiology": Rules("Radiology", 89, 183, max_height=230, is_medical=True, percent=True),
    "lancet": Rules("Lancet journals", 89, 183, max_height=230, is_medical=True),
    "nejm": Rules("the New England Journal of Medicine", 89, 183, max_height=230, is_medical=True),
    "bmj": Rules("BMJ journals", 83, 173.5, widths=((83, 173.5),), max_height=233.5,
                 is_medical=True),
    "ieee": Rules("IEEE journals and conferences", 88.9, 182, widths=(88.9, 182), text=(9, 10),
                  letter="(a)", letter_size=9),
    "neurips": Rules("NeurIPS papers", 139.7, 139.7, widths=((0, 139.7),), max_height=228.6,
                     letter="(a)", is_machine_learning=True),
    "icml": Rules("ICML papers", 82.55, 171.45, widths=((0, 171.45),), max_height=228.6,
                  lines=(0.5, math.inf), letter="(a)", letter_size=9, titles=False,
                  is_machine_learning=True),
    "acl": Rules("ACL papers", 77, 160, widths=((0, 160),), max_height=247, letter="(a)",
                 letter_size=9, is_machine_learning=True),
    "cvpr": Rules("CVPR papers", 82.5, 174.6, widths=((0, 174.6),), max_height=225.4,
                  text=(7, math.inf), fonts=TIMES, letter="(a)", letter_size=9,
                  is_machine_learning=True),
    "talk": Rules("slides", 254, 338.7, max_height=190.5, text=(14, math.inf), letter_size=22),
    "poster": Rules("posters", 280, 560, text=(18, math.inf), letter_size=30),
    "dark": Rules("light ink on a dark ground; combines with the others"),
    "greyscale": Rules("greys and dashes; combines with the others"),
}
# fmt: on
