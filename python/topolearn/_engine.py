"""Sends requests to the library, and holds its models."""

from __future__ import annotations

import ctypes
import json
import sys
import weakref
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from topolearn import _messages
from topolearn._library import Buffer, free, library

Json = dict[str, Any]

# Python handles Ctrl-C, and shows progress, between waits of this length.
_WAIT_MILLISECONDS = 50
# np.dtype.name is slow enough to matter in the prediction of one row.
_TYPE_NAMES = {np.dtype(name): name for name in ("uint8", "int32", "int64", "float32", "float64")}

# The arrays that running jobs read. If Ctrl-C comes before a job's handle is known, they stay here and stay valid.
_lent: dict[int, list[NDArray[Any]]] = {}


class Model:
    """A model in the library. It pickles as its file, and is loaded again when it is first used."""

    def __init__(self, source: int | bytes) -> None:
        self._source = source
        if isinstance(source, int):
            weakref.finalize(self, free, source)

    def handle(self) -> int:
        source = self._source
        if isinstance(source, int):
            return source
        loaded = call({"do": "load", "options": {"bytes": np.frombuffer(source, np.uint8)}}).made()
        # If two threads load it at once, both use the first copy.
        first: Model = self.__dict__.setdefault("_loaded", loaded)
        self._source = first.handle()
        return self._source

    def describe(self) -> Json:
        """Returns the model's kind, checksum, schema, classes and settings."""
        description: Json = call({"do": "describe"}, self, brief=True).result
        return description

    def __reduce__(self) -> tuple[type[Model], tuple[bytes]]:
        source = self._source
        if isinstance(source, int):
            source = call({"do": "save"}, self).result.tobytes()
        return Model, (source,)


class Reply(NamedTuple):
    result: Any
    model: Model | None

    def made(self) -> Model:
        if self.model is None:
            raise RuntimeError("the library made no model")
        return self.model


def call(
    request: Json,
    model: Model | None = None,
    *,
    brief: bool = False,
    verbose: bool = False,
    words: Mapping[str, str] | None = None,
) -> Reply:
    """Runs a job. A brief one saves the time of changing threads, and cannot be interrupted.

    `words` has further patterns to replace in the engine's messages.
    """
    lib = library()
    arrays: list[NDArray[Any]] = []
    text = json.dumps(request, default=lambda value: _encoded(value, arrays), allow_nan=False).encode()
    buffers = (Buffer * len(arrays))(*[Buffer(array.ctypes.data, array.nbytes) for array in arrays])
    handle = 0 if model is None else model.handle()
    _lent[id(arrays)] = arrays
    job = (lib.topolearn_run if brief else lib.topolearn_start)(handle, text, buffers, len(arrays))
    try:
        if not brief:
            _wait(lib, job, verbose)
        reply = json.loads(_bytes(lib.topolearn_reply(job)), object_hook=lambda value: _decoded(lib, job, value))
        made = lib.topolearn_model(job)
        answer = Reply(reply.get("result"), Model(made) if made else None)
    finally:
        lib.topolearn_free(job)
        del _lent[id(arrays)]
    for notice in reply["notices"]:
        _messages.tell(notice, words or {})
    if "error" in reply:
        raise _messages.exception(reply["error"], words or {})
    return answer


def _wait(lib: ctypes.CDLL, job: int, verbose: bool) -> None:
    shown = ""
    try:
        while True:
            ended = lib.topolearn_wait(job, _WAIT_MILLISECONDS)
            if verbose:
                shown = _show(json.loads(_bytes(lib.topolearn_progress(job))), shown)
            if ended:
                return
    finally:
        if shown:
            print(file=sys.stderr)


def _show(progress: Json, shown: str) -> str:
    """Writes a line of progress over the one that is shown, and returns it."""
    line = "{step}: {done} of {total}".format(**progress) if progress["step"] else ""
    if line != shown:
        print("\r" + line.ljust(len(shown)), end="", file=sys.stderr, flush=True)
    return line


def _bytes(buffer: Buffer) -> bytes:
    return ctypes.string_at(buffer.data, buffer.bytes)


def _encoded(value: object, arrays: list[NDArray[Any]]) -> object:
    if isinstance(value, np.generic):
        return value.item()
    if not isinstance(value, np.ndarray) or value.dtype not in _TYPE_NAMES:
        raise ValueError(f"{value!r} cannot be a setting: give numbers, strings, lists and dicts")
    in_place = value.flags.c_contiguous and value.flags.aligned
    arrays.append(value if in_place else value.copy(order="C"))
    return {"buffer": len(arrays) - 1, "type": _TYPE_NAMES[value.dtype], "shape": value.shape}


def _decoded(lib: ctypes.CDLL, job: int, value: Json) -> object:
    if value.keys() != {"buffer", "type", "shape"} or not isinstance(value["type"], str):
        return value
    array = np.empty(value["shape"], value["type"])
    if array.size > 0:
        ctypes.memmove(array.ctypes.data, lib.topolearn_output(job, value["buffer"]).data, array.nbytes)
    return array
