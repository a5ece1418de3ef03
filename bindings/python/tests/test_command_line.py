import json
import re
import subprocess
import sys

from conftest import ROOT

AMBIMT = str(ROOT / "dist/bin/ambimt")
SRT = "1\r\n00:00:01,000 --> 00:00:02,000\r\n猫が好きです。\r\n"


def ambimt(*arguments, data=b""):
    done = subprocess.run([AMBIMT, *arguments], input=data, capture_output=True)
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def test_one_line_out_for_each_line_in():
    status, output, _ = ambimt("translate", data="\ufeff犬です。\r\n\r\n  The cat.".encode())
    assert status == 0 and re.fullmatch(".*dog.*\r\n\r\n  .*猫.*", output)
    assert [json.loads(line)["source"] for line in ambimt("tokenize", "--json", "犬", "")[1].splitlines()] == ["犬", ""]


def test_another_encoding_must_be_named_and_a_failure_writes_nothing(tmp_path):
    source, target = tmp_path / "in.SRT", tmp_path / "out.srt"
    source.write_bytes(SRT.encode("shift_jis"))
    target.write_text("old")
    status, _, message = ambimt("translate", "-i", source, "-o", target)
    assert status == 1 and "--encoding" in message and target.read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 2
    ambimt("translate", "-i", source, "-o", target, "--encoding", "shift_jis")
    assert target.read_bytes().decode() == SRT.replace("猫が好きです。", "I like cats.")


def test_names_go_round_another_translator(tmp_path, python):
    (tmp_path / "plans").write_text(ambimt("names", "--substitute", "--json", "小鳥遊さんが来た。")[1])
    assert ambimt("names", "--restore", tmp_path / "plans", "Tanaka came.")[1] == "Takanashi came.\n"
    assert "lost 小鳥遊" in ambimt("names", "--restore", tmp_path / "plans", "He came.")[2]
    other = [sys.executable, "-c", "print(input().replace('田中さんが来た。', 'Tanaka came.'))"]
    assert (
        python(ROOT / "examples/python/other_translator.py", *other, text="小鳥遊さんが来た。") == "Takanashi came.\n"
    )


def test_a_replayed_stream_says_when_it_wrote():
    replayed = json.loads(ambimt("stream", "--json", "The cat is black. The dog is white.")[1])
    assert "".join(chunk["text"] for chunk in replayed["chunks"]) == replayed["text"]
    assert replayed["chunks"][0]["read"] <= 4 and replayed["chunks"][-1]["read"] == 8


def test_eval_compares_with_the_default(tmp_path):
    (tmp_path / "pairs.tsv").write_text("猫が好きです。\tI like cats.\n")
    default, ablated = json.loads(ambimt("eval", tmp_path / "pairs.tsv", "--without", "glosses", "--json")[1])
    assert default["chrf"]["value"] == 100 and "difference" in ablated["bleu"]


def test_the_subtitle_example(tmp_path, python):
    (tmp_path / "in.srt").write_bytes(SRT.encode())
    python(ROOT / "examples/python/subtitles.py", tmp_path / "in.srt", tmp_path / "out.srt")
    assert (tmp_path / "out.srt").read_bytes().endswith(b"02,000\r\nI like cats.\r\n")


def test_a_scorer_learns_what_another_translator_gets_wrong(tmp_path):
    english = "There are so many of them in the garden."
    (tmp_path / "pairs.tsv").write_text(
        "".join(f"庭に{a}が{n}匹いる。\t{english}\n" for a in "猫犬" for n in range(30))
    )
    (tmp_path / "outputs").write_text(f"{english}\n" * 30 + "Wrong\n" * 30)
    ambimt("train", "scorer", tmp_path / "own", "--pairs", tmp_path / "pairs.tsv", "--system", tmp_path / "outputs")
    scores = ambimt("score", "--model", tmp_path / "own", "--flag-under", "0.5", "庭に猫がいる。", "庭に犬がいる。")[1]
    assert [line.startswith("[?]") for line in scores.splitlines()] == [False, True]
