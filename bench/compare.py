"""Times ambimt's whole pipeline beside CTranslate2, then its start-up and its bindings."""

import argparse
import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "bindings/python"))

import rival  # noqa: E402

import ambimt  # noqa: E402

PIECES, ROUNDS = 25, 3


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def race(sentences: list[str], threads: int, batched: bool, beam: int) -> str:
    """The engines take turns, so that a change in the machine's load falls on both."""
    batch = sentences * 2 if batched else sentences
    theirs = rival.translator(ROOT / "build/rival", threads, batched)
    their_count = len(batch) if batched else 1
    with ambimt.Engine(threads=threads) as engine:

        def ours() -> object:
            return engine.translate(batch, beam=beam) if batched else [engine.translate(s, beam=beam) for s in batch]

        rounds = [
            (milliseconds(ours) / len(batch), milliseconds(partial(theirs, their_count, PIECES, beam)) / their_count)
            for _ in range(ROUNDS + 1)
        ]
    a, b = (statistics.median(times) for times in zip(*rounds[1:], strict=True))
    return f"| {threads} | {'batches' if batched else 'one sentence'} | {beam} | {a:.2f} | {b:.1f} | {b / a:.1f}x |"


def start_up(sentence: str) -> str:
    runs = []
    for _ in range(5):
        start = time.perf_counter()
        process = subprocess.Popen(
            [ROOT / "dist/bin/ambimt", "translate"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        assert process.stdin and process.stdout
        process.stdin.write(sentence.encode() + b"\n")
        process.stdin.flush()
        process.stdout.readline()
        seconds = time.perf_counter() - start
        peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[0]
        runs.append((seconds, int(peak) / 1024))
        process.communicate()
    return "First translation after {:.2f} s, at a peak of {:.0f} MB.".format(*statistics.median_low(runs))


def bindings(sentence: str, calls: int = 60) -> str:
    host = ROOT / "build/host"
    flags = ["-O2", f"-I{ROOT}/include", f"-L{ROOT}/dist/lib", f"-Wl,-rpath,{ROOT}/dist/lib", "-lambimt"]
    subprocess.run([os.environ.get("CC", "cc"), ROOT / "bench/host.c", "-o", host, *flags], check=True)
    hosts = {"C": [str(host)], "Node": ["node", str(ROOT / "bench/host.js")]}
    times: dict[str, list[float]] = {"C": [], "Python": [], "Node": []}
    with ambimt.Engine(threads=1) as engine:
        for _ in range(4 * ROUNDS):
            times["Python"].append(
                statistics.median(milliseconds(partial(engine.translate, sentence)) for _ in range(calls))
            )
            for name, command in hosts.items():
                printed = subprocess.run([*command, sentence, str(calls)], check=True, capture_output=True).stdout
                times[name].append(statistics.median(map(float, printed.split())))
    best = {name: min(own) for name, own in times.items()}
    return (
        "One call: " + ", ".join(f"{name} {ms:.2f} ms ({ms / best['C'] - 1:+.1%})" for name, ms in best.items()) + "."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--sentences", type=Path, default=ROOT / "bench/sentences.txt", help="Japanese, one on each line"
    )
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    options = parser.parse_args()
    sentences = options.sentences.read_text(encoding="utf-8-sig").splitlines()
    if not (ROOT / "build/rival/model.bin").exists():
        rival.save_model(ROOT / "build/rival")
    with ambimt.Engine() as engine:
        sides = sentences, [result.text for result in engine.translate(sentences)]
        lengths = [statistics.mean(len(r.pieces) for r in engine.tokenize(side, pieces=True)) for side in sides]
    print(re.findall(r"(?:model name|CPU part)\s*: (.*)", Path("/proc/cpuinfo").read_text())[0])
    print(f"ambimt: {lengths[0]:.1f} pieces in and {lengths[1]:.1f} out. CTranslate2: {PIECES} in and out.\n")
    print("| Threads | Work | Beam | ambimt, ms a sentence | CTranslate2 | Ratio |\n" + "| --- " * 6 + "|")
    for threads in options.threads:
        for batched in (False, True):
            for beam in (1, 4):
                print(race(sentences, threads, batched, beam), flush=True)
    print(f"\n{start_up(sentences[0])}\n{bindings(sentences[0])}")


if __name__ == "__main__":
    main()
