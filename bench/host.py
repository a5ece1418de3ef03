"""Usage: host.py FEATURE FORMAT FILE CALLS. It does what host.c does."""

import sys
from pathlib import Path

from timing import ambimt, milliseconds

feature, kind, file, calls = sys.argv[1:]
engine, data = ambimt.Engine(), Path(file).read_text("utf-8")
texts = data.rstrip("\n").split("\n") if kind == "text" else [data]


def call() -> object:
    if feature == "stream":
        return list(engine.stream().feed(line + "\n" for line in texts))
    return getattr(engine, feature)(texts, format=kind)


for _ in range(int(calls)):
    print(milliseconds(call))
