"""A Marian model of FuguMT's shape, for ambimt and CTranslate2 int8. Its weights are random; lengths are forced.

Run by itself with a folder, threads, batch and beam, it serves CTranslate2 as `ambimt bench` serves ambimt.
"""

import io
import json
import sys
import time
from pathlib import Path

import ctranslate2

LAYERS, WIDTH, HIDDEN, HEADS, VOCABULARY, PIECES = 6, 512, 2048, 8, 32001, 25
KANJI = [chr(0x4E00 + i) for i in range(200)]


def sentence(number: int) -> str:
    """With the opening space and the end, it has PIECES pieces."""
    return "".join(KANJI[(37 * number + 101 * i) % len(KANJI)] for i in range(PIECES - 2))


def save_checkpoint(folder: Path) -> None:
    import numpy as np
    import sentencepiece
    from safetensors.numpy import save_file

    rng, tensors = np.random.default_rng(1), {}
    tensors["model.shared.weight"] = rng.standard_normal((VOCABULARY, WIDTH), np.float32) * 0.03
    for stack, attentions in (("encoder", ["self_attn"]), ("decoder", ["self_attn", "encoder_attn"])):
        shapes = {"fc1": (HIDDEN, WIDTH), "fc2": (WIDTH, HIDDEN)}
        shapes |= {f"{name}.{part}_proj": (WIDTH, WIDTH) for name in attentions for part in ("q", "k", "v", "out")}
        for layer in (f"model.{stack}.layers.{i}" for i in range(LAYERS)):
            for name, shape in shapes.items():
                tensors[f"{layer}.{name}.weight"] = rng.standard_normal(shape, np.float32) * 0.03
                tensors[f"{layer}.{name}.bias"] = np.zeros(shape[0], np.float32)
            for name in (*attentions, "final"):
                tensors[f"{layer}.{name}_layer_norm.weight"] = np.ones(WIDTH, np.float32)
                tensors[f"{layer}.{name}_layer_norm.bias"] = np.zeros(WIDTH, np.float32)
    folder.mkdir(parents=True, exist_ok=True)
    save_file(tensors, folder / "model.safetensors")
    pieces, written = ["</s>", "<unk>", "▁", *KANJI], io.BytesIO()
    settings = {"vocab_size": len(KANJI) + 4, "max_sentencepiece_length": 1, "character_coverage": 1, "minloglevel": 2}
    sentencepiece.SentencePieceTrainer.train(sentence_iterator=iter(KANJI), model_writer=written, **settings)
    for side in ("source", "target"):
        (folder / f"{side}.spm").write_bytes(written.getvalue())
    pieces += [f"▁w{i}" for i in range(len(pieces), VOCABULARY - 1)] + ["<pad>"]
    (folder / "vocab.json").write_text(json.dumps({piece: i for i, piece in enumerate(pieces)}))
    sizes = {"layers": LAYERS, "attention_heads": HEADS, "ffn_dim": HIDDEN}
    config = {f"{stack}_{name}": size for stack in ("encoder", "decoder") for name, size in sizes.items()}
    config |= {"d_model": WIDTH, "decoder_start_token_id": VOCABULARY - 1, "scale_embedding": True}
    (folder / "config.json").write_text(json.dumps(config | {"model_type": "marian", "activation_function": "swish"}))


def convert(checkpoint: Path, folder: Path) -> None:
    import numpy as np
    from ctranslate2.specs import common_spec, transformer_spec
    from safetensors.numpy import load_file

    tensors = load_file(checkpoint / "model.safetensors")
    activation = common_spec.Activation.SWISH
    spec = transformer_spec.TransformerSpec.from_config(LAYERS, HEADS, pre_norm=False, activation=activation)
    for table in (spec.encoder.embeddings[0], spec.decoder.embeddings, spec.decoder.projection):
        table.weight = tensors["model.shared.weight"]
    for stack in ("encoder", "decoder"):
        for i, layer in enumerate(getattr(spec, stack).layer):
            own = layer.self_attention
            linears = [(layer.ffn.linear_0, ["fc1"]), (layer.ffn.linear_1, ["fc2"])]
            linears += zip(own.linear, [[f"self_attn.{p}_proj" for p in "qkv"], ["self_attn.out_proj"]], strict=True)
            norms = [(layer.ffn.layer_norm, "final"), (own.layer_norm, "self_attn")]
            if stack == "decoder":
                groups = [[f"encoder_attn.{p}_proj" for p in group] for group in ("q", "kv", ["out"])]
                linears += zip(layer.attention.linear, groups, strict=True)
                norms.append((layer.attention.layer_norm, "encoder_attn"))
            prefix = f"model.{stack}.layers.{i}."
            for linear, names in linears:
                parts = ([tensors[f"{prefix}{name}.{part}"] for name in names] for part in ("weight", "bias"))
                linear.weight, linear.bias = map(np.concatenate, parts)
            for norm, name in norms:
                norm.gamma, norm.beta = (tensors[f"{prefix}{name}_layer_norm.{part}"] for part in ("weight", "bias"))
    vocabulary = list(json.loads((checkpoint / "vocab.json").read_text()))
    spec.register_source_vocabulary(vocabulary)
    spec.register_target_vocabulary(vocabulary)
    spec.config.decoder_start_token = "<pad>"
    spec.validate()
    spec.optimize("int8")
    folder.mkdir(parents=True, exist_ok=True)
    spec.save(str(folder))


def serve(folder: str, threads: int, batch: int, beam: int) -> None:
    inter, intra = (threads, 1) if batch > 1 else (1, threads)
    engine = ctranslate2.Translator(folder, compute_type="int8", inter_threads=inter, intra_threads=intra)
    lengths = {"min_decoding_length": PIECES, "max_decoding_length": PIECES}
    for job in sys.stdin:
        start, sources = time.perf_counter(), [["▁", *own, "</s>"] for own in job.split()]
        engine.translate_batch(sources, beam_size=beam, max_batch_size=batch, **lengths)
        print(1000 * (time.perf_counter() - start), flush=True)


if __name__ == "__main__":
    serve(sys.argv[1], *map(int, sys.argv[2:5]))
