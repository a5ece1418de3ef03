"""Imported models beside transformers' MarianMTModel, on both back ends."""

import json
import os
import re
import subprocess
from pathlib import Path

import checkpoints
import pytest
import torch
from peers import AMBIMT, ambimt, some_pairs
from transformers import MarianMTModel, MarianTokenizer


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HOME", str(tmp_path / "home"))


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    folder = Path(os.environ.get("AMBIMT_TINY") or tmp_path_factory.mktemp("tiny"))
    return folder if (folder / "config.json").exists() else checkpoints.trained(folder)


def refusal(*arguments):
    done = subprocess.run([AMBIMT, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 1
    return done.stderr


@torch.no_grad()
def compare(folder, tokens, model, lines, *flags):
    """Returns the share of lines on which PyTorch would take every same step, and the mean gap in log-probability."""

    def original(ids):
        return [{0: tokens.eos_token_id, tokens.eos_token_id: 0}.get(i, i) for i in ids]

    same, gaps = 0, []
    decoded = ambimt("models", "decode", "--model", folder, "--pieces", 24, *flags, lines=lines)
    for line, ours in zip(lines, map(json.loads, decoded), strict=True):
        source, output = original(ours["input"]), original([*ours["output"], 0])[:24]
        assert source == tokens(line).input_ids
        previous = [model.config.decoder_start_token_id, *output[:-1]]
        logits = model(input_ids=torch.tensor([source]), decoder_input_ids=torch.tensor([previous])).logits[0].float()
        logits[:, [tokens.pad_token_id, tokens.unk_token_id]] = -torch.inf
        same += logits.argmax(1).tolist() == output
        theirs = logits.log_softmax(1)[range(len(output)), output]
        gaps += (theirs - torch.tensor(ours["log_probs"][:24])).abs().tolist()
    return same / len(lines), sum(gaps) / len(gaps)


@pytest.mark.parametrize("pickled", [False, True])
@pytest.mark.parametrize(
    ("separate", "shape", "more"),
    [
        (False, (64, 2, 128, 2), {}),
        (True, (48, 6, 40, 2), {"activation_function": "gelu", "scale_embedding": False}),
        (False, (32, 4, 64, 1), {"activation_function": "relu", "tie_word_embeddings": False}),
    ],
)
def test_ids_are_equal_and_logits_close(tmp_path, separate, shape, more, pickled):
    pairs = some_pairs(200)
    tokens = checkpoints.tokeniser(tmp_path / "model", pairs, 1500, separate)
    model = checkpoints.new_model(tokens, *shape, init_std=0.1, **more)
    with torch.no_grad():
        for weight in (model.final_logits_bias, *(w for w in model.parameters() if w.dim() == 1)):
            weight += torch.randn_like(weight) * 0.1
        model.get_decoder().embed_tokens.weight[tokens.pad_token_id].normal_(std=0.1)
    checkpoints.round_as_imported(model)
    folder = checkpoints.save(tmp_path / "model", tokens, model, pickled)
    lines = [pair[0] for pair in pairs[:20]] + ["ﾊﾟﾝを３個 😀 鬱買った", ""]
    same, gap = compare(folder, tokens, model, lines, "--backend", "onnx")
    assert same > 0.95 and gap < 1e-4
    assert compare(folder, tokens, model, lines)[1] < 0.02


def test_a_trained_model_gives_pytorchs_output(tiny):
    tokens, model = MarianTokenizer.from_pretrained(tiny), MarianMTModel.from_pretrained(tiny)
    lines = [pair[0] for pair in checkpoints.everyday_pairs()[:1000]]
    assert compare(tiny, tokens, model, lines[:100])[1] < 0.05
    checkpoints.round_as_imported(model)
    same, gap = compare(tiny, tokens, model, lines, "--backend", "onnx")
    print("the same output:", same)
    assert same >= 0.99 and gap < 1e-4
    assert compare(tiny, tokens, model, lines[:100], "--backend", "onnx", "--precision", "fp16")[1] < 0.01


@pytest.mark.parametrize("backend", ["cpu", "onnx"])
def test_features_hold_with_an_imported_model(tiny, tmp_path, backend):
    (tmp_path / "terms.tsv").write_text("魔石\tmana crystal\n", "utf-8")
    cases = {
        "小鳥遊さんは本を買った。": "Takanashi",
        "彼は1億2000万円を送った。": "120( million|,?000,?000)",
        "私はhttps://example.com/a?b=1を見た。": re.escape("https://example.com/a?b=1"),
        "彼は{item}と{item2}を買った😀": "{item2}",
        "彼女は魔石を見つけた。": "mana crystal",
    }
    flags = ["--model", tiny, "--backend", backend, "--glossary", tmp_path / "terms.tsv"]
    outputs = ambimt("translate", *flags, lines=list(cases))
    print(outputs)
    for output, wanted in zip(outputs, cases.values(), strict=True):
        assert len(re.findall(wanted, output)) == 1 and not re.search("QZ|Tanaka|317", output)
        assert len(output) < 80
    assert re.search("bought|buy", outputs[0]) and not outputs[0].endswith("Takanashi")
    assert "book" in ambimt("stream", *flags, lines=["彼は本を買った。"])[0]
    assert re.search("<b>.+</b>", ambimt("translate", "--format", "html", *flags, lines=["彼は<b>本</b>を買った。"])[0])
    assert "猫" in ambimt("translate", *flags, lines=["I like cats."])[0]  # The other direction stays built in.


def test_models_are_listed_imported_again_when_they_change_and_removed(tiny, tmp_path):
    folder = checkpoints.save(
        tmp_path / "m", MarianTokenizer.from_pretrained(tiny), MarianMTModel.from_pretrained(tiny)
    )
    assert "not stated" in "".join(ambimt("models", "add", folder))
    (folder / "README.md").write_text("---\nlicense: mit\n---\n")
    ambimt("translate", "--model", folder, "本です。")
    assert [line.split()[1::3] for line in ambimt("models", "list") if str(folder) in line] == [["ja-en", "mit"]]
    ambimt("models", "remove", folder)
    assert "not imported" in refusal("models", "info", folder)

    weights = folder / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-100])
    assert "cut short" in refusal("translate", "--model", folder, "本です。")
    assert not list((tmp_path / "home").rglob("*.amb*"))


def test_the_hub_is_reached_and_another_architecture_is_refused_by_name():
    assert "BertModel" in refusal("models", "add", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")


def test_the_built_in_model_on_onnx_runtime():
    lines = [pair[0] for pair in some_pairs(30)] + ["小鳥遊さんは{n}に3億円を払った。", "The dog is sleeping."]
    ours = ambimt("translate", lines=lines)
    for precision in ("fp32", "fp16", "int8"):
        theirs = ambimt("translate", "--backend", "onnx", "--precision", precision, lines=lines)
        assert "{n}" in theirs[-2] and "犬" in theirs[-1]
        assert sum(a == b for a, b in zip(ours, theirs, strict=True)) >= len(lines) // 5
    assert "needs an NVIDIA GPU" in refusal("translate", "--backend", "cuda", "本です。")
