"""Lazy frames, whose own engine counts their rows. Only the counts come back."""
