"""How a step's gradients are found on each kind of device."""

from collections import defaultdict
from collections.abc import Iterator

import torch
from torch import Tensor

import rows
from network import DecoderLayer, EncoderLayer, Layer
from objective import sample_pieces
from optimisers import kind_of
from run import Run, Worker


class CpuWorker(Worker):
    """One process for each core. They take batches until a step has enough, and then each updates
    its share of the weights."""

    warm_up, save_every = 40, 300

    def __init__(self, run: Run, rank: int) -> None:
        # The table is the first worker's. Its update costs about what the next four's do, so those are the last one's.
        by_size, workers = sorted(run.weights, key=lambda name: -run.weights[name].numel()), run.options.workers
        own = [name for i, name in enumerate(by_size) if (workers - 1 if 0 < i < 5 else i % workers) == rank]
        super().__init__(run, rank, own)
        self.objective = torch.compile(run.objective, dynamic=False) if self.options.compile else run.objective
        self.sampling = (run.counts + 3) ** 0.75

    def take(self) -> bool:
        with self.run.taken.get_lock():
            self.run.taken.value += 1
            return bool(self.run.taken.value <= self.options.batches)

    def learn(self, batches: Iterator[rows.Batch]) -> None:
        weights, grads, sampled = self.run.weights, self.run.grads[self.rank], ("table", "bias")
        while self.take():
            batch = next(batches)
            picked, correction = sample_pieces(batch, self.sampling, self.options.sampled)
            inputs = weights | {name: weights[name].detach()[picked].requires_grad_() for name in sampled}
            with self.fast_floats():
                output = inputs["table"], inputs["bias"] + correction, self.taught(batch, picked, correction)
                loss, entropy = self.objective(batch.states, batch.source, batch.target, *output)
            for name, grad in zip(inputs, torch.autograd.grad(loss, list(inputs.values())), strict=True):
                if name in sampled:
                    grads[name].index_add_(0, picked, grad)
                else:
                    grads[name] += grad
            self.tally(batch, entropy)

    def gradients(self) -> Iterator[tuple[str, Tensor, Tensor]]:
        for name in self.own:
            grad, *others = (grads[name] for grads in self.run.grads)
            for other in others:
                grad += other
                other.zero_()
            yield name, self.run.weights[name].data, grad
            grad.zero_()


class GpuWorker(Worker):
    """The layers are so small that launching their kernels would take longer than running them. So a
    step is one CUDA graph, and weights of one kind and shape are updated as one stack."""

    warm_up, save_every = 200, 1000

    def __init__(self, run: Run, rank: int) -> None:
        super().__init__(run, rank, list(run.weights))
        alike = defaultdict(list)
        for name, weight in run.weights.items():
            alike[kind_of(name, weight), weight.shape].append(name)
        self.stacks = [(names, torch.stack([run.weights[name].data for name in names])) for names in alike.values()]
        self.grads = [torch.zeros_like(stack) for _, stack in self.stacks]
        for names, stack in self.stacks:
            for name, weight in zip(names, stack, strict=True):
                run.weights[name].data = weight
        self.graph: torch.cuda.CUDAGraph | None = None
        if self.options.compile:
            self.compile()

    def compile(self) -> None:
        """By parts, so that each kind of layer is compiled once."""
        objective = self.run.objective
        parts = [(m, "forward") for m in objective.modules() if isinstance(m, Layer | DecoderLayer | EncoderLayer)]
        parts += [(objective.translator, "join"), (objective.translator, "begin"), (objective, "wording")]
        for module, method in parts:
            setattr(module, method, torch.compile(getattr(module, method), dynamic=False))

    def differentiate(self, batch: rows.Batch) -> None:
        weights = self.run.weights
        with self.fast_floats():
            output = weights["table"], weights["bias"], self.taught(batch, slice(None), 0)
            loss, entropy = self.run.objective(batch.states, batch.source, batch.target, *output)
        grads = dict(zip(weights, torch.autograd.grad(loss, list(weights.values())), strict=True))
        for (names, _), stacked in zip(self.stacks, self.grads, strict=True):
            torch.stack([grads[name] for name in names], out=stacked)
        self.tally(batch, entropy)

    def record(self, batch: rows.Batch) -> torch.cuda.CUDAGraph:
        self.batch, graph, stream = batch.to(self.options.device), torch.cuda.CUDAGraph(), torch.cuda.Stream()
        torch.cuda.synchronize()
        with torch.cuda.stream(stream):
            self.differentiate(self.batch)  # Compiling cannot be recorded.
        with torch.cuda.graph(graph, stream=stream):
            self.differentiate(self.batch)
        self.run.tallies.zero_()
        return graph

    def learn(self, batches: Iterator[rows.Batch]) -> None:
        batch = next(batches)
        if self.options.device.type != "cuda":
            return self.differentiate(batch)
        self.graph = self.graph or self.record(batch)
        self.batch.states.copy_(batch.states)
        for recorded, side in ((self.batch.source, batch.source), (self.batch.target, batch.target)):
            for name, column in side.items():
                recorded[name].copy_(column)
        self.graph.replay()

    def gradients(self) -> Iterator[tuple[str, Tensor, Tensor]]:
        return ((names[0], stack, grads) for (names, stack), grads in zip(self.stacks, self.grads, strict=True))
