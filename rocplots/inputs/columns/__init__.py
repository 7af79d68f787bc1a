"""Reading one argument: a column of any library, labels, scores or a classifier."""
