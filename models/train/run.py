"""A run's weights and record, and the loop that each of its workers goes through."""

import argparse
import json
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import torch
import torch.multiprocessing as multiprocessing
from safetensors.torch import load_file, save_file
from torch import Tensor

import optimisers
import rows
from network import Encoder
from objective import Objective, Restraints, logits_of
from start import grown, piece_embeddings, read_vocabulary, starting_model

AVERAGE_EVERY, AVERAGE_SHARE = 4, 0.04


def replace(path: Path, write: Callable[[Any, Path], object], value: object) -> None:
    partial = path.with_name(path.name + ".partial")
    write(value, partial)
    partial.replace(path)


class Run:
    """What the workers share."""

    def __init__(self, options: argparse.Namespace) -> None:
        o = self.options = options
        self.folder = o.work / o.direction
        encoder = None if o.encoder == "stream" else Encoder(load_file(o.work / "encoder.safetensors"))
        self.translator = starting_model(self.folder, o.bridge, o.decoder, o.rank if o.encoder == "tune" else 0)
        self.translator.tuning.requires_grad_(o.encoder == "tune")
        objective = Objective(self.translator, encoder, Restraints(o.dropout, o.smoothing, o.agreement))
        self.objective = objective.to(o.device).share_memory()
        self.teacher = o.teacher and grown(load_file(o.teacher)).to(o.device).share_memory()
        self.weights = {name: w for name, w in self.translator.named_parameters() if w.requires_grad}
        self.average = {name: w.detach().clone().share_memory_() for name, w in self.weights.items()}
        self.grads = [
            {n: torch.zeros_like(w).share_memory_() for n, w in self.weights.items()} for _ in range(o.workers)
        ]
        self.counts = torch.tensor(read_vocabulary(self.folder)["counts"], device=o.device).float()
        self.prior = optimisers.Prior(piece_embeddings(self.folder).to(o.device), self.counts)
        saved = self.folder / "weights.json"
        self.record = {"steps": 0, "pieces": 0, "minutes": 0.0} | (
            json.loads(saved.read_text() or "{}") if saved.exists() else {}
        )
        # For each worker: the pieces and the summed loss of this run.
        self.tallies = torch.zeros(o.workers, 2, dtype=torch.float64, device=o.device).share_memory_()
        context = multiprocessing.get_context("spawn")
        self.barrier, self.taken = context.Barrier(o.workers), context.Value("i", 0)
        self.elapsed, self.stopping = context.Value("d", 0), context.Value("b", False)

    def rate(self) -> float:
        o = self.options
        return float(o.rate * (max(0.01, min(1, (o.minutes - self.elapsed.value) / o.decay)) if o.decay else 1))

    def save(self, step: int) -> None:
        for file, trained in (("weights.safetensors", self.weights), ("average.safetensors", self.average)):
            tensors = {name: w.detach().cpu().clone() for name, w in (self.translator.state_dict() | trained).items()}
            replace(self.folder / file, save_file, tensors)
        done = {"steps": step, "pieces": int(self.tallies[:, 0].sum()), "minutes": round(self.elapsed.value, 1)}
        record = self.record | {key: round(self.record[key] + value, 1) for key, value in done.items()}
        replace(self.folder / "weights.json", lambda text, path: path.write_text(text), json.dumps(record))


class Worker(ABC):
    """`own` names the weights that it updates, and `states` is their optimisers'."""

    warm_up: int
    save_every: int

    def __init__(self, run: Run, rank: int, own: list[str]) -> None:
        o = self.options = run.options
        self.run, self.rank, self.own = run, rank, own
        self.path = run.folder / f"optimiser-{'stacked' if o.stacked else f'{rank}-of-{o.workers}'}.pt"
        saved = torch.load(self.path, o.device) if self.path.exists() else {}
        self.states: dict[str, optimisers.State] = saved["states"] if saved.get("names") == list(run.weights) else {}
        # Without a saved place in the shuffle, a new shuffle keeps the same pairs from coming first again.
        place = saved if saved.get("closing", False) == o.closing else {}
        self.seed, self.used = place.get("seed", run.record["steps"] + 1), place.get("used", 0)

    @abstractmethod
    def learn(self, batches: Iterator[rows.Batch]) -> None:
        """Finds this worker's share of a step's gradients."""

    @abstractmethod
    def gradients(self) -> Iterator[tuple[str, Tensor, Tensor]]:
        """Yields each of its weights, or stacks of them, by name and with its gradient."""

    def fast_floats(self) -> AbstractContextManager[Any]:
        device = self.options.device.type
        fast = device == "cuda" or torch.cpu._is_avx512_bf16_supported()
        return torch.autocast(device, torch.bfloat16, fast, cache_enabled=False)

    def feed(self, *more: object) -> Iterator[rows.Batch]:
        o = self.options
        return rows.feed(o.ambimt, [o.work, o.direction, f"--states={o.encoder == 'stream'}", *more], o.rows)

    def batches(self) -> Iterator[rows.Batch]:
        """Each feeder has its own share of the pairs."""
        o = self.options
        shares = range(self.rank * o.feeders, (self.rank + 1) * o.feeders)
        common = ("--seed", self.seed, "--shards", o.workers * o.feeders, "--skip", self.used, f"--closing={o.closing}")
        for batch in rows.in_turn([self.feed("--shard", share, "--pieces", rows.PIECES, *common) for share in shares]):
            self.used = batch.used
            yield batch

    @torch.no_grad()
    def taught(self, batch: rows.Batch, picked: Tensor | slice, correction: Tensor | float) -> Tensor | None:
        if (teacher := self.run.teacher) is None:
            return None
        states, table = self.run.objective.encode(teacher, batch.states, batch.source, 0), teacher.table[picked]
        decoded, _ = teacher(states, batch.source, batch.target, table, 0)
        return logits_of(decoded, table, teacher.bias[picked] + correction)

    def tally(self, batch: rows.Batch, entropy: Tensor) -> None:
        self.run.tallies[self.rank] += torch.stack([(batch.target["piece"] >= 0).sum(), entropy])

    @torch.no_grad()
    def update(self, step: int) -> None:
        run, rate = self.run, self.run.rate()
        for name, weight, grad in self.gradients():
            state, kind = self.states.setdefault(name, {}), optimisers.kind_of(name, run.weights[name])
            with self.fast_floats():
                optimisers.step(kind, state, weight, grad, rate * min(1, (state.get("steps", 0) + 1) / self.warm_up))
        if "table" in self.own:
            run.prior.pull(run.weights["table"].data, step, rate)
        if step % AVERAGE_EVERY == 0:
            averages, weights = ([side[name] for name in self.own] for side in (run.average, run.weights))
            torch._foreach_lerp_(averages, weights, max(AVERAGE_SHARE, AVERAGE_EVERY / step))

    @torch.no_grad()
    def dev_loss(self, batches: list[rows.Batch]) -> float:
        """With the full softmax."""
        objective, table, bias = self.run.objective, self.run.translator.table, self.run.translator.bias
        objective.eval()
        with self.fast_floats(), torch.compiler.set_stance("force_eager"):
            total = sum(float(objective(b.states, b.source, b.target, table, bias, None)[1]) for b in batches)
        objective.train()
        return total / max(1, sum(int((b.target["piece"] >= 0).sum()) for b in batches))

    def save(self) -> None:
        own = {"names": list(self.run.weights), "states": self.states, "seed": self.seed, "used": self.used}
        replace(self.path, torch.save, own | {"closing": self.options.closing})

    def train(self) -> None:
        run, o, leads = self.run, self.options, self.rank == 0
        pairs = self.feed("--pairs", o.dev, "--source", 256, "--target", 160) if o.dev and leads else []
        dev, batches, started = [b.to(o.device) for b in pairs], self.batches(), time.monotonic()
        batches = rows.repeated(batches, o.repeat) if o.repeat else batches
        reported = torch.zeros_like(run.tallies[0])
        for step in range(1, 1 << 60):
            self.learn(batches)
            if leads:
                run.elapsed.value = (time.monotonic() - started) / 60
                run.stopping.value = 2 * bool(run.stopping.value or run.elapsed.value >= o.minutes)
            run.barrier.wait()
            last = run.stopping.value == 2
            if leads:
                run.taken.value, tally = 0, run.tallies.sum(0)
            self.update(step)
            run.barrier.wait()
            if last or step % self.save_every == 0:
                self.save()
                if leads:
                    run.save(step)
                    (pieces, loss), reported = tally - reported, tally
                    progress = f"{run.elapsed.value:.1f} min, step {step}, {int(tally[0])} pieces"
                    print(f"{progress}, loss {loss / pieces:.3f}, dev {self.dev_loss(dev):.3f}", flush=True)
            if last:
                return
