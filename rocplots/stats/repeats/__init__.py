"""Results that are repeated over runs, such as seeds, or over the folds of a cross-validation."""
