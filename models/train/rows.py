"""Reads the rows that `ambimt train feed` writes."""

import json
import subprocess
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import IO

import torch
from torch import Tensor

Columns = dict[str, Tensor]

PIECES = 112  # The most that the encoder reads of a training row.


@dataclass
class Batch:
    """Rows of whole examples. Each column is [rows, positions]."""

    source: Columns
    target: Columns
    states: Tensor  # Of no width when the encoder runs here.
    used: int  # How many pairs the feeder has gone through.

    def to(self, device: torch.device) -> "Batch":
        source, target = ({k: v.to(device) for k, v in side.items()} for side in (self.source, self.target))
        return Batch(source, target, self.states.to(device), self.used)


def read(stream: IO[bytes], rows: int) -> Iterator[Batch]:
    """Yields batches of that many rows; the last may have fewer."""
    line = stream.readline()
    if not line:
        raise RuntimeError("the feeder wrote nothing; its message is above")
    header = json.loads(line)
    sizes = [4, *(4 * header[side] * len(header[side + "_columns"]) for side in ("source", "target"))]
    sizes.append(2 * header["source"] * header["width"])

    def columns(data: Tensor, side: str) -> Columns:
        table = data.contiguous().view(torch.int32).long().view(len(data), header[side], -1)
        return {name: table[..., i].contiguous() for i, name in enumerate(header[side + "_columns"])}

    while len(data := bytearray(stream.read(rows * sum(sizes)))) >= sum(sizes):
        whole = torch.frombuffer(data, dtype=torch.uint8)[: len(data) // sum(sizes) * sum(sizes)]
        used, source, target, states = whole.view(-1, sum(sizes)).split(sizes, 1)
        states = states.contiguous().view(torch.bfloat16) if header["width"] else states.bfloat16()
        yield Batch(
            columns(source, "source"),
            columns(target, "target"),
            states.view(len(states), header["source"], header["width"]),
            int(used[-1].view(torch.int32)),
        )


def feed(ambimt: str, arguments: Sequence[object], rows: int) -> Iterator[Batch]:
    command = [ambimt, "train", "feed", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, pipesize=1 << 20) as feeder:
        assert feeder.stdout
        try:
            yield from read(feeder.stdout, rows)
        except GeneratorExit:
            feeder.kill()
            raise
    if feeder.returncode:
        raise RuntimeError("the feeder failed; its message is above")


def in_turn(feeds: Sequence[Iterator[Batch]]) -> Iterator[Batch]:
    """Takes turns among endless feeds, and reads each one's next batch meanwhile."""
    with ThreadPoolExecutor(len(feeds)) as pool:
        ahead = deque(pool.submit(next, feed) for feed in feeds)
        while True:
            for feed in feeds:
                batch = ahead.popleft().result()
                ahead.append(pool.submit(next, feed))
                yield batch


def repeated(batches: Iterator[Batch], delay: int) -> Iterator[Batch]:
    """Yields each batch again after that many others, for a device that outruns its feeders."""
    earlier: deque[Batch] = deque()
    for batch in batches:
        yield batch
        earlier.append(batch)
        if len(earlier) > delay:
            yield earlier.popleft()
