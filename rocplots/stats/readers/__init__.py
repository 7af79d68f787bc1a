"""Studies in which several readers judge the same cases."""
