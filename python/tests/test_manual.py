"""The manual's examples and the notebook run."""

import re
from pathlib import Path

import nbclient
import nbformat
import pytest

ROOT = Path(__file__).parents[2]


def test_the_examples_run(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    (tmp_path / "topolearn-demo").mkdir()
    (tmp_path / "topolearn-demo/iris.csv").write_bytes((ROOT / "internal/demodata/iris.csv").read_bytes())
    pages = "".join((ROOT / page).read_text("utf-8") for page in ("README.md", "docs/python.md"))
    examples = re.findall(r"(?ms)^```python\n(.*?)^```$", pages)
    assert examples
    for example in examples:
        exec(example, {})


def test_the_notebook_runs_and_shows_a_picture_and_a_report(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "python"))
    notebook = nbformat.read(ROOT / "python/tour.ipynb", as_version=4)  # type: ignore[no-untyped-call]
    nbclient.NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/png" in data for data in shown)
    assert any("<iframe" in data.get("text/html", "") for data in shown)
