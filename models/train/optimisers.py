"""One optimiser for each kind of weight. Each keeps its state in a dictionary, to be saved as it is."""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from network import WIDTH

State = dict[str, Any]
Bases = list[Tensor | None]


def adam_direction(state: State, grad: Tensor, momentum: float, squares: float) -> Tensor:
    if "mean" not in state:
        state.update(mean=torch.zeros_like(grad), square=torch.zeros_like(grad))
    state["mean"].lerp_(grad, 1 - momentum)
    state["square"].mul_(squares).addcmul_(grad, grad, value=1 - squares)
    correction = (1 - squares ** state["steps"]) ** 0.5 / (1 - momentum ** state["steps"])
    direction: Tensor = state["mean"] / state["square"].sqrt().add_(1e-10).div_(correction)
    return direction


def adam(state: State, weight: Tensor, grad: Tensor, rate: float) -> None:
    weight.add_(adam_direction(state, grad, 0.9, 0.98), alpha=-rate)


def by_rows(state: State, weight: Tensor, grad: Tensor, rate: float) -> None:
    """RMSProp with one scale for each row of an embedding table, most of whose rows see little."""
    square: Tensor = state.setdefault("square", grad.new_zeros(len(grad)))
    square.lerp_(torch.linalg.vector_norm(grad, dim=1).square() / grad.shape[1], 0.001)
    scale = (square + square.mean() * 0.05) / (1 - 0.999 ** state["steps"])
    weight.addcmul_(grad, scale.add(1e-30).rsqrt()[:, None], value=-rate)


class Prior:
    """Draws a table toward the nearest linear map of the encoder's embeddings. A row that few sentences
    have would otherwise drift, and keep what those sentences said and little of what its piece means."""

    EVERY, SHARE = 32, 0.02

    def __init__(self, embeddings: Tensor, counts: Tensor) -> None:
        self.features = torch.cat([embeddings, torch.ones_like(counts)[:, None], counts.log1p()[:, None]], 1)
        self.shares = (counts > 0)[:, None] * self.SHARE  # What these pairs do not have, they could not teach again.
        trusted = self.features * (counts.clamp(max=300)[:, None] + 1)
        gram = trusted.T @ self.features
        self.fit = torch.linalg.pinv(gram.double(), hermitian=True).float() @ trusted.T

    def pull(self, table: Tensor, step: int, rate: float) -> None:
        if step % self.EVERY == 0:
            table.lerp_(self.features @ (self.fit @ table), self.shares * rate)


def rotated(x: Tensor, bases: Bases, back: bool = False) -> Tensor:
    left, right = bases
    if left is not None:
        x = (left if back else left.T) @ x
    if right is not None:
        x = x @ (right.T if back else right)
    return x.float()


def refresh_bases(state: State) -> None:
    old = list(state["bases"])
    with torch.autocast(state["device"], enabled=False):
        for side, covariance in enumerate(state["covariances"]):
            if covariance is not None:
                jitter = 1e-9 * torch.eye(len(covariance), device=covariance.device)
                basis = state["bases"][side] = torch.linalg.eigh(covariance / (covariance.trace() + 1e-30) + jitter)[
                    1
                ].contiguous()
                if old[side] is not None:
                    mix = (basis.T @ old[side]).square()
                    state["square"] = mix @ state["square"] if side == 0 else state["square"] @ mix.T
        if "mean" in state:
            state["mean"] = rotated(rotated(state["mean"], old, back=True), state["bases"])


def soap(state: State, weight: Tensor, grad: Tensor, rate: float) -> None:
    """Adam in the eigenbasis of the gradient's covariance (Vyas et al. 2024), on sides up to WIDTH."""
    steps, decay = state["steps"], 0.2
    if steps == 1:
        covariances = [grad.new_zeros(n, n) if n <= WIDTH else None for n in grad.shape]
        state.update(covariances=covariances, bases=[None, None], device=grad.device.type)
    if steps % 4 == 1 or steps < 10:
        for side, covariance in enumerate(state["covariances"]):
            if covariance is not None:
                covariance.lerp_((grad @ grad.T if side == 0 else grad.T @ grad).float(), 0.1)
    if steps % (5 if steps < 30 else 20 if steps < 200 else 48) == 1:
        refresh_bases(state)
    direction = adam_direction(state, rotated(grad, state["bases"]), 0.92, 0.98)
    weight.mul_(1 - rate * decay).add_(rotated(direction, state["bases"], back=True), alpha=-rate)


def muon(state: State, weights: Tensor, grads: Tensor, rate: float) -> None:
    """Momentum made orthogonal (Jordan et al. 2024), for a stack of matrices. It needs only products."""
    momentum, decay, wide = 0.95, 0.15, weights.shape[1] <= weights.shape[2]
    mean: Tensor = state.setdefault("mean", torch.zeros_like(grads))
    x = grads.lerp(mean.lerp_(grads, 1 - momentum), momentum)
    x = F.normalize(x if wide else x.mT, dim=(1, 2))
    for _ in range(5):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    weights.mul_(1 - rate * decay).add_(x if wide else x.mT, alpha=-rate * 0.2 * x.shape[2] ** 0.5)


def kind_of(name: str, weight: Tensor) -> str:
    if name == "table":
        return name
    if name.endswith((".weight", ".left", ".right")) and weight.dim() == 2:
        return "matrix"
    # The decoder's norm carries the scale of the logits, so it is some 15 times smaller.
    return "delicate" if name.startswith(("tuning.", "decoder_norm.")) else "plain"


def step(kind: str, state: State, weight: Tensor, grad: Tensor, rate: float) -> None:
    """`weight` may be a stack of weights of one kind. `rate` is a share of the full learning rate."""
    state["steps"] = state.get("steps", 0) + 1
    if kind == "table":
        by_rows(state, weight.view(-1, WIDTH), grad.view(-1, WIDTH), 0.018 * rate)
    elif kind != "matrix":
        adam(state, weight, grad, (2e-4 if kind == "delicate" else 3e-3) * rate)
    elif weight.dim() == 2:
        soap(state, weight, grad, 1.3e-3 * rate)
    else:
        muon(state, weight, grad, 2e-3 * rate)
