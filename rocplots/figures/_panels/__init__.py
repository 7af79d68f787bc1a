"""Panels that several figures hold."""
