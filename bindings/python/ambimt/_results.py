"""What calls return. Offsets index the source string."""

import json
from dataclasses import dataclass, field
from functools import lru_cache
from html import escape
from typing import TYPE_CHECKING, Any

from ._errors import AmbimtError, error_for


@dataclass(slots=True)
class Alternative:
    target: str
    confidence: float


@dataclass(slots=True)
class Annotation:
    """What was decided about `source`, which runs from `start` to `end`."""

    kind: str
    start: int
    end: int
    source: str
    target: str
    confidence: float
    firm: bool
    alternatives: list[Alternative] = field(default_factory=list)
    number: int = 0
    flags: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Edit:
    """A span that `normalize` rewrote, and where it lies in the result's text."""

    start: int
    end: int
    text_start: int
    text_end: int


@dataclass(slots=True)
class Sentence:
    start: int
    end: int
    source: str
    text: str = ""
    suitability: float | None = None
    confidence: float | None = None
    flagged: bool = False


@dataclass(slots=True)
class Reason:
    """A span that makes the source harder to translate."""

    kind: str
    start: int
    end: int
    source: str


@dataclass(slots=True)
class Doubt:
    """A word of the translation that the model was unsure of. `start` and `end` index the translation."""

    start: int
    end: int
    word: str
    source_start: int
    source_end: int
    confidence: float


@dataclass(slots=True)
class Candidate:
    text: str
    score: float


@dataclass(slots=True)
class Token:
    start: int
    end: int
    surface: str
    base: str
    lemma: str = ""
    reading: str = ""
    pronunciation: str = ""
    pos: list[str] = field(default_factory=list)
    conjugation: str = ""
    form: str = ""


@dataclass(slots=True)
class Piece:
    start: int
    end: int
    piece: str
    id: int


@dataclass(slots=True)
class Problem:
    """A stand-in that the translator "lost" or "doubled"."""

    kind: str
    source: str
    target: str


_COLOURS = {"gloss": "#e8e8e8", "sense": "#d5ecd0", "number": "#ffe9b8", "literal": "#e4d9f5", "mark": "#e4d9f5"}


@lru_cache(1 << 15)
def _word(fields: bytes) -> tuple[tuple[str, str, str, str, str], list[str], str, str]:
    """Text has few distinct words, so each is parsed once."""
    t = Token(0, 0, **json.loads(b"{" + fields + b"}"))
    return (t.surface, t.base, t.lemma, t.reading, t.pronunciation), t.pos, t.conjugation, t.form


def _tokens(array: bytes) -> list[Token]:
    """No string holds a quote that is not escaped, so the JSON can be cut at its keys."""
    tokens = []
    for token in (b"}," + array[1:-3]).split(b'},{"start":')[1:]:
        start, end, fields = token.split(b",", 2)
        forms, pos, conjugation, form = _word(fields)
        tokens.append(Token(int(start), int(end[6:]), *forms, pos[:], conjugation, form))
    return tokens


class _Lazy:
    __slots__ = ("_unread_tokens", "tokens")
    _unread_tokens: bytes
    tokens: list[Token]

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> list[Token]:
            if name != "tokens":
                raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
            self.tokens = _tokens(self._unread_tokens)
            return self.tokens


@dataclass(slots=True)
class Result(_Lazy):
    """One item of a call. In a batch, an item that failed has an `error` and no text."""

    source: str
    text: str
    language: str = ""
    suitability: float | None = None
    confidence: float | None = None
    flagged: bool = False
    reasons: list[Reason] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    annotations: list[Annotation] = field(default_factory=list)
    sentences: list[Sentence] = field(default_factory=list)
    nbest: list[Candidate] = field(default_factory=list)
    tokens: list[Token] = field(default_factory=list)
    pieces: list[Piece] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    plan: dict[str, Any] | None = None
    """Plain JSON, for `restore`."""
    problems: list[Problem] = field(default_factory=list)
    tentative: str = ""
    read: int = 0
    error: AmbimtError | None = None

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        """In a notebook: the source with each annotation highlighted under its wording, then the text."""
        parts, done = [], 0
        for a in self.annotations:
            if a.start >= done:
                title = escape(f"{a.kind}, confidence {a.confidence:.2f}")
                style = f"background:{_COLOURS.get(a.kind, '#cfe5fb')};color:#111"
                marked = f'<mark style="{style}" title="{title}">{escape(a.source)}</mark>'
                parts += [escape(self.source[done : a.start]), f"<ruby>{marked}<rt>{escape(a.target)}</rt></ruby>"]
                done = a.end
        source, text = "".join(parts) + escape(self.source[done:]), escape(str(self.error or self.text))
        return f'<div style="white-space:pre-wrap"><p style="line-height:2.2">{source}</p><p><b>{text}</b></p></div>'


_LISTS = {
    "annotations": Annotation,
    "alternatives": Alternative,
    "sentences": Sentence,
    "nbest": Candidate,
    "pieces": Piece,
    "reasons": Reason,
    "doubts": Doubt,
    "problems": Problem,
    "edits": Edit,
}


def _build(kind: type, fields: dict[str, Any]) -> Any:
    for name in fields.keys() & _LISTS.keys():
        fields[name] = [_build(_LISTS[name], item) for item in fields[name]]
    return kind(**fields)


def results_from(array: bytes) -> list[Result]:
    """Reads the library's JSON, an item on each line. Tokens, which close an item, wait until they are used."""
    items = [line.removesuffix(b",").partition(b',"tokens":') for line in array.split(b"\n")[1:-1]]
    heads = json.loads(b"[" + b",".join([head + b"}" if tokens else head for head, _, tokens in items]) + b"]")
    results: list[Result] = []
    for fields, (_, _, tokens) in zip(heads, items, strict=True):
        if "error" in fields:
            fields["error"] = error_for(**fields["error"])
        results.append(_build(Result, fields))
        if tokens:
            lazy: _Lazy = results[-1]
            del lazy.tokens
            lazy._unread_tokens = tokens
    return results
