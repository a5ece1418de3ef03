import json
import os
import subprocess
import sys

from peers import ROOT


def test_the_ray_example_on_a_local_cluster(tmp_path):
    (tmp_path / "corpus.txt").write_text("猫が好きです。\n" * 300, "utf-8")
    environment = os.environ | {
        "PYTHONPATH": str(ROOT / "bindings/python"),
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_ADDRESS": "local",
    }
    command = [sys.executable, ROOT / "examples/python/ray_corpus.py", tmp_path / "corpus.txt", tmp_path / "out"]
    subprocess.run(command, check=True, env=environment, timeout=600)
    lines = [line for path in (tmp_path / "out").iterdir() for line in path.read_text("utf-8").splitlines()]
    assert [json.loads(line)["text"] for line in lines] == ["I like cats."] * 300
