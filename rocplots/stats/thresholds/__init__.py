"""The 2 x 2 table: its metrics, the choice of a cut-off, and their intervals."""
