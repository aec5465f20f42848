"""Loads the C library, which cmd/libtopolearn/topolearn.h describes."""

import ctypes
import functools
import os
import sys
from pathlib import Path

FILE_NAME = {"win32": "libtopolearn.dll", "darwin": "libtopolearn.dylib"}.get(sys.platform, "libtopolearn.so")


class Buffer(ctypes.Structure):
    _fields_ = [("data", ctypes.c_void_p), ("bytes", ctypes.c_size_t)]


_HANDLE = ctypes.c_uint64
_JOB_ARGUMENTS: list[type] = [_HANDLE, ctypes.c_char_p, ctypes.POINTER(Buffer), ctypes.c_int]
_SIGNATURES: dict[str, tuple[type | None, list[type]]] = {
    "topolearn_start": (_HANDLE, _JOB_ARGUMENTS),
    "topolearn_run": (_HANDLE, _JOB_ARGUMENTS),
    "topolearn_wait": (ctypes.c_int, [_HANDLE, ctypes.c_int]),
    "topolearn_progress": (Buffer, [_HANDLE]),
    "topolearn_reply": (Buffer, [_HANDLE]),
    "topolearn_output": (Buffer, [_HANDLE, ctypes.c_int]),
    "topolearn_model": (_HANDLE, [_HANDLE]),
    "topolearn_free": (None, [_HANDLE]),
}

_loading_process: int | None = None


def library() -> ctypes.CDLL:
    """Returns the library, whose calls release the GIL."""
    global _loading_process
    if _loading_process is None:
        _loading_process = os.getpid()
    if _loading_process != os.getpid():
        # The child has none of the Go runtime's threads, so a call could wait for them for ever.
        raise RuntimeError(
            "topolearn cannot run in a process that was forked from one which had used it: "
            'start workers with multiprocessing.get_context("spawn"), or with joblib\'s default backend'
        )
    return _load()


def free(handle: int) -> None:
    """Frees a model. A forked child may drop its copies of models, and then has nothing to free."""
    if _loading_process == os.getpid():
        _load().topolearn_free(handle)


@functools.cache
def _load() -> ctypes.CDLL:
    path = Path(__file__).with_name(FILE_NAME)
    if not path.exists():
        raise ImportError(f"{path} is missing: install the package with pip, or in a clone run make library")
    loaded = ctypes.CDLL(str(path))
    for name, (result, arguments) in _SIGNATURES.items():
        function = getattr(loaded, name)
        function.restype = result
        function.argtypes = arguments
    return loaded
