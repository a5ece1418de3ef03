"""An exception for each status of the C library."""


class AmbimtError(Exception):
    """`status` is the number that ambimt.h gives this kind of error."""

    status = 11


class InvalidArgumentError(AmbimtError, ValueError):
    status = 1


class InvalidTextError(AmbimtError, ValueError):
    status = 2


class BadHandleError(AmbimtError):
    status = 3


class BadModelError(AmbimtError):
    status = 4


class TooLargeError(AmbimtError, ValueError):
    status = 5


class CancelledError(AmbimtError):
    status = 6


class TimedOutError(AmbimtError, TimeoutError):
    status = 7


class FileError(AmbimtError, OSError):
    status = 8


class UnsupportedError(AmbimtError):
    status = 9


class ForkedError(AmbimtError):
    status = 10


class InternalError(AmbimtError):
    status = 11


_BY_STATUS = {kind.status: kind for kind in AmbimtError.__subclasses__()}


def error_for(status: int, message: str) -> AmbimtError:
    return _BY_STATUS.get(status, InternalError)(message)
