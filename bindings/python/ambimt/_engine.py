"""The engine, and the way a call waits."""

from __future__ import annotations

import json
import math
import os
import threading
import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from ctypes import c_uint64, pointer, sizeof, string_at
from typing import Any, Literal, NotRequired, Self, TypedDict, Unpack, overload

from . import _native
from ._errors import UnsupportedError
from ._native import call, check, library
from ._results import Result, result_from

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
    terms: Mapping[str, str] | Sequence[Term]
    pins: Sequence[Pin]
    protect: Sequence[str]
    format: Literal["text", "html", "srt", "vtt"]
    width: int
    pieces: bool
    timeout: float | None
    """In seconds."""
    cancel: Cancel | None
    progress: bool | Callable[[int, int], object]
    """True shows a tqdm bar. A function is given the bytes that are done, and the total."""


class _Handle:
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


class Cancel(_Handle):
    """Stops every call that is given it as `cancel`."""

    def __init__(self) -> None:
        handle = c_uint64()
        check(library().ambimt_cancel_new(handle))
        self._own(handle.value, library().ambimt_cancel_free)

    def cancel(self) -> None:
        check(library().ambimt_cancel_trigger(self._handle))


class _Method:
    """A call of the engine, on one string or on many."""

    def __init__(self, engine: Engine, name: str) -> None:
        self._engine, self._name = engine, name

    @overload
    def __call__(self, text: str, /, **options: Unpack[Options]) -> Result: ...  # type: ignore[overload-overlap]
    @overload
    def __call__(self, texts: Iterable[str], /, **options: Unpack[Options]) -> list[Result]: ...
    def __call__(self, texts: str | Iterable[str], /, **options: Unpack[Options]) -> Result | list[Result]:
        results = self._engine._run(self._name, [texts] if isinstance(texts, str) else list(texts), dict(options))
        if not isinstance(texts, str):
            return results
        if results[0].error:
            raise results[0].error
        return results[0]


def _progress_bar(stack: ExitStack, total: int) -> Callable[[int, int], object]:
    try:
        from tqdm.auto import tqdm
    except ImportError as cause:
        raise UnsupportedError("progress=True needs tqdm; install it, or pass a function") from cause
    bar = stack.enter_context(tqdm(total=total, unit="B", unit_scale=True))
    return lambda done, _: bar.update(done - bar.n)


class Engine(_Handle):
    """A model and the threads that run it. Threads may share one. It pickles as its settings."""

    def __init__(
        self,
        *,
        model: str | os.PathLike[str] | None = None,
        glossary: str | os.PathLike[str] | None = None,
        threads: int = 0,
        isa: str | None = None,
    ) -> None:
        paths = {name: os.path.abspath(path) for name, path in {"model": model, "glossary": glossary}.items() if path}
        self.__setstate__({**paths, "threads": threads, "isa": isa})

    def __getstate__(self) -> dict[str, Any]:
        return self._config

    def __setstate__(self, config: dict[str, Any]) -> None:
        self._config, handle = config, c_uint64()
        call(library().ambimt_open, json.dumps(config).encode(), handle)
        self._own(handle.value, library().ambimt_close)

    @property
    def translate(self) -> _Method:
        """Translates a string, which raises if it fails, or many, each with its own `error`."""
        return _Method(self, "ambimt_translate")

    @property
    def tokenize(self) -> _Method:
        """Cuts text into sentences and tokens."""
        return _Method(self, "ambimt_tokenize")

    def _run(self, name: str, texts: list[str], options: dict[str, Any]) -> list[Result]:
        for text in texts:
            if not isinstance(text, str):
                raise TypeError(f"a text must be a str, not {type(text).__name__}")
        # A lone surrogate is passed on, so that it fails as one item with its offset.
        encoded = [text.encode("utf-8", "surrogatepass") for text in texts]
        timeout, cancel, progress = (options.pop(key, None) for key in ("timeout", "cancel", "progress"))
        if isinstance(options.get("terms"), Mapping):
            options["terms"] = [{"source": source, "target": target} for source, target in options["terms"].items()]
        options["offsets"] = "codepoints"
        settings = _native.Call(sizeof(_native.Call), cancel._handle if cancel else 0, options=json.dumps(options).encode())
        if timeout is not None:
            settings.timeout_ms = max(1, math.ceil(min(timeout, 1e9) * 1000))

        def run() -> list[Result]:
            return _batch(name, self._handle, encoded, settings)

        total = sum(map(len, encoded))
        if not progress and (total < _SHORT or threading.current_thread() is not threading.main_thread()):
            return run()
        return _watch(run, settings, cancel, progress, total)


def _batch(name: str, engine: int, texts: list[bytes], settings: _native.Call) -> list[Result]:
    native, handle, output = library(), c_uint64(), _native.Output()
    inputs = (_native.Input * len(texts))(*[(text, len(text)) for text in texts])
    try:
        call(getattr(native, name), engine, inputs, len(texts), settings, handle)
        call(native.ambimt_result_json, handle, _native.ALL, output)
        return [result_from(item) for item in json.loads(string_at(output.data, output.size))]
    finally:
        native.ambimt_result_free(handle)


def _watch(run: Callable[[], list[Result]], settings: _native.Call, cancel: Cancel | None, progress: Any, total: int) -> list[Result]:
    """Runs a call on another thread, so that this one can take Ctrl-C and report progress."""
    done = c_uint64()
    with ExitStack() as stack:
        token = cancel or stack.enter_context(Cancel())
        settings.cancel, settings.progress = token._handle, pointer(done)
        report = _progress_bar(stack, total) if progress is True else progress or (lambda *_: None)
        future = stack.enter_context(ThreadPoolExecutor(1)).submit(run)
        try:
            while wait([future], 0.1).not_done:
                report(min(done.value, total), total)
        except BaseException:
            token.cancel()
            raise
        results = future.result()
        report(total, total)
        return results
