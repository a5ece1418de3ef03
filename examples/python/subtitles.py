"""Translates an SRT or WebVTT file. Usage: subtitles.py INPUT OUTPUT [GLOSSARY]"""

import sys
from pathlib import Path

import ambimt


def main(source: Path, target: Path, glossary: Path | None = None) -> None:
    with ambimt.Engine(glossary=glossary) as engine:
        subtitles = source.read_bytes().decode()
        result = engine.translate(subtitles, format="vtt" if source.suffix.lower() == ".vtt" else "srt", width=42)
    target.write_bytes(result.text.encode())


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
