"""Trains one direction in a work folder that `ambimt train prepare` filled.

On a CPU each core is a process. They share the weights, take batches until a step has enough,
and then each updates its share of the weights. The rate stays constant unless --decay is given,
so a run can be stopped (SIGTERM saves it) and extended at any time.
"""

import argparse
import itertools
import json
import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import torch
import torch.multiprocessing as multiprocessing
from safetensors.torch import load_file, save_file

import optimisers
import rows
from network import Encoder
from objective import Objective, sample_pieces
from start import grown, piece_embeddings, read_vocabulary, starting_model

WARM_UP, SAVE_EVERY, AVERAGE_EVERY, AVERAGE_SHARE = 40, 300, 4, 0.04


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add, gpu = parser.add_argument, torch.cuda.is_available()
    add("work", type=Path)
    add("direction", choices=["ja-en", "en-ja"])
    add("--minutes", type=float, required=True)
    add("--decay", type=float, default=0, help="minutes at the end over which the rate falls to nothing")
    add("--closing", action="store_true", help="favour general prose, as the run before a release does")
    add("--rate", type=float, default=1, help="share of the full learning rate")
    add("--dropout", type=float, default=0.1)
    add("--smoothing", type=float, default=0, help="label smoothing")
    add("--bridge", type=int, default=2, help="layers; a shallower model grows")
    add("--decoder", type=int, default=3)
    add("--teacher", type=Path, help="the weights of a deeper model of this direction, to learn from too")
    add("--dev", type=Path, help="pairs to report the loss on")
    add("--ambimt", default=str(Path(__file__).parents[2] / "dist/bin/ambimt"))
    encoder = "stream its states from the int8 kernels, run it here frozen, or train it too"
    add("--encoder", choices=["stream", "frozen", "tune"], default="frozen" if gpu else "stream", help=encoder)
    add("--feeders", type=int, default=max(1, len(os.sched_getaffinity(0)) - 2) if gpu else 1, help="for each worker")
    add("--device", type=torch.device, default="cuda" if gpu else "cpu")
    add("--workers", type=int, default=1 if gpu else len(os.sched_getaffinity(0)))
    add("--rows", type=int, default=192 if gpu else 8, help="rows of a batch")
    add("--batches", type=int, default=1 if gpu else 10, help="batches of a step")
    add("--sampled", type=int, default=1 << 20 if gpu else 2048, help="pieces in the softmax")
    add("--compile", action=argparse.BooleanOptionalAction, default=True)
    return parser.parse_args()


def replace(path: Path, write: Callable[[Any, Path], object], value: object) -> None:
    partial = path.with_name(path.name + ".partial")
    write(value, partial)
    partial.replace(path)


class Run:
    """What the workers share."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options, self.folder = options, options.work / options.direction
        encoder = None
        if options.encoder != "stream":
            encoder = Encoder(load_file(options.work / "encoder.safetensors")).requires_grad_(options.encoder == "tune")
        translator = starting_model(self.folder, options.bridge, options.decoder)
        objective = Objective(translator, encoder, options.dropout, options.smoothing)
        self.objective = objective.to(options.device).share_memory()
        self.teacher = options.teacher and grown(load_file(options.teacher)).to(options.device).share_memory()
        self.weights = {name: w for name, w in self.objective.named_parameters() if w.requires_grad}
        self.average = {name: w.detach().clone().share_memory_() for name, w in self.weights.items()}
        self.grads = [
            {n: torch.zeros_like(w).share_memory_() for n, w in self.weights.items()} for _ in range(options.workers)
        ]
        counts = torch.tensor(read_vocabulary(self.folder)["counts"], device=options.device).float()
        self.sampling = (counts + 3) ** 0.75
        self.prior = optimisers.Prior(piece_embeddings(self.folder).to(options.device), counts)
        saved = self.folder / "weights.json"
        self.record = {"steps": 0, "pieces": 0, "minutes": 0.0} | (
            json.loads(saved.read_text() or "{}") if saved.exists() else {}
        )
        # For each worker: the pieces and the summed loss of this run, and the pairs that its feeder has used.
        self.tallies = torch.zeros(options.workers, 3, dtype=torch.float64).share_memory_()
        context = multiprocessing.get_context("spawn")
        self.barrier, self.taken = context.Barrier(options.workers), context.Value("i", 0)
        self.elapsed, self.stopping = context.Value("d", 0), context.Value("b", False)

    def take(self) -> bool:
        with self.taken.get_lock():
            self.taken.value += 1
            return bool(self.taken.value <= self.options.batches)


class Worker:
    def __init__(self, run: Run, rank: int) -> None:
        self.run, self.rank, self.options = run, rank, run.options
        self.objective = torch.compile(run.objective, dynamic=False) if self.options.compile else run.objective
        # The table is the first worker's. Its update costs about what the next four's do, so those are the last one's.
        by_size, workers = sorted(run.weights, key=lambda name: -run.weights[name].numel()), self.options.workers
        self.own = [name for i, name in enumerate(by_size) if (workers - 1 if 0 < i < 5 else i % workers) == rank]
        self.path = run.folder / f"optimiser-{rank}-of-{self.options.workers}.pt"
        saved = torch.load(self.path, self.options.device) if self.path.exists() else {}
        self.states = saved["states"] if saved.get("names") == list(run.weights) else {name: {} for name in self.own}
        # Without a saved place in the shuffle, a new shuffle keeps the same pairs from coming first again.
        place = saved if saved.get("closing", False) == self.options.closing else {}
        self.seed, self.skip = place.get("seed", run.record["steps"] + 1), place.get("used", 0)

    def fast_floats(self) -> AbstractContextManager[Any]:
        device = self.options.device.type
        return torch.autocast(device, torch.bfloat16, device == "cuda" or torch.cpu._is_avx512_bf16_supported())

    def feed(self, *more: object) -> Iterator[rows.Batch]:
        o = self.options
        return rows.feed(o.ambimt, [o.work, o.direction, f"--states={o.encoder == 'stream'}", *more], o.rows)

    def batches(self) -> Iterator[rows.Batch]:
        """Takes turns among this worker's feeders, each of which has its own share of the pairs."""
        o = self.options
        shares = range(self.rank * o.feeders, (self.rank + 1) * o.feeders)
        common = ("--seed", self.seed, "--shards", o.workers * o.feeders, "--skip", self.skip, f"--closing={o.closing}")
        return map(next, itertools.cycle([self.feed("--shard", share, *common) for share in shares]))

    @torch.no_grad()
    def taught(self, batch: rows.Batch, picked: torch.Tensor, correction: torch.Tensor) -> torch.Tensor | None:
        if (teacher := self.run.teacher) is None:
            return None
        states, bias = self.run.objective.encode(batch.states, batch.source, 0), teacher.bias[picked] + correction
        logits: torch.Tensor = teacher(states, batch.source, batch.target, teacher.table[picked], bias, 0)[0]
        return logits

    def learn(self, batch: rows.Batch) -> None:
        weights, grads = self.run.weights, self.run.grads[self.rank]
        picked, correction = sample_pieces(batch, self.run.sampling, self.options.sampled)
        sampled = ("translator.table", "translator.bias")
        inputs = weights | {name: weights[name].detach()[picked].requires_grad_() for name in sampled}
        with self.fast_floats():
            taught = self.taught(batch, picked, correction)
            loss, entropy = self.objective(
                batch.states, batch.source, batch.target, inputs[sampled[0]], inputs[sampled[1]] + correction, taught
            )
        for name, grad in zip(inputs, torch.autograd.grad(loss, list(inputs.values())), strict=True):
            if name in sampled:
                grads[name].index_add_(0, picked, grad)
            else:
                grads[name] += grad
        self.run.tallies[self.rank, :2] += torch.stack([(batch.target["piece"] >= 0).sum(), entropy]).cpu()
        self.run.tallies[self.rank, 2] = batch.used

    @torch.no_grad()
    def update(self, step: int) -> None:
        o = self.options
        left = o.minutes - self.run.elapsed.value
        rate = o.rate * (max(0.01, min(1, left / o.decay)) if o.decay else 1)
        for name in self.own:
            weight, state, (grad, *others) = (
                self.run.weights[name],
                self.states[name],
                (g[name] for g in self.run.grads),
            )
            for other in others:
                grad += other
                other.zero_()
            with self.fast_floats():
                optimisers.step(name, state, weight.data, grad, rate * min(1, (state.get("steps", 0) + 1) / WARM_UP))
            grad.zero_()
            if name == "translator.table":
                self.run.prior.pull(weight.data, step, rate)
            if step % AVERAGE_EVERY == 0:
                self.run.average[name].lerp_(weight, max(AVERAGE_SHARE, AVERAGE_EVERY / step))

    @torch.no_grad()
    def dev_loss(self) -> float:
        """With the full softmax, on this worker's share of the batches."""
        objective, total, pieces = self.run.objective, 0.0, 0
        table, bias = objective.translator.table, objective.translator.bias
        objective.eval()
        for batch in self.dev[self.rank :: self.options.workers]:
            with self.fast_floats():
                total += float(objective(batch.states, batch.source, batch.target, table, bias, None)[1])
            pieces += int((batch.target["piece"] >= 0).sum())
        objective.train()
        return total / max(1, pieces)

    def save(self, step: int) -> None:
        run = self.run
        own = {
            "names": list(run.weights),
            "states": self.states,
            "seed": self.seed,
            "closing": self.options.closing,
            "used": int(run.tallies[self.rank, 2]),
        }
        replace(self.path, torch.save, own)
        if self.rank > 0:
            return
        files = {
            run.folder / "weights.safetensors": ("translator.", run.weights),
            run.folder / "average.safetensors": ("translator.", run.average),
        }
        if self.options.encoder == "tune":
            files[self.options.work / "encoder.safetensors"] = ("encoder.", run.weights)
        for target, (prefix, weights) in files.items():
            tensors = {
                name.removeprefix(prefix): w.detach().cpu() for name, w in weights.items() if name.startswith(prefix)
            }
            replace(target, save_file, tensors)
        done = {"steps": step, "pieces": int(run.tallies[:, 0].sum()), "minutes": round(run.elapsed.value, 1)}
        record = run.record | {key: round(run.record[key] + value, 1) for key, value in done.items()}
        replace(run.folder / "weights.json", lambda text, path: path.write_text(text), json.dumps(record))

    def train(self) -> None:
        run, o = self.run, self.options
        self.dev = (
            [b.to(o.device) for b in self.feed("--pairs", o.dev, "--source", 256, "--target", 160)] if o.dev else []
        )
        batches, started, reported = self.batches(), time.monotonic(), torch.zeros(2, dtype=torch.float64)
        for step in range(1, 1 << 60):
            while run.take():
                self.learn(next(batches).to(o.device))
            if self.rank == 0:
                run.elapsed.value = (time.monotonic() - started) / 60
                run.stopping.value = 2 * bool(run.stopping.value or run.elapsed.value >= o.minutes)
            run.barrier.wait()
            last = run.stopping.value == 2
            if self.rank == 0:
                run.taken.value, tally = 0, run.tallies[:, :2].sum(0)
            self.update(step)
            run.barrier.wait()
            if last or step % SAVE_EVERY == 0:
                self.save(step)
                dev = self.dev_loss()
                if self.rank == 0:
                    (pieces, loss), reported = tally - reported, tally
                    progress = f"{run.elapsed.value:.1f} min, step {step}, {int(tally[0])} pieces"
                    print(f"{progress}, loss {loss / pieces:.3f}, dev {dev:.3f}", flush=True)
            if last:
                return


def work(rank: int, run: Run) -> None:
    torch.set_flush_denormal(True)
    torch.set_num_threads(max(1, len(os.sched_getaffinity(0)) // run.options.workers))
    Worker(run, rank).train()


def main() -> None:
    run = Run(arguments())
    signal.signal(signal.SIGTERM, lambda *_: setattr(run.stopping, "value", max(1, run.stopping.value)))
    if run.options.workers == 1:
        work(0, run)
    else:
        multiprocessing.spawn(work, (run,), run.options.workers)


if __name__ == "__main__":
    main()
