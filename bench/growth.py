"""How memory and time grow: over many calls, over opening and closing, and with the size of awkward inputs."""

import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from timing import ROOT, ambimt, milliseconds

CUE = "1\n00:00:01,000 --> 00:00:02,000\n"
# Each makes an input of about n units. Most are refused by the model or hold little for it, so that
# the time is the parsers'.
SHAPES: dict[str, tuple[str, Callable[[int], str]]] = {
    "one katakana word": ("tokenize", lambda n: "ヌ" * n),
    "one Latin word": ("text", lambda n: "w" * n),
    "spaces": ("text", lambda n: "猫" + " " * n + "犬"),
    "open brackets": ("tokenize", lambda n: "「" * n + "猫"),
    "nested quotes": ("text", lambda n: "「" * (n // 20) + "猫" + "」" * (n // 20)),
    "emoji": ("text", lambda n: "猫" + "😀" * n),
    "spaced emoji": ("text", lambda n: "猫" + "😀 " * n),
    "stops": ("text", lambda n: "猫" + "1. " * n),
    "blank lines": ("text", lambda n: "猫" + "\n" * n),
    "kanji with no stop": ("text", lambda n: "東京都港区" * (n // 100)),
    "empty tags": ("html", lambda n: "<p>猫" + "<b></b>" * n),
    "line breaks": ("html", lambda n: "<p>猫" + "<br>" * n),
    "kana to repair": ("normalize", lambda n: "すごーいきゅうじつ" * (n // 100)),
    "laughter": ("normalize", lambda n: "草w" * (n // 10)),
    "one long cue": ("srt", lambda n: CUE + "猫\n" + "12 34\n" * (n // 10)),
}


def resident() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) // 256


def memory() -> None:
    with ambimt.Engine() as engine:
        for n in range(1, 5001):
            engine.translate(f"予約番号{n}番の部屋を用意しました。")
            if n in (500, 5000):
                print(f"after call {n}: {resident()} MB")
    for cycle in range(1, 21):
        with ambimt.Engine() as engine:
            engine.translate("猫が好きです。")
        if cycle in (3, 20):
            print(f"after cycle {cycle}: {resident()} MB")


def speech() -> None:
    """An hour at 150 words a minute, with no punctuation."""
    with ambimt.Engine(threads=1) as engine, engine.stream(to="ja") as stream:
        english = " ".join(r.text for r in engine.translate((ROOT / "bench/sentences.txt").read_text("utf-8").split()))
        words = [word.strip('.,?!"').lower() + " " for word in english.split()]
        for quarter in range(4):
            times = [milliseconds(partial(stream.push, words[i % len(words)])) for i in range(15 * 150)]
            usual, slow = statistics.mean(times), statistics.quantiles(times, n=20)[-1]
            print(f"minute {15 * quarter + 15}: {usual:.1f} ms a word, {slow:.1f} at 95%, {resident()} MB")


def seconds(engine: ambimt.Engine, kind: str, text: str) -> float:
    start = time.perf_counter()
    getattr(engine, kind, partial(engine.translate, format=kind))(text)
    return time.perf_counter() - start


def sizes() -> None:
    with ambimt.Engine() as engine:
        engine.translate(["猫です。", "A cat."])
        for name, (kind, make) in SHAPES.items():
            small, large = (seconds(engine, kind, make(n)) for n in (10_000, 100_000))
            print(f"{name}: {small:.3f} s, and {large:.3f} s at ten times the size", flush=True)


if __name__ == "__main__":
    for part in sys.argv[1:] or ["sizes", "memory", "speech"]:
        {"sizes": sizes, "memory": memory, "speech": speech}[part]()
