"""Variances, resampling, and the tests that compare curves."""
