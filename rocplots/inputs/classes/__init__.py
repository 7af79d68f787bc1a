"""Input with any number of classes: score matrices and predicted labels."""
