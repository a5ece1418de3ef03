"""The recipe, from the committed bundles and back into one."""

import json
import re
import subprocess
import sys

import reference
from peers import AMBIMT, ROOT, ambimt, own_pairs, some_pairs, write_pairs


def test_both_back_ends_follow_pytorch(tmp_path):
    pairs = write_pairs(tmp_path / "pairs.tsv", some_pairs(100))
    ambimt("train", "prepare", tmp_path, write_pairs(tmp_path / "own.tsv", own_pairs()))
    assert reference.compare(tmp_path, "ja-en", pairs)["agreement"] > 80
    assert reference.same_on_onnx_runtime(tmp_path, "ja-en", pairs) >= 0.99


def test_a_short_run_adapts_the_model_and_resumes(tmp_path):
    pairs = write_pairs(tmp_path / "own.tsv", [["猫が好きです。", "Felines delight me."], *own_pairs()[:3]] * 20)
    ambimt("train", "prepare", tmp_path, pairs)
    record = tmp_path / "ja-en/weights.json"
    steps = [json.loads(record.read_text())["steps"]]
    command = [sys.executable, ROOT / "models/train/train.py", tmp_path, "ja-en", "--ambimt", AMBIMT, "--no-compile"]
    for minutes, encoder in ((0.7, "stream"), (0.01, "stream"), (0.01, "frozen")):
        subprocess.run(
            [*command, "--minutes", str(minutes), "--encoder", encoder, "--rows", "2", "--batches", "2"], check=True
        )
        steps.append(json.loads(record.read_text())["steps"])
    assert steps == sorted(set(steps))
    ambimt("train", "export", tmp_path, "ja-en", "--weights", "weights.safetensors")
    assert ambimt("translate", "--model", tmp_path, "猫が好きです。") == ["Felines delight me."]


def test_a_student_learns_from_its_teacher_what_its_pairs_do_not_say(tmp_path):
    def train(work, english, *options):
        ambimt("train", "prepare", work, write_pairs(tmp_path / "own.tsv", [["猫が好きです。", english]] * 20))
        small = ["--no-compile", "--minutes", "0.6", "--rows", "1", "--batches", "2", "--dropout", "0"]
        small += ["--sampled", "30000"]  # All pieces: nothing holds down one that a sample leaves out, such as "Love".
        command = [sys.executable, ROOT / "models/train/train.py", work, "ja-en", "--ambimt", AMBIMT]
        subprocess.run([*command, *small, *options], check=True)

    train(tmp_path / "teacher", "I love cats.", "--decoder", "4")
    train(tmp_path / "student", "I like cats.", "--teacher", tmp_path / "teacher/ja-en/weights.safetensors")
    ambimt("train", "export", tmp_path / "student", "ja-en", "--weights", "weights.safetensors")
    assert ambimt("translate", "--model", tmp_path / "student", "猫が好きです。") == ["I love cats."]


def test_the_gpu_job_runs_on_a_cpu(tmp_path):
    def job(*arguments):
        path = {"PATH": f"{sys.prefix}/bin:/usr/bin:/bin"}
        subprocess.run([ROOT / "models/train/gpu.sh", *map(str, arguments)], check=True, env=path)

    ambimt("train", "prepare", tmp_path / "work", write_pairs(tmp_path / "own.tsv", own_pairs()))
    job("pack", tmp_path / "work", tmp_path / "parts")
    small = ["--minutes", 0.01, "--rows", 2, "--feeders", 2, "--stacked", "--no-compile"]
    job("run", tmp_path / "parts", "en-ja", "--encoder", "tune", "--agreement", 2, "--smoothing", 0.05, *small)
    job("collect", tmp_path / "parts", "en-ja", tmp_path / "out")
    record = tmp_path / "work/en-ja/weights.json"
    before = json.loads(record.read_text())["steps"]
    job("unpack", tmp_path / "out", tmp_path / "work")
    assert json.loads(record.read_text())["steps"] > before
    ambimt("train", "export", tmp_path / "work", "en-ja", "--weights", "weights.safetensors", "--small")
    assert re.search("猫|ネコ|ねこ", ambimt("translate", "--model", tmp_path / "work", "I like cats.")[0])
