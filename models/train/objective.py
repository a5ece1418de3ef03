"""What training minimises: the translation's cross-entropy, and a little for the alignment head."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from network import Encoder, Translator
from rows import Batch, Columns

ALIGNMENT_WEIGHT, TEACHER_SHARE = 0.04, 0.7


class Objective(nn.Module):
    def __init__(self, translator: Translator, encoder: Encoder | None, dropout: float, smoothing: float) -> None:
        super().__init__()
        self.translator, self.encoder, self.dropout, self.smoothing = translator, encoder, dropout, smoothing

    def forward(
        self, states: Tensor, source: Columns, target: Columns, table: Tensor, bias: Tensor, taught: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        """Returns the sum to minimise, and its cross-entropy alone. `taught` is a teacher's logits."""
        dropout = self.dropout if self.training else 0
        logits, attention = self.translator(self.encode(states, source, dropout), source, target, table, bias, dropout)
        pieces = target["piece"].flatten()
        loss = entropy = F.cross_entropy(logits, pieces, ignore_index=-1, reduction="sum")
        if self.smoothing:
            loss = loss.lerp(((logits.logsumexp(1) - logits.mean(1)) * (pieces >= 0)).sum(), self.smoothing)
        if taught is not None:
            wanted = taught.softmax(1) * (pieces >= 0)[:, None]
            loss = loss.lerp(F.cross_entropy(logits, wanted, reduction="sum"), TEACHER_SHARE)
        # A hint counts as the source pieces that it stands for.
        partner = (source["start"][:, None] < target["end"][..., None]) & (
            target["start"][..., None] < source["end"][:, None]
        )
        missed = -((attention * partner).sum(-1) + 1e-3).log() * (target["end"] > target["start"])
        return loss + ALIGNMENT_WEIGHT * missed.sum(), entropy.detach()

    def encode(self, states: Tensor, source: Columns, dropout: float) -> Tensor:
        return states if self.encoder is None else self.encoder(source, dropout)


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
