"""Fonts, the sizes of text, and the wording of phrases and numbers."""
