"""The Methods, the Results and their references, as sentences that conclude nothing."""
