"""Times ambimt beside CTranslate2 and ONNX Runtime. They take turns, so that any other load falls on all."""

import argparse
import os
import statistics
import subprocess
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import onnxruntime
import rival
from timing import AMBIMT, ROOT, ambimt, cpu, milliseconds, peak_megabytes

BATCH, MODELS = 32, ROOT / "build/rivals"


class Server:
    """A process that answers each job with its milliseconds."""

    def __init__(self, stack: ExitStack, *command: object) -> None:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = stack.enter_context(subprocess.Popen(list(map(str, command)), text=True, **pipes))  # type: ignore[call-overload]

    def __call__(self, sentences: list[str]) -> float:
        print(*sentences, sep="\t", file=self.process.stdin, flush=True)
        return float(self.process.stdout.readline())


def race(sentences: list[str], threads: int, batch: int, beam: int, rounds: int) -> str:
    count = 2 * threads * batch if batch > 1 else 4
    real, made = (sentences * count)[: max(count, len(sentences))], [rival.sentence(i) for i in range(count)]

    def each(job: list[str], run: Callable[[list[str]], float]) -> float:
        return (run(job) if batch > 1 else sum(run([one]) for one in job)) / len(job)

    with ExitStack() as stack:
        bench = partial(Server, stack, AMBIMT, "bench", "--threads", threads, "--beam", beam, "--pieces", rival.PIECES)
        theirs = Server(stack, sys.executable, rival.__file__, MODELS / "ctranslate2", threads, batch, beam)
        marian = bench("--model", MODELS / "marian.amb")
        engine = stack.enter_context(ambimt.Engine(threads=threads))
        runners: list[tuple[list[str], Callable[[list[str]], float]]] = [
            (made, theirs),
            (made, marian),
            (real, lambda job: milliseconds(partial(engine.translate, job, beam=beam))),
            (real, bench()),
            (real, bench("--backend", "onnx", "--precision", "int8")),
        ]
        for job, run in runners:
            run(job[: threads * batch])
        times = [[each(job, run) for job, run in runners] for _ in range(rounds)]
        memory = " | ".join(f"{peak_megabytes(server.process.pid):.0f}" for server in (theirs, marian))
    ct2, same, whole, kernels, onnx = map(statistics.median, zip(*times, strict=True))
    ratios = f"{ct2:.1f} | {same:.1f} ({ct2 / same:.1f}x) | {whole:.1f} ({ct2 / whole:.1f}x) | {memory}"
    work = "batches" if batch > 1 else "one sentence"
    return f"| {threads} | {work} | {beam} | {ratios} | {onnx:.1f} | {kernels:.1f} ({onnx / kernels:.1f}x) |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=Path, default=ROOT / "bench/sentences.txt", help="Japanese, one a line")
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    sentences = options.sentences.read_text(encoding="utf-8-sig").splitlines()
    library = next(Path(onnxruntime.__file__).parent.glob("capi/libonnxruntime.so*"))
    os.environ |= {"AMBIMT_ONNXRUNTIME": str(library), "HF_HOME": str(MODELS)}
    if not (MODELS / "marian.amb").exists():
        rival.save_checkpoint(MODELS / "checkpoint")
        rival.convert(MODELS / "checkpoint", MODELS / "ctranslate2")
        add = [AMBIMT, "models", "add", MODELS / "checkpoint", "--to", "en", "-o", MODELS / "marian.amb"]
        subprocess.run(list(map(str, add)), check=True, stdout=subprocess.DEVNULL)
    with ambimt.Engine() as engine:
        sides = sentences, [result.text for result in engine.translate(sentences)]
        lengths = [statistics.mean(len(r.pieces) for r in engine.tokenize(side, pieces=True)) for side in sides]
    print(f"{cpu()}; milliseconds a sentence. The pipeline has {lengths[0]:.1f} pieces in and {lengths[1]:.1f} out.\n")
    columns = ["Threads", "Work", "Beam", "CTranslate2", "The same weights", "Whole pipeline", "MB, theirs", "MB, ours"]
    print("|", " | ".join([*columns, "ONNX Runtime int8", "Kernels"]), "|\n" + "| --- " * 10 + "|")
    for threads in options.threads:
        for batch in (1, BATCH):
            for beam in (1, 4):
                print(race(sentences, threads, batch, beam, options.rounds), flush=True)


if __name__ == "__main__":
    main()
