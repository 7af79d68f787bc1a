"""How many cases a study needs."""
