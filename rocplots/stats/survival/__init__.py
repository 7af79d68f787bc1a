"""Censored outcomes, judged at a horizon by weighting for the chance of being followed."""
