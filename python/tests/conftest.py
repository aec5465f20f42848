import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def command(tmp_path_factory: pytest.TempPathFactory) -> Callable[..., str]:
    """Runs the command line, and returns what it prints."""
    program = tmp_path_factory.mktemp("bin") / "topolearn.exe"
    # Go's stamp of the commit fails in a clone that git does not trust, such as one that is mounted in a container.
    subprocess.run(["go", "build", "-buildvcs=false", "-o", program, "./cmd/topolearn"], cwd=ROOT, check=True)

    def run(*arguments: object) -> str:
        ran = subprocess.run([program, *map(str, arguments)], capture_output=True, text=True)
        assert ran.returncode == 0, ran.stderr
        return ran.stdout

    return run


@pytest.fixture
def customers() -> Any:
    """A table with an id, gaps, text in several spellings, amounts, booleans, dates and names."""
    random = np.random.default_rng(1)
    rows = 120
    leaves = random.random(rows) < 0.4
    table = pd.DataFrame(
        {
            "customer_id": np.arange(rows) + 5000,
            "spend": (random.normal(50, 8, rows) - 30 * leaves).round(2),
            "visits": pd.array(random.poisson(4, rows), "Int64"),
            "town": random.choice(["Leeds", "leeds ", "York", "Hull"], rows, p=[0.4, 0.03, 0.3, 0.27]),
            "discount": [f"{share}%" for share in random.integers(0, 30, rows)],
            "member": random.random(rows) < 0.5,
            "joined": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 900, rows), "D"),
            "name": [f"person {i}" for i in range(rows)],
            "outcome": np.where(leaves, "leaves", "stays"),
        }
    )
    table.loc[[3, 40], "spend"] = np.nan
    table.loc[[5, 41], "visits"] = pd.NA
    table.loc[[7, 42], "town"] = None
    return table


@pytest.fixture
def blobs() -> tuple[Any, Any]:
    """Three groups of rows that lie well apart, and each row's group."""
    random = np.random.default_rng(2)
    groups = np.arange(90) % 3
    return np.array([[0, 0, 5], [8, 0, 0], [0, 8, 0]])[groups] + random.normal(size=(90, 3)), groups
