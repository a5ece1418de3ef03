"""The weights that a run starts from."""

import json
import re
from pathlib import Path
from typing import Any

import torch
import torch.nn.functional as F
from safetensors.torch import load_file
from torch import Tensor

from network import WIDTH, Translator, depth

SLOTS = range(0xE000, 0xE020)
TUNING = "tuning.0.own.inward.right"


def read_vocabulary(folder: Path) -> dict[str, Any]:
    vocabulary: dict[str, Any] = json.loads((folder / "vocabulary.json").read_text())
    return vocabulary


def grown(weights: dict[str, Tensor], bridge: int = 0, decoder: int = 0, rank: int = 0) -> Translator:
    """The model of these weights, with new layers before the last one up to the given depths,
    and a new tuning of that rank if they have none."""
    rank = len(weights[TUNING]) if TUNING in weights else rank
    old = {stack: depth(weights, stack) for stack in ("bridge", "decoder")}
    new = {"bridge": max(bridge, old["bridge"]), "decoder": max(decoder, old["decoder"])}
    model = Translator(len(weights["table"]), new["bridge"], new["decoder"], rank)
    for stack in old:
        last, moved = re.compile(rf"^{stack}\.{old[stack] - 1}\."), f"{stack}.{new[stack] - 1}."
        weights = {last.sub(moved, name): value for name, value in weights.items()}
    model.load_state_dict(model.state_dict() | weights)
    return model


def whitened(x: Tensor) -> Tensor:
    x = x - x.mean(0)
    values, vectors = torch.linalg.eigh(x.T @ x / len(x))
    return F.normalize(x @ vectors / (values + values.median() * 0.1) ** 0.35 @ vectors.T, dim=1) * WIDTH**0.5


def piece_embeddings(folder: Path) -> Tensor:
    """What the encoder knows of each of a direction's output pieces."""
    embeddings = load_file(folder.parent / "encoder.safetensors")["table"]
    return whitened(embeddings[read_vocabulary(folder)["encoder_ids"]])


@torch.no_grad()
def starting_model(folder: Path, bridge: int, decoder: int, rank: int) -> Translator:
    """This direction's weights; or else the other direction's under a new table; or else fresh ones."""
    if (folder / "weights.safetensors").exists():
        return grown(load_file(folder / "weights.safetensors"), bridge, decoder, rank)
    vocabulary, table = read_vocabulary(folder), piece_embeddings(folder)
    counts = torch.tensor(vocabulary["counts"]) + 1
    for i, piece in enumerate(vocabulary["pieces"]):
        if len(piece) == 1 and ord(piece) in SLOTS:  # The encoder sees all slots alike.
            table[i] = torch.randn(WIDTH)
    own = {"table": table, "bias": (counts / counts.sum()).log() * 0.7}

    other = folder.with_name("-".join(reversed(folder.name.split("-"))))
    if (other / "weights.safetensors").exists():
        weights, theirs = load_file(other / "weights.safetensors"), read_vocabulary(other)
        # The encoder's embeddings are cross-lingual, so the map from them to trained rows carries over.
        used = torch.tensor(theirs["counts"]) > 30
        mapped = table @ torch.linalg.lstsq(piece_embeddings(other)[used], weights["table"][used].float())[0]
        own["table"] = F.normalize(mapped, dim=1) * WIDTH**0.5
        rows = {piece: i for i, piece in enumerate(theirs["pieces"])}
        for i, piece in enumerate(vocabulary["pieces"]):
            if piece in rows:
                own["table"][i] = weights["table"][rows[piece]]
        untuned = {name: weight for name, weight in weights.items() if not name.startswith("tuning.")}
        return grown(untuned | own, bridge, decoder, rank)

    model = Translator(len(table), bridge, decoder, rank)
    # The last attention starts out copying: it looks for the hint piece that follows its own input.
    identity, copier = torch.eye(WIDTH), f"decoder.{decoder - 1}.cross"
    own |= {"span.weight": identity * 0.7, f"{copier}.q.weight": model.previous.weight * 1.5}
    own |= {f"{copier}.k.weight": identity, f"{copier}.v.weight": identity, f"{copier}.out.weight": identity / 2}
    model.load_state_dict(model.state_dict() | own)
    return model
