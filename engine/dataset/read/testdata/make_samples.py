"""Writes the samples in this folder with the programs that users save files with.

Run it from here. It needs NumPy, pandas, pyarrow, openpyxl and Gnumeric's ssconvert.
"""

import datetime
import decimal
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd

ROWS = np.array([[5.1, 3.5], [4.9, -3], [6.4, 0.25], [7, 3.2]])
LABELS = ["setosa", "setosa", "versicolor", "versicolor"]


def write_tables() -> None:
    flowers = pd.DataFrame(ROWS, columns=["length", "width"]).assign(**{"class": LABELS})
    flowers.to_excel("pandas.xlsx")
    flowers.set_axis([7, 3, 9, 4]).to_parquet("pandas.parquet", row_group_size=3)
    pd.DataFrame(
        {
            "single": np.array([0.5, np.nan], dtype="float32"),
            "half": np.array([-1.5, 2], dtype="float16"),
            "unsigned": np.array([2**32 - 1, 0], dtype="uint32"),
            "nullable": pd.array([None, -7], dtype="Int64"),
            "money": [decimal.Decimal("-12.34"), decimal.Decimal("0.10")],
            "day": [datetime.date(2024, 1, 31), datetime.date(1969, 12, 31)],
            "moment": pd.to_datetime(["2024-01-31 12:30:00", "2024-02-01 00:00:00"]),
            "flag": [True, False],
            "list": [[1, 2], [3]],
        }
    ).to_parquet("types.parquet")
    # Gnumeric takes these for dates, percentages and money, and evaluates the formula.
    typed = Path("typed.csv")
    typed.write_text(
        "Takings,,,,\n,,,,\nday,share,price,third,time\n"
        "2024-01-31,12.5%,$3.25,=1/3,12:30\n2024-02-01,50%,$4.50,=2/3,13:45\n"
    )
    subprocess.run(["ssconvert", typed, "gnumeric.xlsx"], check=True)
    typed.unlink()


def write_arrays() -> None:
    np.save("flowers.npy", ROWS)
    np.savez_compressed("flowers.npz", X=ROWS, y=LABELS)
    counting = np.arange(12).reshape(2, 3, 2)
    kinds = ["u1", "i1", "u2", ">i2", "u4", "i4", "u8", "i8", "f2", "f4", ">f8"]
    arrays: dict[str, np.ndarray] = {kind: (counting - 3 * ("u" not in kind)).astype(kind) for kind in kinds}
    arrays["fortran"] = np.asfortranarray(counting)
    arrays["complex"] = counting.astype(complex)
    arrays["records"] = np.zeros(2, dtype=[("a", "f8")])
    np.savez_compressed("types.npz", allow_pickle=False, **arrays)


if __name__ == "__main__":
    write_tables()
    write_arrays()
