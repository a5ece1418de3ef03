"""What the parity checks share. They also use the test sets in $AMBIMT_DATA/dev, if it is there."""

import os
import subprocess
import zipfile
from compression import zstd
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
AMBIMT = ROOT / "dist/bin/ambimt"
DEV = Path(os.environ.get("AMBIMT_DATA", ROOT.parent / "shared/data")) / "dev"


def ambimt(*arguments: object, lines: list[str] | None = None) -> list[str]:
    text = "".join(line + "\n" for line in lines or [])
    done = subprocess.run([AMBIMT, *map(str, arguments)], input=text.encode(), stdout=subprocess.PIPE, check=True)
    return done.stdout.decode().split("\n")[:-1]


def read_pairs(path: Path) -> list[list[str]]:
    data = zstd.decompress(path.read_bytes()) if path.suffix == ".zst" else path.read_bytes()
    return [line.split("\t") for line in data.decode().rstrip("\n").split("\n")]


def write_pairs(path: Path, pairs: list[list[str]]) -> Path:
    path.write_text("".join("\t".join(pair) + "\n" for pair in pairs), "utf-8")
    return path


def own_pairs() -> list[list[str]]:
    """The benchmark's sentences, with the model's own translations as references."""
    japanese = (ROOT / "bench/sentences.txt").read_text("utf-8").splitlines()
    return [list(pair) for pair in zip(japanese, ambimt("translate", lines=japanese), strict=True)]


def some_pairs(count: int) -> list[list[str]]:
    flores = DEV / "flores-dev.tsv.zst"
    return read_pairs(flores)[:count] if flores.exists() else own_pairs()


def encoder_pieces() -> bytes:
    bundle = ROOT / "models/builtin/encoder.amb"
    entry, header_size = zipfile.ZipFile(bundle).getinfo("pieces.spm"), 30
    return zstd.decompress(
        bundle.read_bytes()[entry.header_offset + header_size + len(entry.filename) :][: entry.compress_size]
    )
