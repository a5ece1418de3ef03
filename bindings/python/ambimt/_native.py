"""The C library's declarations. It is loaded on first use, so importing ambimt before a fork is safe."""

import os
import platform
import sys
from ctypes import CDLL, POINTER, Structure, c_char, c_char_p, c_float, c_int32, c_size_t, c_uint64, c_void_p
from functools import cache
from pathlib import Path
from typing import Any

from ._errors import UnsupportedError, error_for

ALL = c_size_t(-1).value


class Error(Structure):
    _fields_ = (("status", c_int32), ("message", c_char * 1020))


class Input(Structure):
    _fields_ = (("data", c_char_p), ("size", c_size_t))


class Output(Structure):
    _fields_ = (("data", c_void_p), ("size", c_size_t))


class Call(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("cancel", c_uint64),
        ("timeout_ms", c_uint64),
        ("progress", POINTER(c_uint64)),
        ("options", c_char_p),
    )


class Annotation(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("start", c_size_t),
        ("end", c_size_t),
        ("kind", Output),
        ("target", Output),
        ("confidence", c_float),
        ("firm", c_int32),
    )


_HANDLE, _OUT, _ERROR = c_uint64, POINTER(c_uint64), POINTER(Error)
_BATCH = [_HANDLE, POINTER(Input), c_size_t, POINTER(Call), _OUT, _ERROR]
_PARAMETERS: dict[str, list[Any]] = {
    "status_name": [c_int32],
    "version": [],
    "open_handles": [],
    "open": [c_char_p, _OUT, _ERROR],
    "close": [_HANDLE],
    "cancel_new": [_OUT],
    "cancel_trigger": [_HANDLE],
    "cancel_free": [_HANDLE],
    "translate": _BATCH,
    "tokenize": _BATCH,
    "substitute_names": _BATCH,
    "restore": _BATCH,
    "score": _BATCH,
    "tag_senses": _BATCH,
    "normalize": _BATCH,
    "stream_open": [_HANDLE, c_char_p, _OUT, _ERROR],
    "stream_push": [_HANDLE, c_char_p, c_size_t, POINTER(Call), _ERROR],
    "stream_flush": [_HANDLE, POINTER(Call), _ERROR],
    "stream_pull": [_HANDLE, _OUT, _ERROR],
    "stream_close": [_HANDLE],
    "result_count": [_HANDLE, POINTER(c_size_t), _ERROR],
    "result_status": [_HANDLE, c_size_t, _ERROR],
    "result_text": [_HANDLE, c_size_t, POINTER(Output), _ERROR],
    "result_trust": [_HANDLE, c_size_t, POINTER(c_float * 2), _ERROR],
    "result_annotation_count": [_HANDLE, c_size_t, POINTER(c_size_t), _ERROR],
    "result_annotation": [_HANDLE, c_size_t, c_size_t, POINTER(Annotation), _ERROR],
    "result_json": [_HANDLE, c_size_t, POINTER(Output), _ERROR],
    "result_free": [_HANDLE],
}
_RETURNS = {"status_name": c_char_p, "version": c_char_p, "open_handles": c_uint64}


def _path() -> str:
    here = Path(__file__).resolve().parent
    packaged = here / "libambimt.so"
    return os.environ.get("AMBIMT_LIBRARY") or str(
        packaged if packaged.exists() else here / "../../../dist/lib/libambimt.so"
    )


@cache
def library() -> CDLL:
    if sys.platform == "linux" and platform.libc_ver()[0] != "glibc":
        raise UnsupportedError(
            "ambimt needs glibc: a Go shared library cannot be loaded at run time on musl (Alpine). "
            "Use a glibc image such as Debian slim, or run the ambimt command line as a subprocess"
        )
    try:
        loaded = CDLL(_path())
    except OSError as cause:
        raise UnsupportedError(f"cannot load the library ({cause}); run ./build.sh, or set AMBIMT_LIBRARY") from cause
    for name, parameters in _PARAMETERS.items():
        function = getattr(loaded, "ambimt_" + name)
        function.argtypes, function.restype = parameters, _RETURNS.get(name, c_int32)
    return loaded


def call(function: Any, *arguments: object) -> None:
    """Calls a function whose last parameter is an ambimt_error, and raises that."""
    error = Error()
    if function(*arguments, error):
        raise error_for(error.status, error.message.decode())


def check(status: int) -> None:
    if status:
        raise error_for(status, library().ambimt_status_name(status).decode())
