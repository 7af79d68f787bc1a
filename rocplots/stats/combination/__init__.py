"""Markers joined by logistic regression: the fit, its optimism, and tests of added value."""
