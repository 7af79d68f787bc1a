"""Sorted scores and strata of rows, from which every statistic is computed."""
