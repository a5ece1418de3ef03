"""The encoder, bridge and decoder. internal/network computes the same from the same names."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from rows import Columns

WIDTH, HEADS, HIDDEN = 384, 6, 1024
MAX_LENGTH, MAX_HINT, KINDS, TAGS = 256, 15, 8, 32


def dropped(x: Tensor, share: float) -> Tensor:
    """Dropout from a draw for each row and one for each column, as one for each element is slow on a CPU."""
    if share == 0:
        return x
    rows, across = (torch.randint(1 << 15, size, device=x.device).int() for size in ((*x.shape[:-1], 1), (WIDTH,)))
    return x * ((rows * (across | 1) >> 6 & 1023) >= round(share * 1024)) / (1 - share)


class Block(nn.Module):
    """A residual step, normalised before (ours) or after (BERT's)."""

    def __init__(self, bert: bool) -> None:
        super().__init__()
        self.bert = bert
        self.norm = nn.LayerNorm(WIDTH, 1e-12 if bert else 1e-5)

    def enter(self, x: Tensor) -> Tensor:
        return x if self.bert else self.norm(x)

    def leave(self, x: Tensor, change: Tensor, dropout: float) -> Tensor:
        x = x + dropped(change, dropout)
        return self.norm(x) if self.bert else x


class Attention(Block):
    def __init__(self, bert: bool = False) -> None:
        super().__init__(bert)
        self.heads = 12 if bert else HEADS
        self.q, self.k, self.v, self.out = (nn.Linear(WIDTH, WIDTH, bias=bert) for _ in range(4))
        nn.init.zeros_(self.out.weight)

    def forward(self, x: Tensor, mask: Tensor, dropout: float, memory: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Returns the new states, and the first head's weights."""
        inner = self.enter(x)
        seen = inner if memory is None else memory
        q, k, v = (
            y.unflatten(-1, (self.heads, -1)).transpose(1, 2) for y in (self.q(inner), self.k(seen), self.v(seen))
        )
        weights = ((q @ k.mT).float() * q.shape[-1] ** -0.5 + mask[:, None]).softmax(-1)
        return self.leave(x, self.out((weights @ v).transpose(1, 2).flatten(2)), dropout), weights[:, 0]


class FeedForward(Block):
    def __init__(self, bert: bool = False) -> None:
        super().__init__(bert)
        hidden = 4 * WIDTH if bert else HIDDEN
        self.up, self.down = nn.Linear(WIDTH, hidden), nn.Linear(hidden, WIDTH)
        nn.init.zeros_(self.down.weight)
        nn.init.zeros_(self.down.bias)

    def forward(self, x: Tensor, dropout: float) -> Tensor:
        hidden = self.up(self.enter(x))
        return self.leave(x, self.down(F.gelu(hidden) if self.bert else F.relu(hidden)), dropout)


class Layer(nn.Module):
    """A new layer changes nothing until it is trained, so a stack can grow in the middle of a run."""

    def __init__(self, bert: bool = False) -> None:
        super().__init__()
        self.own, self.feed = Attention(bert), FeedForward(bert)

    def forward(self, x: Tensor, mask: Tensor, dropout: float) -> Tensor:
        return self.feed(self.own(x, mask, dropout)[0], dropout)


class DecoderLayer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.own, self.cross, self.feed = Attention(), Attention(), FeedForward()

    def forward(self, x: Tensor, own: Tensor, memory: Tensor, cross: Tensor, dropout: float) -> tuple[Tensor, Tensor]:
        x, weights = self.cross(self.own(x, own, dropout)[0], cross, dropout, memory)
        return self.feed(x, dropout), weights


def bias_of(allowed: Tensor) -> Tensor:
    """A mask to add to scores. It is finite, so that rows of padding stay finite too."""
    return torch.where(allowed, 0.0, -50.0 * 1024)


def same_sentence(queries: Columns, keys: Columns) -> Tensor:
    return queries["sentence"][:, :, None] == keys["sentence"][:, None]


def look_up(table: Tensor, ids: Tensor) -> Tensor:
    """A negative id is a row of zeros."""
    return F.embedding(ids.clamp(min=0), table) * (ids >= 0)[..., None]


def look_up_small(table: Tensor, *columns: Tensor) -> Tensor:
    """The same for a sum of rows of a short table, as a product, whose gradient is cheaper on a CPU."""
    rows = torch.arange(len(table), device=table.device)
    return torch.stack([ids[..., None] == rows for ids in columns]).any(0).to(table.dtype) @ table


def sinusoids(scale: float) -> nn.Parameter:
    angles = torch.arange(MAX_LENGTH)[:, None] / 200 ** (torch.arange(WIDTH // 2) / (WIDTH // 2))
    return nn.Parameter(torch.cat([angles.sin(), angles.cos()], 1) * scale)


class Encoder(nn.Module):
    def __init__(self, weights: dict[str, Tensor]) -> None:
        super().__init__()
        self.table, self.positions = (nn.Parameter(torch.empty_like(weights[n])) for n in ("table", "positions"))
        self.norm = nn.LayerNorm(WIDTH, 1e-12)
        self.layers = nn.ModuleList(Layer(bert=True) for _ in range(depth(weights, "layers")))
        self.load_state_dict(weights)

    def forward(self, source: Columns, dropout: float = 0.0) -> Tensor:
        x = self.norm(look_up(self.table, source["id"]) + F.embedding(source["position"], self.positions))
        mask = bias_of(same_sentence(source, source) & (source["id"] >= 0)[:, None])
        for layer in self.layers:
            x = layer(x, mask, dropout)
        return x


def depth(weights: dict[str, Tensor], stack: str) -> int:
    return sum(name.startswith(stack + ".") and name.endswith(".own.q.weight") for name in weights)


class Translator(nn.Module):
    """`table` embeds output, hint and copyable source pieces, and with `bias` is the output layer."""

    def __init__(self, pieces: int, bridge: int, decoder: int) -> None:
        super().__init__()
        self.table, self.bias = nn.Parameter(torch.zeros(pieces, WIDTH)), nn.Parameter(torch.zeros(pieces))
        self.mix = nn.Linear(WIDTH, WIDTH)
        self.span, self.previous = (nn.Linear(WIDTH, WIDTH, bias=False) for _ in range(2))
        self.source_position, self.target_position = sinusoids(0.35), sinusoids(0.7)
        self.hint_position, self.source_kind, self.hint_kind = (
            nn.Parameter(torch.randn(rows, WIDTH) * 0.3) for rows in (MAX_HINT, KINDS, KINDS)
        )
        self.tag = nn.Parameter(torch.zeros(TAGS, WIDTH))
        self.bridge = nn.ModuleList(Layer() for _ in range(bridge))
        self.decoder = nn.ModuleList(DecoderLayer() for _ in range(decoder))
        self.bridge_norm, self.decoder_norm = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)
        nn.init.constant_(self.decoder_norm.weight, 1.3 / WIDTH**0.5)

    def forward(
        self, states: Tensor, source: Columns, target: Columns, table: Tensor, bias: Tensor, dropout: float
    ) -> tuple[Tensor, Tensor]:
        """Returns the logits of the rows in `table`, and the weights of the head that learns alignments."""
        decoded, attention = self.decode(self.remember(states, source, table, dropout), source, target, table, dropout)
        return (decoded.flatten(0, 1) @ table.T).float() + bias, attention

    def remember(self, states: Tensor, source: Columns, table: Tensor, dropout: float) -> Tensor:
        """`table` is the rows of self.table that the pieces in `source` index."""
        at = torch.arange(states.shape[1], device=states.device)
        x = self.mix(dropped(F.layer_norm(states.float(), (WIDTH,)), dropout))
        x = x + F.embedding(source["position"], self.source_position)
        inside = (at >= source["start"][..., None]) & (at < source["end"][..., None])
        hints = self.span(inside / inside.sum(-1, keepdim=True) @ x) + self.previous(look_up(table, source["previous"]))
        hints = hints + look_up_small(self.hint_position, source["position"])
        is_hint = source["id"] < 0
        x = torch.where(is_hint[..., None], hints, x) + look_up(table, source["piece"])
        x = x + look_up_small(torch.cat([self.source_kind, self.hint_kind]), source["kind"] + KINDS * is_hint)
        mask = bias_of(same_sentence(source, source))
        for layer in self.bridge:
            x = layer(x, mask, dropout)
        return self.bridge_norm(x)

    def decode(
        self, memory: Tensor, source: Columns, target: Columns, table: Tensor, dropout: float
    ) -> tuple[Tensor, Tensor]:
        """Returns the states for the output layer, and the weights of the head that learns alignments."""
        x = dropped(look_up(table, target["previous"]), dropout)
        x = x + F.embedding(target["position"], self.target_position)
        x = x + look_up_small(self.tag, target["corpus"], target["style"], target["unfinished"])
        own, cross = bias_of(same_sentence(target, target).tril()), bias_of(same_sentence(target, source))
        watched = []
        for layer in self.decoder:
            x, weights = layer(x, own, memory, cross, dropout)
            watched.append(weights)
        return self.decoder_norm(x), watched[max(0, len(watched) - 2)]
