"""Checking any figure against the rules of a style."""
