"""Times every feature through C, Python, Node and the command line, on one line and on a large file."""

import argparse
import html
import math
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import fugashi
from timing import AMBIMT, ROOT, ambimt, cpu, milliseconds, peak_megabytes

SHORT = ["駅の近くで新しい自転車を買いました。", "I bought a new bicycle near the station."]
HOSTS: dict[str, list[object]] = {
    "C": [ROOT / "build/host"],
    "Python": [sys.executable, ROOT / "bench/host.py"],
    "Node": ["node", ROOT / "bench/host.js"],
}
# Each is a name, a command, a format, the side of the pairs that it reads, and whether it runs the network.
FEATURES = [
    *((name, name, "text", 0, False) for name in ("tokenize", "normalize")),
    *((name, name, "text", 0, True) for name in ("senses", "names", "score")),
    ("translate to English", "translate", "text", 0, True),
    ("translate to Japanese", "translate", "text", 1, True),
    ("stream", "stream", "text", 1, True),
    ("HTML", "translate", "html", 0, True),
    ("subtitles", "translate", "srt", 0, True),
]


def run(*command: object) -> str:
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True).stdout


def take(lines: list[str], size: float) -> list[str]:
    taken: list[str] = []
    while size > 0:
        taken.append(lines[len(taken) % len(lines)])
        size -= len(taken[-1].encode()) + 1
    return taken


def write(path: Path, kind: str, lines: list[str]) -> Path:
    def cue(i: int, line: str) -> str:
        at = f"{i // 360:02}:{i // 6 % 60:02}:{i % 6}"
        return f"{i + 1}\n{at}0,000 --> {at}5,000\n{line}\n\n"

    forms: dict[str, Callable[[int, str], str]] = {
        "text": lambda _, line: line + "\n",
        "html": lambda _, line: f"<p>{html.escape(line)}</p>\n",
        "srt": cue,
    }
    path.write_text("".join(forms[kind](i, line) for i, line in enumerate(lines)), "utf-8")
    return path


def measure(folder: Path, command: str, kind: str, short: str, lines: list[str]) -> tuple[list[float], list[float]]:
    """Returns each host's milliseconds for a short call, and kilobytes a second for a large one with start-up."""
    small, large = write(folder / "small", kind, [short]), write(folder / "large", kind, lines)
    line = [AMBIMT, command, *(["--format", kind] if command == "translate" else []), "-i"]
    calls = [statistics.median(map(float, run(*host, command, kind, small, 25).split())) for host in HOSTS.values()]
    calls.append(milliseconds(partial(run, *line, small)))
    times = [float(run(*host, command, kind, large, 1)) for host in HOSTS.values()]
    times += [milliseconds(partial(run, *line, large, "-o", os.devnull, "--threads", threads)) for threads in (0, 1)]
    return calls, [large.stat().st_size / time for time in times]


def beside_fugashi(lines: list[str]) -> None:
    tagger = fugashi.Tagger()
    for threads in (1, 0):
        tokenize = ambimt.Engine(threads=threads).tokenize
        races: dict[str, list[Callable[[], object]]] = {
            "words": [
                lambda: [r.text.split() for r in tokenize(lines)],  # noqa: B023
                lambda: [[w.surface for w in tagger(line)] for line in lines],
            ],
            "lemmas and parts of speech": [
                lambda: [[(t.lemma, t.pos[:1]) for t in r.tokens] for r in tokenize(lines)],  # noqa: B023
                lambda: [[(w.feature.lemma, w.feature.pos1) for w in tagger(line)] for line in lines],
            ],
        }
        for name, both in races.items():
            ours, theirs = (1000 * min(milliseconds(work) for _ in range(3)) / len(lines) for work in both)
            print(f"{name}, {threads or 'all'} threads: {ours:.0f} microseconds a line, and fugashi {theirs:.0f}")


def start_up() -> str:
    runs = []
    for _ in range(5):
        with subprocess.Popen([AMBIMT, "translate"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            assert process.stdin and process.stdout
            process.stdin.write(SHORT[0].encode() + b"\n")
            process.stdin.flush()
            runs.append((milliseconds(process.stdout.readline) / 1000, peak_megabytes(process.pid)))
    return "First translation after {:.2f} s, at a peak of {:.0f} MB.".format(*statistics.median_low(runs))


def chart(rates: dict[str, list[float]]) -> str:
    """A dot for each host, on a logarithmic scale."""
    height, colours = 70 + 26 * len(rates), ["#0b62a4", "#c4500b", "#2a8a3c", "#666"]
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 {height}" font-family="sans-serif" font-size="13">'
    ]
    parts.append(f'<rect width="640" height="{height}" fill="#fff"/>')
    for power in range(5):
        x = 170 + 105 * power
        parts.append(f'<path d="M{x} 30V{height - 26}" stroke="#ddd"/>')
        parts.append(f'<text x="{x}" y="{height - 8}" text-anchor="middle">{10**power:,} kB/s</text>')
    for i, (host, colour) in enumerate(zip([*HOSTS, "Command line"], colours, strict=True)):
        parts.append(f'<text x="{170 + 105 * i}" y="18" fill="{colour}">● {host}</text>')
        for row, own in enumerate(rates.values()):
            x, y = round(170 + 105 * math.log10(own[i])), 44 + 26 * row + 4 * i - 6
            parts.append(f'<circle cx="{x}" cy="{y}" r="3.5" fill="{colour}"/>')
    parts += [f'<text x="150" y="{48 + 26 * row}" text-anchor="end">{name}</text>' for row, name in enumerate(rates)]
    return "\n".join([*parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path, help="Japanese, tab and English; they are repeated if they are too few")
    parser.add_argument("--megabytes", type=float, default=10)
    parser.add_argument("--network-megabytes", type=float, default=0.1, help="for the features that run the network")
    parser.add_argument("--chart", type=Path, help="an SVG file to write")
    options = parser.parse_args()
    rows = [line.split("\t") for line in options.pairs.read_text("utf-8-sig").splitlines() if "\t" in line]
    with ambimt.Engine() as engine:  # score refuses a line that is English.
        read = engine.tokenize([row[0] for row in rows])
    rows = [row for row, result in zip(rows, read, strict=True) if result.language == "ja"]
    flags = ["-O2", f"-I{ROOT}/include", f"-L{ROOT}/dist/lib", f"-Wl,-rpath,{ROOT}/dist/lib", "-lambimt"]
    run(os.environ.get("CC", "cc"), ROOT / "bench/host.c", "-o", ROOT / "build/host", *flags)
    hosts, rates = [*HOSTS, "command line"], {}
    columns = ["Feature", *(f"{host}, ms" for host in hosts), *(f"{host}, kB/s" for host in hosts), "Two threads"]
    print(cpu(), "\n\n|", " | ".join(columns), "|\n" + "| --- " * len(columns) + "|")
    with tempfile.TemporaryDirectory() as folder:
        for name, command, kind, side, heavy in FEATURES:
            lines = take([row[side] for row in rows], 1e6 * (options.network_megabytes if heavy else options.megabytes))
            calls, rates[name] = measure(Path(folder), command, kind, SHORT[side], lines)
            cells = [*(f"{ms:.3g}" for ms in calls), *(f"{rate:,.0f}" for rate in rates[name][:-1])]
            print(f"| {name} |", " | ".join(cells), f"| {rates[name][-2] / rates[name][-1]:.1f}x |", flush=True)
    print("\n" + start_up())
    beside_fugashi([row[0] for row in rows[:10_000]])
    if options.chart:
        options.chart.write_text(chart(rates), "utf-8")


if __name__ == "__main__":
    main()
