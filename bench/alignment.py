"""eflomal's alignment error on the words and pairs that `ambimt eval align` takes.

Usage: alignment.py GOLD.tsv PAIRS.tsv. It needs `pip install eflomal`.
"""

import sys
import tempfile
import unicodedata
from itertools import accumulate
from pathlib import Path

import eflomal
from timing import ambimt

Links = set[tuple[int, int]]


def grown(forward: Links, backward: Links) -> Links:
    """grow-diag-final-and (Koehn et al. 2003)."""
    links, size = forward & backward, -1
    while size < len(links):
        size = len(links)
        for j, e in sorted((forward | backward) - links):
            free = all(a != j for a, _ in links) or all(b != e for _, b in links)
            if free and any(abs(a - j) <= 1 and abs(b - e) <= 1 for a, b in links):
                links.add((j, e))
    for j, e in sorted(forward | backward):
        if all(a != j and b != e for a, b in links):
            links.add((j, e))
    return links


def parsed(line: str) -> Links:
    return {(int(j), int(e)) for j, e in (link.split("-") for link in line.split())}


def covered(words: list[str], gap: str, token: ambimt.Token) -> list[int]:
    starts = [0, *accumulate(len(word + gap) for word in words)]
    return [i for i, word in enumerate(words) if starts[i] < token.end and token.start < starts[i] + len(word)]


def main() -> None:
    gold, pairs = (
        [line.split("\t") for line in unicodedata.normalize("NFKC", Path(path).read_text("utf-8")).split("\n") if line]
        for path in sys.argv[1:3]
    )
    pairs = [[row[0].replace(" ", ""), row[1]] for row in gold] + pairs
    engine = ambimt.Engine()
    sides = engine.tokenize([p[0] for p in pairs], to="en"), engine.tokenize([p[1] for p in pairs], to="ja")
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("forward", "backward")]
        lemmas = [[" ".join(t.base.replace(" ", "_") for t in r.tokens) for r in side] for side in sides]
        eflomal.Aligner().align(*lemmas, links_filename_fwd=str(files[0]), links_filename_rev=str(files[1]))
        found = [list(map(parsed, path.read_text().split("\n")[: len(gold)])) for path in files]
    for name, join in (("intersection", set.intersection), ("grow-diag-final-and", grown)):
        right = total = 0
        for row, japanese, english, *both in zip(gold, *sides, *found, strict=False):
            links = {
                (a, b)
                for j, e in join(*both)
                for a in covered(row[0].split(), "", japanese.tokens[j])
                for b in covered(row[1].split(), " ", english.tokens[e])
            }
            right, total = right + len(links & parsed(row[2])), total + len(links) + len(parsed(row[2]))
        print(f"{name}: alignment error {1 - 2 * right / total:.3f}")


if __name__ == "__main__":
    main()
