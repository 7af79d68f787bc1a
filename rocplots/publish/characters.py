"""Removal of the characters that a terminal executes, or that XML, TeX or UTF-8 rejects."""

import re

# C0 and C1 controls, line and paragraph separators, lone surrogates, and two noncharacters.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


def replace_controls(text: str, *, keep: str = "") -> str:
    """Replace each control character that is not in `keep` with a space."""
    return _CONTROL.sub(lambda match: match[0] if match[0] in keep else " ", text)
