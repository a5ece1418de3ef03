"""Offline translation between Japanese and English.

>>> import ambimt
>>> ambimt.Engine().translate("猫が好きです。").text
'I like cats.'
"""

from ._calls import Cancel, Name, Options, Pin, Term, open_handles, version
from ._engine import Engine, Stream
from ._errors import (
    AmbimtError,
    BadHandleError,
    BadModelError,
    CancelledError,
    FileError,
    ForkedError,
    InternalError,
    InvalidArgumentError,
    InvalidTextError,
    TimedOutError,
    TooLargeError,
    UnsupportedError,
)
from ._results import Alternative, Annotation, Candidate, Doubt, Edit, Piece, Problem, Reason, Result, Sentence, Token

__all__ = [
    "Alternative",
    "AmbimtError",
    "Annotation",
    "BadHandleError",
    "BadModelError",
    "Cancel",
    "CancelledError",
    "Candidate",
    "Doubt",
    "Edit",
    "Engine",
    "FileError",
    "ForkedError",
    "InternalError",
    "InvalidArgumentError",
    "InvalidTextError",
    "Name",
    "Options",
    "Piece",
    "Pin",
    "Problem",
    "Reason",
    "Result",
    "Sentence",
    "Stream",
    "Term",
    "TimedOutError",
    "Token",
    "TooLargeError",
    "UnsupportedError",
    "open_handles",
    "version",
]
