"""Marian checkpoints as transformers saves them: random ones, and a tiny one that really translates."""

import io
import itertools
import json
import os
import random
from pathlib import Path

import sentencepiece
import torch
from peers import DEV, ambimt, read_pairs
from transformers import MarianConfig, MarianMTModel, MarianTokenizer


def tokeniser(folder: Path, pairs: list[list[str]], size: int, separate: bool) -> MarianTokenizer:
    folder.mkdir(parents=True, exist_ok=True)
    sides = []
    for name, lines in zip(("source", "target"), zip(*pairs, strict=True), strict=True):
        written = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(lines),
            model_writer=written,
            vocab_size=size,
            hard_vocab_limit=False,
            character_coverage=0.999,
            required_chars="QZ0123456789",
            minloglevel=2,
        )
        (folder / f"{name}.spm").write_bytes(written.getvalue())
        model = sentencepiece.SentencePieceProcessor(model_proto=written.getvalue())
        sides.append([model.id_to_piece(i) for i in range(3, len(model))])
    # OPUS-MT's order, or with separate vocabularies one where the end is not first.
    lists = [["<unk>", "<pad>", "</s>", *side] for side in sides]
    if not separate:
        lists = [["</s>", "<unk>", *dict.fromkeys(sides[0] + sides[1]), "<pad>"]]
    for name, pieces in zip(("vocab.json", "target_vocab.json"), lists, strict=False):
        (folder / name).write_text(json.dumps({piece: i for i, piece in enumerate(pieces)}))
    files = [str(folder / name) for name in ("source.spm", "target.spm", "vocab.json", "target_vocab.json")]
    return MarianTokenizer(*files[: 3 + separate], separate_vocabs=separate)


def new_model(tokens: MarianTokenizer, width: int, heads: int, hidden: int, layers: int, **more) -> MarianMTModel:
    torch.manual_seed(1)
    sizes = {"attention_heads": heads, "ffn_dim": hidden, "layers": layers}
    settings = {f"{stack}_{name}": size for stack in ("encoder", "decoder") for name, size in sizes.items()}
    settings |= {
        "vocab_size": len(tokens.encoder),
        "decoder_vocab_size": len(tokens.target_encoder if tokens.separate_vocabs else tokens.encoder),
        "share_encoder_decoder_embeddings": not tokens.separate_vocabs,
        "decoder_start_token_id": tokens.pad_token_id,
        "pad_token_id": tokens.pad_token_id,
        "eos_token_id": tokens.eos_token_id,
        "forced_eos_token_id": None,
        "scale_embedding": True,
        "activation_function": "swish",
        "dropout": 0.0,
    }
    return MarianMTModel(MarianConfig(d_model=width, **settings | more)).eval()


@torch.no_grad()
def round_as_imported(model: MarianMTModel) -> None:
    """Gives a model the 7-bit weights that its bundle will have."""
    for weight in model.parameters():
        if weight.dim() == 2:
            step = weight.abs().amax(1, keepdim=True).clamp(min=1e-30) / 63
            weight.copy_((weight / step).round() * step)


def save(folder: Path, tokens: MarianTokenizer, model: MarianMTModel, pickled: bool = False) -> Path:
    tokens.save_pretrained(folder)
    model.save_pretrained(folder)
    if pickled:  # transformers 5 no longer writes this format, which is the state dictionary through torch.save.
        (folder / "model.safetensors").unlink()
        state = model.state_dict()
        name = "model.decoder.layers.0.fc1.weight"
        state[name] = state[name].T.contiguous().T
        torch.save(state, folder / "pytorch_model.bin")
    return folder


def everyday_pairs() -> list[list[str]]:
    """Made-up sentences as the built-in model translates them, or Tatoeba's, which take minutes to learn.

    The latter are used when AMBIMT_TINY names a folder to keep the model in.
    """
    tatoeba = DEV.parent / "train/tatoeba.tsv.zst"
    if tatoeba.exists() and "AMBIMT_TINY" in os.environ:
        return [pair for pair in read_pairs(tatoeba) if len(pair[0]) <= 14 and len(pair[1]) <= 45]
    who = ["私は", "彼は", "彼女は", "田中さんは", "山田さんは", "トムは", "先生は"]
    what = ["本を", "犬を", "車を", "りんごを", "手紙を", "317円を", "石を", "QZ1Qを"]
    does = ["買った。", "見た。", "見つけた。", "送った。", "持っている。", "買いますか？"]
    japanese = ["".join(parts) for parts in itertools.product(who, ["", "昨日", "公園で"], what, does)]
    return [list(pair) for pair in zip(japanese, ambimt("translate", "--beam", 1, lines=japanese), strict=True)]


def trained(folder: Path) -> Path:
    pairs, rng = everyday_pairs(), random.Random(1)
    tokens = tokeniser(folder, pairs, 3000, separate=False)
    model = new_model(tokens, 128, 4, 256, 2, init_std=0.04).train()
    steps = min(2500, len(pairs) // 3)
    optimiser = torch.optim.Adam(model.parameters(), 2e-3, (0.9, 0.98))
    for step in range(steps):
        optimiser.param_groups[0]["lr"] = 2e-3 * min((step + 1) / 100, 1 - step / steps)
        sources, targets = zip(*rng.sample(pairs, 64), strict=True)
        batch = tokens(list(sources), text_target=list(targets), padding=True, return_tensors="pt")
        batch["labels"][batch["labels"] == tokens.pad_token_id] = -100
        with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
            model(**batch).loss.backward()
        optimiser.step()
        optimiser.zero_grad()
    return save(folder, tokens, model.eval())
