"""Trains one direction in a work folder that `ambimt train prepare` filled.

The rate stays constant unless --decay is given, so a run can be stopped (SIGTERM saves it) and
extended at any time.
"""

import argparse
import os
import signal
from pathlib import Path

import torch
import torch.multiprocessing as multiprocessing

from run import Run
from workers import CpuWorker, GpuWorker


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add, gpu, cores = parser.add_argument, torch.cuda.is_available(), len(os.sched_getaffinity(0))
    add("work", type=Path)
    add("direction", choices=["ja-en", "en-ja"])
    add("--minutes", type=float, required=True)
    add("--decay", type=float, default=0, help="minutes at the end over which the rate falls to nothing")
    add("--closing", action="store_true", help="favour general prose, as the run before a release does")
    add("--rate", type=float, default=1, help="share of the full learning rate")
    add("--dropout", type=float, default=0.1)
    add("--smoothing", type=float, default=0, help="label smoothing")
    add("--agreement", type=float, default=0, help="weight of the divergence between two draws of dropout")
    add("--bridge", type=int, default=2, help="layers; a shallower model grows")
    add("--decoder", type=int, default=3)
    add("--teacher", type=Path, help="the weights of a deeper model of this direction, to learn from too")
    add("--dev", type=Path, help="pairs to report the loss on")
    add("--ambimt", default=str(Path(__file__).parents[2] / "dist/bin/ambimt"))
    encoder = "stream its states from the int8 kernels, run it here frozen, or train this direction's tuning of it"
    add("--encoder", choices=["stream", "frozen", "tune"], default="frozen" if gpu else "stream", help=encoder)
    add("--rank", type=int, choices=range(16, 385, 16), metavar="16..384", default=64, help="of a new tuning")
    add("--feeders", type=int, default=max(1, cores - 1) if gpu else 1, help="for each worker")
    add("--repeat", type=int, metavar="BATCHES", help="use each batch again this much later, if feeders are too slow")
    add("--device", type=torch.device, default="cuda" if gpu else "cpu")
    add("--workers", type=int, default=1 if gpu else cores, help="processes, on a CPU")
    add("--stacked", action="store_true", default=gpu, help="work as on a GPU: one batch a step, on all pieces")
    add("--rows", type=int, default=192 if gpu else 8, help="rows of a batch")
    add("--batches", type=int, default=10, help="batches of a step, on a CPU")
    add("--sampled", type=int, default=2048, help="pieces in the softmax, on a CPU")
    add("--compile", action=argparse.BooleanOptionalAction, default=True)
    options = parser.parse_args()
    if options.teacher and options.encoder == "stream":  # The teacher may have another tuning.
        options.encoder = "frozen"
    if options.stacked:
        options.workers = 1
    elif options.repeat:  # The sampled softmax renumbers a batch.
        parser.error("--repeat needs a GPU, or --stacked")
    return options


def work(rank: int, run: Run) -> None:
    o = run.options
    torch.set_flush_denormal(True)
    torch.set_num_threads(1 if o.device.type == "cuda" else max(1, len(os.sched_getaffinity(0)) // o.workers))
    (GpuWorker if o.stacked else CpuWorker)(run, rank).train()


def main() -> None:
    run = Run(arguments())
    signal.signal(signal.SIGTERM, lambda *_: setattr(run.stopping, "value", max(1, run.stopping.value)))
    if run.options.workers == 1:
        work(0, run)
    else:
        multiprocessing.spawn(work, (run,), run.options.workers)


if __name__ == "__main__":
    main()
