"""Scales, ticks and labels."""
