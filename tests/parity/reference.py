"""Greedy decoding in PyTorch fp32, on MiniLM as transformers runs it, beside the int8 kernels.

Usage: reference.py WORK DIRECTION PAIRS.tsv, where WORK has the direction's weights and their export.
"""

import json
import sys
from pathlib import Path

import sacrebleu
import sentencepiece
import torch
from huggingface_hub import hf_hub_download
from peers import AMBIMT, ROOT, ambimt, encoder_pieces, read_pairs
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import LayerNorm, Linear
from transformers import BertModel

sys.path.insert(0, str(ROOT / "models/train"))

import network  # noqa: E402
import rows  # noqa: E402
import start  # noqa: E402

MINILM, LONGEST = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", 120


def original_ids() -> Tensor:
    """For each piece of the cut vocabulary, MiniLM's own id."""
    cut = sentencepiece.SentencePieceProcessor(model_proto=encoder_pieces())
    whole = sentencepiece.SentencePieceProcessor(model_file=hf_hub_download(MINILM, "sentencepiece.bpe.model"))
    pieces = [cut.id_to_piece(i) for i in range(3, len(cut) - 32)] + ["X"] * 16 + ["*"] * 16
    return torch.tensor([3, 0, 2] + [whole.piece_to_id(piece) + 1 for piece in pieces])


def tune(change: network.BlockChange, inward: list[Linear], outward: Linear, norm: LayerNorm, rounded: bool) -> None:
    """With `rounded`, the changed matrices get 7 bits again, as they do when a bundle loads."""
    for part, layers in ((change.inward, inward), (change.outward, [outward])):
        weights, biases = (x.chunk(len(layers)) for x in (part.left @ part.right / 2, part.bias))
        for layer, weight, bias in zip(layers, weights, biases, strict=True):
            layer.weight += weight
            layer.bias += bias
            if rounded:
                step = layer.weight.abs().amax(1, keepdim=True) / 63
                layer.weight.copy_((layer.weight / step).round() * step)
    norm.weight += change.gain
    norm.bias += change.bias


def attend(block: network.Attention, x: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    q, k, v = (y.view(len(y), network.HEADS, -1).transpose(0, 1) for y in (block.q(block.norm(x)), keys, values))
    return x + block.out(torch.nn.functional.scaled_dot_product_attention(q, k, v).flatten())


def greedy(model: network.Translator, memory: Tensor) -> list[int]:
    sources = [(layer.cross.k(memory), layer.cross.v(memory)) for layer in model.decoder]
    pasts, output = torch.empty(len(sources), 2, LONGEST, network.WIDTH), [0]
    for step in range(LONGEST):
        x = (model.table[output[-1]] + model.target_position[step])[None]
        for layer, past, source in zip(model.decoder, pasts, sources, strict=True):
            past[0, step], past[1, step] = layer.own.k(layer.own.norm(x[0])), layer.own.v(layer.own.norm(x[0]))
            x = layer.feed(attend(layer.cross, attend(layer.own, x, *past[:, : step + 1]), *source), 0)
        output.append(int((model.decoder_norm(x) @ model.table.T + model.bias).argmax()))
        if output[-1] == 0:
            return output[1:-1]
    return output[1:]


@torch.inference_mode()
def translate(work: Path, direction: str, pairs: Path, minilm: bool) -> list[str]:
    """Without `minilm`, the encoder has the bundle's own weights. Either way the direction's tuning changes them."""
    bert, ids = BertModel.from_pretrained(MINILM).eval(), original_ids()
    bert.encoder.layer = bert.encoder.layer[:8]
    encoder = network.Encoder(load_file(work / "encoder.safetensors")).eval()
    model = start.grown(load_file(work / direction / "weights.safetensors")).eval()
    for theirs, ours, change in zip(bert.encoder.layer, encoder.layers, model.tuning, strict=False):
        if minilm:
            own, seen = theirs.attention.self, theirs.attention.output
            tune(change.own, [own.query, own.key, own.value], seen.dense, seen.LayerNorm, rounded=False)
            tune(change.feed, [theirs.intermediate.dense], theirs.output.dense, theirs.output.LayerNorm, rounded=False)
        else:
            tune(change.own, [ours.own.q, ours.own.k, ours.own.v], ours.own.out, ours.own.norm, rounded=True)
            tune(change.feed, [ours.feed.up], ours.feed.down, ours.feed.norm, rounded=True)
    pieces, outputs = start.read_vocabulary(work / direction)["pieces"], []
    arguments = [work, direction, "--pairs", pairs, "--states=false", "--source", 320, "--target", 200]
    for batch in rows.feed(str(AMBIMT), arguments, 1):
        for sentence in range(int(batch.source["sentence"].max()) + 1):
            own = batch.source["sentence"][0] == sentence
            source, first = {name: column[:, own] for name, column in batch.source.items()}, int(own.nonzero()[0])
            source["start"], source["end"] = source["start"] - first, source["end"] - first
            states = torch.zeros(1, int(own.sum()), network.WIDTH) if minilm else encoder(source, [])
            if minilm:
                states[source["id"] >= 0] = bert(ids[source["id"][source["id"] >= 0]][None]).last_hidden_state[0]
            found = greedy(model, model.remember(states, source, model.table, 0)[0])
            outputs.append("".join(pieces[i] for i in found).replace("▁", " ").strip())
    return outputs


def decode(*arguments: object) -> list[str]:
    return [json.loads(line)["text"] for line in ambimt("train", "decode", *arguments)]


def same_on_onnx_runtime(work: Path, direction: str, pairs: Path) -> float:
    """The share of equal outputs, for a work folder that holds the weights of its bundles."""
    both = translate(work, direction, pairs, False), decode(work, direction, pairs, "--backend", "onnx")
    return sum(a == b for a, b in zip(*both, strict=True)) / len(both[0])


def compare(work: Path, direction: str, pairs: Path) -> dict[str, float]:
    references = [[pair[direction == "ja-en"] for pair in read_pairs(pairs)]]
    fp32, int8 = translate(work, direction, pairs, True), decode(work, direction, pairs)
    scores = {
        name: sacrebleu.corpus_chrf(outputs, references).score for name, outputs in (("fp32", fp32), ("int8", int8))
    }
    return scores | {"agreement": sacrebleu.corpus_chrf(int8, [fp32]).score}


if __name__ == "__main__":
    print(compare(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3])))
