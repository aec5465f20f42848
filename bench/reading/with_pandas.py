"""Prints the seconds that pandas takes to read a CSV file, and its weighted sum."""

import sys
import time

import pandas as pd


def main(path: str) -> None:
    start = time.perf_counter()
    table = pd.read_csv(path)
    seconds = time.perf_counter() - start
    print(seconds, sum((j + 1) * float(table[name].sum()) for j, name in enumerate(table)))


if __name__ == "__main__":
    main(sys.argv[1])
