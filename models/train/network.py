"""The encoder, bridge and decoder. internal/network computes the same from the same names."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from rows import Columns

WIDTH, HEADS, HIDDEN = 384, 6, 1024
ENCODER_LAYERS, ENCODER_HEADS, ENCODER_HIDDEN = 8, 12, 1536
MAX_LENGTH, MAX_HINT, KINDS, TAGS = 256, 15, 8, 32


def dropped(x: Tensor, share: float) -> Tensor:
    """Dropout from a draw for each row and one for each column, as one for each element is slow on a CPU."""
    if share == 0:
        return x
    rows, across = (torch.randint(1 << 15, size, device=x.device).int() for size in ((*x.shape[:-1], 1), (WIDTH,)))
    return x * ((rows * (across | 1) >> 6 & 1023) >= round(share * 1024)) / (1 - share)


def attention_weights(q: Tensor, k: Tensor, mask: Tensor) -> Tensor:
    weights: Tensor = ((q @ k.mT).float() * q.shape[-1] ** -0.5 + mask).softmax(-1)
    return weights


def attend(parts: tuple[Tensor, ...], heads: int, mask: Tensor) -> Tensor:
    """`parts` are the queries, keys and values."""
    q, k, v = (y.unflatten(-1, (heads, -1)).transpose(1, 2) for y in parts)
    if q.is_cuda:
        return F.scaled_dot_product_attention(q, k, v, mask[:, None].to(q.dtype)).transpose(1, 2).flatten(2)
    return (attention_weights(q, k, mask[:, None]) @ v).transpose(1, 2).flatten(2)


def joined(*layers: nn.Linear) -> Tensor:
    return torch.cat([layer.weight for layer in layers])


class Attention(nn.Module):
    def __init__(self, bias: bool = False) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH)
        self.q, self.k, self.v, self.out = (nn.Linear(WIDTH, WIDTH, bias=bias) for _ in range(4))
        nn.init.zeros_(self.out.weight)

    def forward(self, x: Tensor, mask: Tensor, dropout: float) -> Tensor:
        parts = F.linear(self.norm(x), joined(self.q, self.k, self.v)).chunk(3, -1)
        return x + dropped(self.out(attend(parts, HEADS, mask)), dropout)


class SourceAttention(Attention):
    def look(self, x: Tensor, memory: Tensor, mask: Tensor, dropout: float) -> tuple[Tensor, Tensor, Tensor]:
        """Returns the new states, and the first head's queries and keys."""
        q, (k, v) = self.q(self.norm(x)), F.linear(memory, joined(self.k, self.v)).chunk(2, -1)
        first = slice(WIDTH // HEADS)
        return x + dropped(self.out(attend((q, k, v), HEADS, mask)), dropout), q[..., first], k[..., first]


class FeedForward(nn.Module):
    def __init__(self, hidden: int = HIDDEN) -> None:
        super().__init__()
        self.norm, self.up, self.down = nn.LayerNorm(WIDTH), nn.Linear(WIDTH, hidden), nn.Linear(hidden, WIDTH)
        nn.init.zeros_(self.down.weight)
        nn.init.zeros_(self.down.bias)

    def forward(self, x: Tensor, dropout: float) -> Tensor:
        return x + dropped(self.down(F.relu(self.up(self.norm(x)))), dropout)


class Layer(nn.Module):
    """A new layer changes nothing until it is trained, so a stack can grow in the middle of a run."""

    def __init__(self) -> None:
        super().__init__()
        self.own, self.feed = Attention(), FeedForward()

    def forward(self, x: Tensor, mask: Tensor, dropout: float) -> Tensor:
        return self.feed(self.own(x, mask, dropout), dropout)


class DecoderLayer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.own, self.cross, self.feed = Attention(), SourceAttention(), FeedForward()

    def forward(self, x: Tensor, own: Tensor, memory: Tensor, cross: Tensor, dropout: float) -> tuple[Tensor, ...]:
        x, queries, keys = self.cross.look(self.own(x, own, dropout), memory, cross, dropout)
        return self.feed(x, dropout), queries, keys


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


class Change(nn.Module):
    """What a direction adds to a linear layer of the encoder: `left @ right / 2`, and a bias."""

    def __init__(self, inputs: int, outputs: int, rank: int) -> None:
        super().__init__()
        self.left, self.right = nn.Parameter(torch.zeros(outputs, rank)), nn.Parameter(torch.randn(rank, inputs) / 20)
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, x: Tensor, *layers: nn.Linear) -> Tensor:
        bias = torch.cat([layer.bias for layer in layers]) + self.bias
        return F.linear(x, joined(*layers) + self.left @ self.right / 2, bias)


class BlockChange(nn.Module):
    def __init__(self, inward: int, outward: int, rank: int) -> None:
        super().__init__()
        self.inward, self.outward = Change(WIDTH, inward, rank), Change(outward, WIDTH, rank)
        self.gain, self.bias = (nn.Parameter(torch.zeros(WIDTH)) for _ in range(2))

    def normalise(self, x: Tensor, norm: nn.LayerNorm) -> Tensor:
        return F.layer_norm(x, (WIDTH,), norm.weight + self.gain, norm.bias + self.bias, 1e-12)


class LayerChange(nn.Module):
    def __init__(self, rank: int) -> None:
        super().__init__()
        self.own, self.feed = BlockChange(3 * WIDTH, WIDTH, rank), BlockChange(ENCODER_HIDDEN, ENCODER_HIDDEN, rank)


class EncoderLayer(nn.Module):
    """BERT's, which normalises after each block."""

    def __init__(self) -> None:
        super().__init__()
        self.own, self.feed = Attention(bias=True), FeedForward(ENCODER_HIDDEN)

    def forward(self, x: Tensor, mask: Tensor, change: LayerChange, dropout: float) -> Tensor:
        own, feed = self.own, self.feed
        seen = attend(change.own.inward(x, own.q, own.k, own.v).chunk(3, -1), ENCODER_HEADS, mask)
        x = change.own.normalise(x + dropped(change.own.outward(seen, own.out), dropout), own.norm)
        hidden = F.gelu(change.feed.inward(x, feed.up))
        return change.feed.normalise(x + dropped(change.feed.outward(hidden, feed.down), dropout), feed.norm)


class Encoder(nn.Module):
    """Its own weights are never trained: heads and users' lexicons depend on them."""

    def __init__(self, weights: dict[str, Tensor]) -> None:
        super().__init__()
        self.table, self.positions = (nn.Parameter(torch.empty_like(weights[n])) for n in ("table", "positions"))
        self.norm = nn.LayerNorm(WIDTH, 1e-12)
        self.layers = nn.ModuleList(EncoderLayer() for _ in range(ENCODER_LAYERS))
        self.load_state_dict(weights)
        self.unchanged = LayerChange(1)
        self.requires_grad_(False)

    def forward(self, source: Columns, tuning: nn.ModuleList, dropout: float = 0.0, pieces: int = MAX_LENGTH) -> Tensor:
        """No row of `source` may have more than that many pieces beside its hints."""
        x, mask, places = self.begin(source, pieces, dropout)
        for layer, change in zip(self.layers, tuning or [self.unchanged] * ENCODER_LAYERS, strict=True):
            x = layer(x, mask, change, dropout)
        return x.gather(1, places[..., None].expand(-1, -1, WIDTH))

    def begin(self, source: Columns, pieces: int, dropout: float) -> tuple[Tensor, Tensor, Tensor]:
        """Leaves the hints out. The last result is where each position of `source` has gone."""
        real = source["id"] >= 0
        order = (~real).int().argsort(dim=1, stable=True)[:, :pieces]
        own = {name: source[name].where(real, -1).gather(1, order) for name in ("id", "position", "sentence")}
        x = self.norm(look_up(self.table, own["id"]) + look_up(self.positions, own["position"]))
        return dropped(x, dropout), bias_of(same_sentence(own, own)), (real.cumsum(1) - 1).clamp(min=0)


def depth(weights: dict[str, Tensor], stack: str) -> int:
    return sum(name.startswith(stack + ".") and name.endswith(".own.q.weight") for name in weights)


class Translator(nn.Module):
    """`table` embeds output, hint and copyable source pieces, and with `bias` is the output layer.
    `tuning` changes the encoder for this direction, and is empty at rank 0."""

    def __init__(self, pieces: int, bridge: int, decoder: int, rank: int = 0) -> None:
        super().__init__()
        self.table, self.bias = nn.Parameter(torch.zeros(pieces, WIDTH)), nn.Parameter(torch.zeros(pieces))
        self.tuning = nn.ModuleList(LayerChange(rank) for _ in range(ENCODER_LAYERS if rank else 0))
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
        self, states: Tensor, source: Columns, target: Columns, table: Tensor, dropout: float
    ) -> tuple[Tensor, Tensor]:
        """Returns the states for the output layer, and the weights of the head that learns alignments.
        `table` is the rows of self.table that the pieces in `source` and `target` index."""
        memory = self.remember(states, source, table, dropout)
        x, own, cross = self.begin(source, target, table, dropout)
        watched = []
        for layer in self.decoder:
            x, queries, keys = layer(x, own, memory, cross, dropout)
            watched.append((queries, keys))
        return self.decoder_norm(x), attention_weights(*watched[max(0, len(watched) - 2)], cross)

    def remember(self, states: Tensor, source: Columns, table: Tensor, dropout: float) -> Tensor:
        x, mask = self.join(states, source, table, dropout)
        for layer in self.bridge:
            x = layer(x, mask, dropout)
        return self.bridge_norm(x)

    def join(self, states: Tensor, source: Columns, table: Tensor, dropout: float) -> tuple[Tensor, Tensor]:
        """Returns the source and its hints as the bridge reads them, and their mask."""
        at = torch.arange(states.shape[1], device=states.device)
        x = self.mix(dropped(F.layer_norm(states.float(), (WIDTH,)), dropout))
        x = x + F.embedding(source["position"], self.source_position)
        inside = (at >= source["start"][..., None]) & (at < source["end"][..., None])
        hints = self.span(inside / inside.sum(-1, keepdim=True) @ x) + self.previous(look_up(table, source["previous"]))
        hints = hints + look_up_small(self.hint_position, source["position"])
        is_hint = source["id"] < 0
        x = torch.where(is_hint[..., None], hints, x) + look_up(table, source["piece"])
        x = x + look_up_small(torch.cat([self.source_kind, self.hint_kind]), source["kind"] + KINDS * is_hint)
        return x, bias_of(same_sentence(source, source))

    def begin(self, source: Columns, target: Columns, table: Tensor, dropout: float) -> tuple[Tensor, Tensor, Tensor]:
        """Returns what the decoder reads, and its masks on itself and on the source."""
        x = dropped(look_up(table, target["previous"]), dropout)
        x = x + F.embedding(target["position"], self.target_position)
        x = x + look_up_small(self.tag, target["corpus"], target["style"], target["unfinished"])
        return x, bias_of(same_sentence(target, target).tril()), bias_of(same_sentence(target, source))
