import os

import duckdb
import polars as pl
import pytest

from rocplots.inputs import limits

ENGINES = os.environ.get("ROCPLOTS_ENGINES", "duckdb polars").split()


@pytest.fixture(scope="session")
def spark():
    from pyspark.sql import SparkSession

    builder = SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false")
    builder = builder.config("spark.driver.host", "127.0.0.1")
    session = builder.config("spark.sql.shuffle.partitions", "2").getOrCreate()
    yield session
    session.stop()


@pytest.fixture(params=ENGINES)
def lazy(request, tmp_path):
    """Turns a pandas frame into a lazy one, over a Parquet file."""

    def scan(table):
        path = str(tmp_path / f"{len(list(tmp_path.iterdir()))}.parquet")
        table.to_parquet(path, index=False)
        if request.param == "spark":
            return request.getfixturevalue("spark").read.parquet(path)
        return pl.scan_parquet(path) if request.param == "polars" else duckdb.read_parquet(path)

    return scan


@pytest.fixture
def binned(monkeypatch):
    """Makes a small table too large to come back as it is."""
    monkeypatch.setattr(limits, "MAX_EXACT", 2000)
