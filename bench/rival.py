"""CTranslate2 int8 on a model of FuguMT's shape. Its weights are random, since lengths are forced."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
from ctranslate2.specs import common_spec, model_spec, transformer_spec

LAYERS, WIDTH, HIDDEN, HEADS, PIECES = 6, 512, 2048, 8, 32001


def save_model(folder: Path) -> None:
    rng = np.random.default_rng(1)
    spec = transformer_spec.TransformerSpec.from_config(
        LAYERS, HEADS, pre_norm=False, activation=common_spec.Activation.SWISH
    )

    def fill(part: Any, outputs: int, inputs: int) -> None:
        part.weight = rng.standard_normal((outputs, inputs), np.float32) * 0.03
        if isinstance(part, common_spec.LinearSpec):
            part.bias = np.zeros(outputs, np.float32)

    for table in (spec.encoder.embeddings[0], spec.decoder.embeddings, spec.decoder.projection):
        fill(table, PIECES, WIDTH)
        table.weight = spec.encoder.embeddings[0].weight
    for layer in (*spec.encoder.layer, *spec.decoder.layer):
        fill(layer.ffn.linear_0, HIDDEN, WIDTH)
        fill(layer.ffn.linear_1, WIDTH, HIDDEN)
        for attention, widths in ((layer.self_attention, (3, 1)), (getattr(layer, "attention", None), (1, 2, 1))):
            if isinstance(attention, model_spec.LayerSpec):
                for linear, width in zip(attention.linear, widths, strict=True):
                    fill(linear, width * WIDTH, WIDTH)
                for norm in (attention.layer_norm, layer.ffn.layer_norm):
                    norm.gamma, norm.beta = np.ones(WIDTH, np.float32), np.zeros(WIDTH, np.float32)
    vocabulary = ["<unk>", "<s>", "</s>", *map(str, range(3, PIECES))]
    spec.register_source_vocabulary(vocabulary)
    spec.register_target_vocabulary(vocabulary)
    spec.validate()
    spec.optimize("int8")
    folder.mkdir(parents=True, exist_ok=True)
    spec.save(str(folder))


def translator(folder: Path, threads: int, batched: bool) -> Callable[[int, int, int], object]:
    """Returns a function of the number of sentences, their pieces in and out, and the beam."""
    inter, intra = (threads, 1) if batched else (1, threads)
    engine = ctranslate2.Translator(str(folder), compute_type="int8", inter_threads=inter, intra_threads=intra)

    def translate(count: int, pieces: int, beam: int) -> object:
        batch = [[str(3 + (37 * i + 101 * j) % 30000) for j in range(pieces)] for i in range(count)]
        lengths = {"min_decoding_length": pieces, "max_decoding_length": pieces}
        return engine.translate_batch(batch, beam_size=beam, max_batch_size=32, **lengths)

    return translate
