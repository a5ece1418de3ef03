"""What every call has in common: its options, its handles, and the way that it waits."""

import json
import math
import threading
import weakref
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from ctypes import c_uint64, pointer, sizeof, string_at
from typing import Any, Literal, NotRequired, Self, TypedDict

from . import _native
from ._errors import UnsupportedError
from ._native import call, check, library
from ._results import Result, results_from

# A call with fewer bytes ends too soon for Ctrl-C to matter, so it needs no thread.
_SHORT = 2048


def version() -> str:
    return str(library().ambimt_version().decode())


def open_handles() -> int:
    """How many engines, tokens and results are open, for finding leaks."""
    return int(library().ambimt_open_handles())


class Term(TypedDict):
    source: str
    target: str
    exact: NotRequired[bool]


class Name(TypedDict):
    source: str
    target: str
    gender: NotRequired[Literal["male", "female"]]


class Pin(TypedDict):
    start: int
    end: int
    target: str
    item: NotRequired[int]
    exact: NotRequired[bool]


class Options(TypedDict, total=False):
    """The keywords of a call; docs/reference.md describes them."""

    to: Literal["en", "ja"] | None
    beam: int
    nbest: int
    style: Literal["polite", "plain"]
    without: Sequence[str]
    withhold: Sequence[Literal["unknown_class", "unknown_confidence", "uncertain"]]
    terms: Mapping[str, str] | Sequence[Term]
    pins: Sequence[Pin]
    names: Mapping[str, str] | Sequence[Name]
    name_order: Literal["given-first", "surname-first"]
    macrons: bool
    all_names: bool
    stand_ins: Mapping[str, str] | Sequence[Name]
    plans: Sequence[Mapping[str, Any] | None]
    scores: Sequence[float]
    flag_under: float
    protect: Sequence[str]
    format: Literal["text", "html", "srt", "vtt"]
    width: int
    pieces: bool
    latency: int
    policy: Literal["agreement", "segments", "context"]
    timeout: float | None
    """In seconds."""
    cancel: Cancel | None
    progress: bool | Callable[[int, int], object]
    """True shows a tqdm bar. A function is given the bytes that are done, and the total."""


class Handle:
    """Owns a handle until `close`, the end of a `with`, or garbage collection."""

    def _own(self, handle: int, release: Callable[[int], int]) -> None:
        self._handle, self._release = handle, weakref.finalize(self, release, handle)
        self._release.atexit = False

    def close(self) -> None:
        self._release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Cancel(Handle):
    """Stops every call that is given it as `cancel`."""

    def __init__(self) -> None:
        handle = c_uint64()
        check(library().ambimt_cancel_new(handle))
        self._own(handle.value, library().ambimt_cancel_free)

    def cancel(self) -> None:
        check(library().ambimt_cancel_trigger(self._handle))


def encode(text: object) -> bytes:
    """A lone surrogate is passed on, so that it fails as one item with its offset."""
    if not isinstance(text, str):
        raise TypeError(f"a text must be a str, not {type(text).__name__}")
    return text.encode("utf-8", "surrogatepass")


def options_json(options: Mapping[str, Any]) -> bytes:
    own = {key: value for key, value in options.items() if key not in ("timeout", "cancel", "progress")}
    for key in ("terms", "names", "stand_ins"):
        if isinstance(own.get(key), Mapping):
            own[key] = [{"source": source, "target": target} for source, target in own[key].items()]
    return json.dumps(own | {"offsets": "codepoints"}).encode()


def results_of(function: Any, *arguments: object) -> list[Result]:
    """Calls a function that gives a result handle, and reads and frees that."""
    native, handle, output = library(), c_uint64(), _native.Output()
    try:
        call(function, *arguments, handle)
        call(native.ambimt_result_json, handle, _native.ALL, output)
        return results_from(string_at(output.data, output.size))
    finally:
        native.ambimt_result_free(handle)


def _progress_bar(stack: ExitStack, total: int) -> Callable[[int, int], object]:
    try:
        from tqdm.auto import tqdm
    except ImportError as cause:
        raise UnsupportedError("progress=True needs tqdm; install it, or pass a function") from cause
    bar = stack.enter_context(tqdm(total=total, unit="B", unit_scale=True))
    return lambda done, _: bar.update(done - bar.n)


def run[T](work: Callable[[_native.Call], T], options: Mapping[str, Any], total: int) -> T:
    """Long work runs on another thread, so that this one can take Ctrl-C and report progress."""
    timeout, cancel, progress = (options.get(key) for key in ("timeout", "cancel", "progress"))
    settings = _native.Call(sizeof(_native.Call), cancel._handle if cancel else 0)
    if timeout is not None:
        settings.timeout_ms = max(1, math.ceil(min(timeout, 1e9) * 1000))
    if not progress and (total < _SHORT or threading.current_thread() is not threading.main_thread()):
        return work(settings)
    done = c_uint64()
    with ExitStack() as stack:
        token = cancel or stack.enter_context(Cancel())
        settings.cancel, settings.progress = token._handle, pointer(done)
        report = _progress_bar(stack, total) if progress is True else progress or (lambda *_: None)
        future = stack.enter_context(ThreadPoolExecutor(1)).submit(work, settings)
        try:
            while wait([future], 0.1).not_done:
                report(min(done.value, total), total)
        except BaseException:
            token.cancel()
            raise
        results = future.result()
        report(total, total)
        return results
