"""The engine and its streams."""

import json
import os
from collections.abc import Iterable, Iterator
from ctypes import c_uint64
from typing import Any, Literal, Unpack, overload

from . import _native
from ._calls import Handle, Options, encode, options_json, results_of, run
from ._native import call, library
from ._results import Result


class _Method:
    """A call of the engine, on one string or on many."""

    def __init__(self, engine: Engine, name: str) -> None:
        self._engine, self._name = engine, name

    @overload
    def __call__(self, text: str, /, **options: Unpack[Options]) -> Result: ...  # type: ignore[overload-overlap]
    @overload
    def __call__(self, texts: Iterable[str], /, **options: Unpack[Options]) -> list[Result]: ...
    def __call__(self, texts: str | Iterable[str], /, **options: Unpack[Options]) -> Result | list[Result]:
        results = self._engine._run(self._name, [texts] if isinstance(texts, str) else list(texts), options)
        if not isinstance(texts, str):
            return results
        if results[0].error:
            raise results[0].error
        return results[0]


class Stream(Handle):
    """Translates text while it arrives. A result's `text` is newly committed, and is never taken back."""

    def __init__(self, engine: Engine, options: Options) -> None:
        self._options, handle = options, c_uint64()
        call(library().ambimt_stream_open, engine._handle, options_json(options), handle)
        self._own(handle.value, library().ambimt_stream_close)

    def push(self, text: str) -> Result:
        """Adds text, which may end inside a word. A line break ends an utterance."""
        data, push = encode(text), library().ambimt_stream_push
        run(lambda settings: call(push, self._handle, data, len(data), settings), self._options, len(data))
        return self.pull()

    def flush(self) -> Result:
        """Ends the utterance, and commits the rest of it."""
        run(lambda settings: call(library().ambimt_stream_flush, self._handle, settings), self._options, 0)
        return self.pull()

    def pull(self) -> Result:
        return results_of(library().ambimt_stream_pull, self._handle)[0]

    def feed(self, chunks: Iterable[str]) -> Iterator[Result]:
        """Yields a result for each chunk, and one for the end."""
        yield from map(self.push, chunks)
        yield self.flush()


class Engine(Handle):
    """A model and the threads that run it. Threads may share one. It pickles as its settings."""

    def __init__(
        self,
        *,
        model: str | os.PathLike[str] | None = None,
        glossary: str | os.PathLike[str] | None = None,
        threads: int = 0,
        isa: str | None = None,
        lexicon: str | os.PathLike[str] | None = None,
        backend: Literal["cpu", "onnx", "cuda"] | None = None,
        precision: Literal["fp32", "fp16", "int8"] | None = None,
        onnxruntime: str | os.PathLike[str] | None = None,
    ) -> None:
        # A worker that unpickles the engine may be in another folder. What is no path here may be a name.
        named = {"model": model, "glossary": glossary, "lexicon": lexicon, "onnxruntime": onnxruntime}
        paths = {key: os.path.abspath(p) if os.path.exists(p) else os.fspath(p) for key, p in named.items() if p}
        self.__setstate__({**paths, "threads": threads, "isa": isa, "backend": backend, "precision": precision})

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

    @property
    def senses(self) -> _Method:
        """Chooses a translation for each ambiguous word. A result's `text` has the sense numbers."""
        return _Method(self, "ambimt_tag_senses")

    @property
    def normalize(self) -> _Method:
        """Brings Japanese to its standard spelling. A result's `annotations` are labelled spans."""
        return _Method(self, "ambimt_normalize")

    @property
    def score(self) -> _Method:
        """Gives the `suitability` of Japanese and its `reasons`, without translating it."""
        return _Method(self, "ambimt_score")

    @property
    def names(self) -> _Method:
        """Finds names. A result's `text` has stand-ins for another translator, and its `plan` undoes them."""
        return _Method(self, "ambimt_substitute_names")

    @property
    def restore(self) -> _Method:
        """Swaps the stand-ins of translations back, by `plans`."""
        return _Method(self, "ambimt_restore")

    def stream(self, **options: Unpack[Options]) -> Stream:
        return Stream(self, options)

    def _run(self, name: str, texts: list[str], options: Options) -> list[Result]:
        encoded = [encode(text) for text in texts]
        inputs = (_native.Input * len(texts))(*[_native.Input(text, len(text)) for text in encoded])

        def work(settings: _native.Call) -> list[Result]:
            settings.options = options_json(options)
            return results_of(getattr(library(), name), self._handle, inputs, len(texts), settings)

        return run(work, options, sum(map(len, encoded)))
