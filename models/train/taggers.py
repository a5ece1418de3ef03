"""Compares sense taggers on a frozen encoder with one whose top layer is fine-tuned.

Usage: taggers.py EXAMPLES.jsonl [WORDS], on the output of `ambimt eval senses --examples`. It takes
the words with the most examples, and tests on a fifth of their sentences. It needs transformers.
"""

import json
import random
import sys
import zlib
from collections import Counter
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LAYERS, WIDTH, SENSES, EACH, EPOCHS = 8, 384, 10, 200, 3
Example = dict[str, Any]


def read(path: Path, words: int) -> list[Example]:
    rows = [row for row in map(json.loads, path.read_text("utf-8").splitlines()) if row["label"] < row["senses"]]
    random.shuffle(rows)
    ranked = [word for word, _ in Counter(row["word"] for row in rows).most_common(words)]
    return [row | {"id": i} for i, word in enumerate(ranked) for row in [r for r in rows if r["word"] == word][:EACH]]


@torch.no_grad()
def batches(rows: list[Example], bert: Any) -> list[dict[str, Tensor]]:
    """Runs all but the top layer once."""
    tokeniser, made = AutoTokenizer.from_pretrained(MINILM), []
    rows = sorted(rows, key=lambda row: len(row["text"]))
    for own in (rows[at : at + 32] for at in range(0, len(rows), 32)):
        pieces = tokeniser([row["text"] for row in own], padding=True, return_offsets_mapping=True, return_tensors="pt")
        ends = [[len(row["text"].encode()[: row[end]].decode()) for end in ("start", "end")] for row in own]
        offsets, spans = pieces.pop("offset_mapping"), torch.tensor(ends)[:, None]
        inside = (offsets[..., 0] < spans[..., 1]) & (offsets[..., 1] > spans[..., 0])
        weights = torch.stack([inside, pieces["attention_mask"]], 1).float()
        columns = {name: torch.tensor([row[name] for row in own]) for name in ("id", "label")}
        states = bert(**pieces).last_hidden_state.float()
        made.append(columns | {"states": states, "pool": weights / weights.sum(2, keepdim=True).clamp(min=1)})
    return made


def accuracy(
    train: list[dict[str, Tensor]], test: list[dict[str, Tensor]], top: Any, hidden: bool, tune: bool
) -> float:
    shared = nn.Sequential(nn.Dropout(0.1), nn.Linear(2 * WIDTH, 128), *([nn.ReLU()] if hidden else []))
    outputs = nn.Parameter(torch.zeros(1 + max(int(b["id"].max()) for b in train), SENSES, 129))
    groups = [{"params": [outputs], "lr": 1e-2}, {"params": list(shared.parameters()), "lr": 1e-3}]
    optimiser = torch.optim.AdamW([*groups, {"params": list(top.requires_grad_(tune).parameters()), "lr": 2e-4}])
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, EPOCHS * len(train))

    def logits(batch: dict[str, Tensor]) -> Tensor:
        if tune or "pooled" not in batch:
            mask = (batch["pool"][:, 1] == 0)[:, None, None] * -1e4
            with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
                states = top(batch["states"], mask)
            batch["pooled"] = (batch["pool"] @ (states[0] if isinstance(states, tuple) else states).float()).flatten(1)
        return (outputs[batch["id"]] @ nn.functional.pad(shared(batch["pooled"]), (0, 1), value=1)[..., None])[..., 0]

    for _ in range(EPOCHS):
        for batch in random.sample(train, len(train)):
            nn.functional.cross_entropy(logits(batch), batch["label"]).backward()
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
    shared.eval()
    with torch.no_grad():
        return float(torch.cat([logits(batch).argmax(1) == batch["label"] for batch in test]).float().mean())


def main() -> None:
    random.seed(1)
    torch.manual_seed(1)
    rows = read(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 60)
    split = [[row for row in rows if (zlib.crc32(row["text"].encode()) % 5 == 0) == held] for held in (False, True)]
    bert = AutoModel.from_pretrained(MINILM).eval()
    top, bert.encoder.layer = bert.encoder.layer[LAYERS - 1], bert.encoder.layer[: LAYERS - 1]
    with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
        train, test = (batches(part, bert) for part in split)
    counts = Counter((row["id"], row["label"]) for row in split[0])
    usual = sum(row["label"] == max(range(SENSES), key=lambda s: counts[row["id"], s]) for row in split[1])
    print(f"{len(split[0])} examples, {len(split[1])} tests; most frequent sense {usual / len(split[1]):.3f}")
    for name, hidden, tune in (
        ("frozen", False, False),
        ("frozen, ReLU", True, False),
        ("top layer tuned", True, True),
    ):
        print(f"{name}: {accuracy(train, test, top, hidden, tune):.3f}", flush=True)


if __name__ == "__main__":
    main()
