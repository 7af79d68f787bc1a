"""The distribution of a model's scores."""
