"""Pieces beside SentencePiece, and metrics beside sacreBLEU, NLTK, jiwer and SimulEval."""

import importlib.util
import json
import runpy
import statistics
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import jiwer
import pytest
import sacrebleu
import sentencepiece
from nltk.stem.snowball import EnglishStemmer
from nltk.translate import meteor_score, nist_score, ribes_score
from peers import DEV, ambimt, encoder_pieces, own_pairs, read_pairs, some_pairs, write_pairs
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

ODD = ["  two  spaces ", "ｶﾞｷﾞ ＡＢＣ①㍻", "😀😀 x \u200b\u0301", "a▁b▁", "Привет\u3000мир", "\t", "1111111111"]


def test_pieces_are_sentencepieces():
    pairs = own_pairs() + [pair for path in sorted(DEV.glob("*.tsv.zst")) for pair in read_pairs(path)]
    lines = ODD + [side for pair in pairs for side in pair]
    ours = [
        [p["id"] for p in json.loads(line)["pieces"]] for line in ambimt("tokenize", "--pieces", "--json", lines=lines)
    ]
    theirs = sentencepiece.SentencePieceProcessor(model_proto=encoder_pieces()).encode(lines)
    assert [line for line, a, b in zip(lines, ours, theirs, strict=True) if a != b] == []


def translated(tmp_path, to):
    pairs, side = some_pairs(200), int(to == "en")
    outputs = ambimt("translate", "--beam", 1, "--to", to, lines=[pair[1 - side] for pair in pairs])
    (tmp_path / "outputs").write_text("\n".join(outputs) + "\n", "utf-8")
    return (
        [write_pairs(tmp_path / "pairs.tsv", pairs), "--system", tmp_path / "outputs"],
        outputs,
        [pair[side] for pair in pairs],
    )


@pytest.mark.parametrize(("to", "tokeniser", "tolerance"), [("en", "13a", 1e-6), ("ja", "ja-mecab", 1e-6)])
def test_bleu_and_chrf_are_sacrebleus(tmp_path, to, tokeniser, tolerance):
    arguments, outputs, references = translated(tmp_path, to)
    (ours,) = json.loads(ambimt("eval", *arguments, "--to", to, "--json")[0])
    theirs = sacrebleu.corpus_bleu(outputs, [references], tokenize=tokeniser).score
    assert ours["bleu"]["value"] == pytest.approx(theirs, abs=tolerance)
    assert ours["chrf"]["value"] == pytest.approx(sacrebleu.corpus_chrf(outputs, [references]).score, abs=1e-6)


def words(lines, lower=False):
    return [Tokenizer13a()(line.lower() if lower else line).split() for line in lines]


def ribes(output, reference):
    """NLTK's alignment, with Kendall's tau over all pairs, as in the paper. NLTK's own tau counts only runs."""
    places = ribes_score.word_rank_alignment(reference, output)
    pairs = [a < b for i, a in enumerate(places) for b in places[i + 1 :]]
    brevity = min(1, 2.718281828 ** (1 - len(reference) / len(output)))
    return statistics.mean(pairs or [0]) * (len(places) / len(output)) ** 0.25 * brevity**0.1


def test_the_metrics_of_the_paper_on_names(tmp_path):
    arguments, outputs, references = translated(tmp_path, "en")
    _, nist, meteor, our_ribes, ter, wer = map(float, ambimt("eval", "names", *arguments)[1].split()[-6:])
    assert nist == pytest.approx(nist_score.corpus_nist([[r] for r in words(references)], words(outputs)), abs=0.01)
    assert ter == pytest.approx(sacrebleu.corpus_ter(outputs, [references]).score, abs=0.01)
    assert wer == pytest.approx(
        100 * jiwer.wer(*([" ".join(w) for w in words(s)] for s in (references, outputs))), abs=0.01
    )
    lowered = list(zip(words(outputs, lower=True), words(references, lower=True), strict=True))
    options = {"stemmer": EnglishStemmer(), "wordnet": SimpleNamespace(synsets=lambda _: [])}
    theirs = statistics.mean(meteor_score.single_meteor_score(r, o, **options) for o, r in lowered)
    assert meteor == pytest.approx(100 * theirs, abs=0.02)
    assert our_ribes == pytest.approx(100 * statistics.mean(ribes(o, r) for o, r in lowered), abs=0.02)


def simulevals_scorers():
    """Its package imports audio libraries that the two scorers do not need, so their file is run alone."""
    folder = Path(importlib.util.find_spec("simuleval").origin).parent
    with mock.patch.dict(sys.modules, {name: mock.Mock() for name in ("textgrid", "simuleval.evaluator.instance")}):
        names = runpy.run_path(str(folder / "evaluator/scorers/latency_scorer.py"))
    return [names["ALScorer"](), names["LAALScorer"]()]


def test_lagging_is_simulevals(tmp_path):
    pairs, scorers = some_pairs(12), simulevals_scorers()
    theirs = [[], []]
    replays = ambimt("stream", "--json", "--to", "ja", lines=[pair[1] for pair in pairs])
    for (japanese, english), line in zip(pairs, replays, strict=True):
        delays = [chunk["read"] for chunk in json.loads(line)["chunks"] for _ in "".join(chunk["text"].split())]
        lengths = {"source_length": len(english.split()), "reference_length": len("".join(japanese.split()))}
        for scores, scorer in zip(theirs, scorers, strict=True):
            scores.append(scorer.compute(SimpleNamespace(delays=delays, reference=japanese, **lengths)))
    ours = ambimt("eval", "stream", write_pairs(tmp_path / "pairs.tsv", pairs), "--latency", 2)[-1].split()[-2:]
    assert list(map(float, ours)) == pytest.approx(list(map(statistics.mean, theirs)), abs=0.006)
