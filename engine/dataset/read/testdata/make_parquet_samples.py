"""Writes the Parquet samples with lists and nulls, by the programs that users save them with.

Run it from here. It needs pyarrow, PySpark and Java.
"""

import shutil
import tempfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.ml.linalg import Vectors
from pyspark.sql import SparkSession


def write_lists() -> None:
    pairs = [[1, 2], None, [3, None], []]
    columns = {
        "large": pa.array(pairs, pa.large_list(pa.float64())),
        "fixed": pa.array([[1, 2], None, [3, None], None], pa.list_(pa.float32(), 2)),
        "half": pa.array(pairs, pa.list_(pa.float32())).cast(pa.list_(pa.float16())),
        "small": pa.array(pairs, pa.list_(pa.int8())),
        "unsigned": pa.array([[2**32 - 1]] * 4, pa.list_(pa.uint32())),
        "words": [["a"]] * 4,
        "deep": [[[1]]] * 4,
        "records": [[{"x": 1}]] * 4,
    }
    pq.write_table(pa.table(columns), "lists.parquet", store_schema=False, write_statistics=False)


def write_null_type() -> None:
    pq.write_table(
        pa.table({"a": [9], "city": pa.nulls(1), "emb": pa.nulls(1)}), "null_type.parquet", store_schema=False
    )


def write_spark_vectors() -> None:
    spark = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false").getOrCreate()
    rows = [(Vectors.dense([1, 2, 3]),), (Vectors.sparse(3, [0, 2], [5, 6]),), (None,), (Vectors.sparse(3, [], []),)]
    with tempfile.TemporaryDirectory() as folder:
        spark.createDataFrame(rows, ["v"]).coalesce(1).write.mode("overwrite").parquet(folder)
        shutil.copy(next(Path(folder).glob("*.parquet")), "spark_vectors.parquet")


if __name__ == "__main__":
    write_lists()
    write_null_type()
    write_spark_vectors()
