"""
Plot more rows than fit in memory
=================================

Pass a lazy frame as ``data=``, and its rows stay in their engine: here DuckDB, but
a Polars ``LazyFrame`` or a Spark ``DataFrame`` goes the same way. Only counts come
back. These scores nearly all differ, so the engine counts them in narrow bins, and
the caption gives the most that this can have moved an AUC.

Data: three million rows, generated in DuckDB.
"""

import duckdb
import matplotlib.pyplot as plt
import rocplots as rp

# Stands for your own table, or for duckdb.read_parquet("payments/*.parquet").
payments = duckdb.sql("""
    SELECT row % 25 = 0 AS fraud,
           pow(hash(row) / pow(2, 64), if(fraud, 0.2, 4)) AS "Rules",
           -ln(hash(-row) / pow(2, 64)) * if(fraud, 7, 1) AS "Network"
    FROM range(1, 3000001) AS rows(row)
""")

plot = rp.plot_roc(
    "fraud",
    ["Network", "Rules"],
    data=payments,
    xscale="log",
    mark={"fpr": 0.001},
    subjects="payments",
)
rp.echo(plot.caption())
plt.show()
