"""Text for the formats that have type styles."""

import re

from rocplots.draw import Wording
from rocplots.publish.characters import replace_controls

_P_VALUE = re.compile(r"((?:(?<=Holm )|^)P$|\bP(?= ?[<=>]| values?\b|-values?\b))")


def runs_of(text: str, say: Wording) -> list[tuple[str, bool]]:
    """The pieces of a text, and whether each is italic, as the P of some journals is."""
    text = replace_controls(text)
    parts = _P_VALUE.split(text) if say.numbers.conventions.is_p_italic else [text]
    return [(part, bool(at % 2)) for at, part in enumerate(parts) if part]
