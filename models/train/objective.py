"""What training minimises: the translation's cross-entropy, and a little for the alignment head."""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from network import MAX_LENGTH, Encoder, Translator
from rows import PIECES, Batch, Columns

ALIGNMENT_WEIGHT, TEACHER_SHARE = 0.04, 0.7


@dataclass(frozen=True)
class Restraints:
    """With `agreement`, a batch runs under two draws of dropout, and pays that much for the
    divergence of their predictions (R-Drop, Liang et al. 2021)."""

    dropout: float = 0
    smoothing: float = 0
    agreement: float = 0


def twice(x: Tensor) -> Tensor:
    return torch.cat([x, x])


def logits_of(decoded: Tensor, table: Tensor, bias: Tensor) -> Tensor:
    spare = -len(table) % 64  # A GPU multiplies aligned matrices several times faster.
    return F.linear(decoded, F.pad(table, (0, 0, 0, spare)))[..., : len(table)].float() + bias


class Objective(nn.Module):
    def __init__(self, translator: Translator, encoder: Encoder | None, restraints: Restraints) -> None:
        super().__init__()
        self.translator, self.encoder, self.restraints = translator, encoder, restraints

    def forward(
        self, states: Tensor, source: Columns, target: Columns, table: Tensor, bias: Tensor, taught: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        """Returns the sum to minimise, and its cross-entropy alone. `taught` is a teacher's logits."""
        r = self.restraints if self.training else Restraints()
        if r.agreement:
            source, target = ({name: twice(column) for name, column in side.items()} for side in (source, target))
            states, taught = twice(states), None if taught is None else twice(taught)
        states = self.encode(self.translator, states, source, r.dropout)
        decoded, attention = self.translator(states, source, target, table, r.dropout)
        loss, entropy = self.wording(decoded, table, bias, target["piece"], taught, r)
        loss = loss + ALIGNMENT_WEIGHT * self.misalignment(attention, source, target)
        return (loss / 2, entropy / 2) if r.agreement else (loss, entropy)

    def encode(self, translator: Translator, states: Tensor, source: Columns, dropout: float) -> Tensor:
        if self.encoder is None:
            return states
        return self.encoder(source, translator.tuning, dropout, PIECES if self.training else MAX_LENGTH)

    def wording(
        self, decoded: Tensor, table: Tensor, bias: Tensor, pieces: Tensor, taught: Tensor | None, r: Restraints
    ) -> tuple[Tensor, Tensor]:
        logs, real = logits_of(decoded, table, bias).log_softmax(-1), pieces >= 0
        loss = entropy = F.nll_loss(logs.flatten(0, 1), pieces.flatten(), ignore_index=-1, reduction="sum")
        if r.smoothing:
            loss = loss.lerp(-(logs.mean(-1) * real).sum(), r.smoothing)
        if taught is not None:
            loss = loss.lerp(-((taught.softmax(-1) * logs).sum(-1) * real).sum(), TEACHER_SHARE)
        if r.agreement:
            a, b = logs.chunk(2)
            loss = loss + r.agreement * (((a.exp() - b.exp()) * (a - b)).sum(-1) * real[: len(a)]).sum()
        return loss, entropy.detach()

    def misalignment(self, attention: Tensor, source: Columns, target: Columns) -> Tensor:
        """A hint counts as the source pieces that it stands for."""
        partner = (source["start"][:, None] < target["end"][..., None]) & (
            target["start"][..., None] < source["end"][:, None]
        )
        return -(((attention * partner).sum(-1) + 1e-3).log() * (target["end"] > target["start"])).sum()


def sample_pieces(batch: Batch, weights: Tensor, size: int) -> tuple[Tensor, Tensor]:
    """Picks the pieces of a sampled softmax, and renumbers the batch's pieces among them.

    All that the batch has are in. The rest come by priority sampling (Duffield et al. 2007), and
    the second result corrects their logits for the chance of being drawn.
    """
    if size >= len(weights):
        return torch.arange(len(weights), device=weights.device), torch.zeros_like(weights)
    weights = F.pad(weights, (0, 1))  # The last entry takes the ids of -1.
    for pieces in (batch.source["piece"], batch.target["piece"]):
        weights[pieces] = torch.inf
    priorities, rows = (weights[:-1] / (1 - torch.rand_like(weights[:-1]))).topk(size + 1)
    rows = rows[:-1]
    local = torch.full_like(weights, -1, dtype=torch.long)
    local[rows] = torch.arange(size, device=rows.device)
    for side in (batch.source, batch.target):
        side["piece"], side["previous"] = local[side["piece"]], local[side["previous"]]
    return rows, -(weights[rows] / priorities[-1]).nan_to_num(1).clamp(max=1).log()
