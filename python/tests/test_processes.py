"""Threads, Ctrl-C, forks and freed memory."""

import ctypes
import json
import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import topolearn
from topolearn import SOM, KMeans, SMNNClassifier
from topolearn._library import library

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")


def run(script: str, *arguments: object) -> str:
    """Runs a script in a process that has not used the library. The limit only ends a hang."""
    environment = {**os.environ, "PYTHONPATH": str(Path(topolearn.__file__).parents[1])}
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.run(command, env=environment, timeout=300, check=True, stdout=subprocess.PIPE, text=True).stdout


@needs_fork
def test_a_fork_works_before_first_use_and_is_refused_after(blobs: Any, tmp_path: Path) -> None:
    (tmp_path / "model.pickle").write_bytes(pickle.dumps(KMeans(1).fit(blobs[0])))
    script = """
import multiprocessing, pickle, sys
model = pickle.load(open(sys.argv[1], "rb"))
def predict():
    global model
    try:
        print(model.predict([[0, 0, 0]]), flush=True)
    except RuntimeError as error:
        del model
        print(error, flush=True)
for _ in range(2):
    child = multiprocessing.get_context("fork").Process(target=predict)
    child.start()
    child.join()
    predict()
"""
    first_child, parent, second_child, parent_again = run(script, tmp_path / "model.pickle").splitlines()
    assert first_child == parent == parent_again == "[0]"
    assert "forked" in second_child


class InterruptingLog:
    """Stands for standard error, and has another thread press Ctrl-C once a fit shows its progress."""

    def __init__(self) -> None:
        self.text = ""

    def write(self, text: str) -> None:
        if "epoch" in text and not self.text:
            self.text = text
            threading.Timer(0.01, signal.raise_signal, [signal.SIGINT]).start()

    def flush(self) -> None:
        pass


def test_an_endless_fit_shows_progress_and_stops_on_ctrl_c(blobs: Any, monkeypatch: pytest.MonkeyPatch) -> None:
    log = InterruptingLog()
    monkeypatch.setattr(sys, "stderr", log)
    # A test run in the background would otherwise ignore the signal.
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    model = SOM((20, 20), epochs=10**8, verbose=True)
    try:
        with pytest.raises(KeyboardInterrupt):
            model.fit(blobs[0])
    finally:
        signal.signal(signal.SIGINT, earlier)
    assert " of 100000000" in log.text
    assert len(model.set_params(epochs=2).fit(blobs[0]).labels_) == 90


def test_threads_share_a_model(blobs: Any) -> None:
    X, y = blobs
    model = SMNNClassifier().fit(X, y)
    copy = pickle.loads(pickle.dumps(model))
    with ThreadPoolExecutor(4) as threads:
        answers = list(threads.map(lambda row: copy.predict_proba([row])[0], X))
    assert np.array(answers) == pytest.approx(model.predict_proba(X))


def test_a_dropped_estimator_frees_its_model_and_a_stale_handle_is_an_error(blobs: Any) -> None:
    lib = library()

    def describe(handle: int) -> Any:
        job = lib.topolearn_run(handle, b'{"do": "describe"}', None, 0)
        reply = lib.topolearn_reply(job)
        text = ctypes.string_at(reply.data, reply.bytes)
        lib.topolearn_free(job)
        lib.topolearn_free(job)
        assert lib.topolearn_reply(job).data is None
        return json.loads(text)

    model = KMeans().fit(blobs[0])
    handle = model._model.handle()
    assert describe(handle)["result"]["kind"] == "kmeans"
    del model
    assert "needs a model" in describe(handle)["error"]["message"]
