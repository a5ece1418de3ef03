"""Translates a corpus with Ray Data. Usage: ray_corpus.py INPUT OUTPUT_FOLDER

It joins the cluster that RAY_ADDRESS names, or starts one on this machine.
"""

import sys
from pathlib import Path
from typing import Any

import ray

import ambimt


class Translate:
    """Each worker unpickles the engine, which opens it again from its settings."""

    def __init__(self, engine: ambimt.Engine) -> None:
        self.engine = engine

    def __call__(self, batch: dict[str, Any]) -> dict[str, list[str]]:
        results = self.engine.translate(batch["text"].tolist())
        return {
            "source": [r.source for r in results],
            "text": [r.text for r in results],
            "error": [str(r.error or "") for r in results],
        }


def main(source: Path, output: Path) -> None:
    ray.init()
    workers = ray.data.ActorPoolStrategy(min_size=1, max_size=max(1, int(ray.cluster_resources()["CPU"]) - 1))
    lines = ray.data.read_text(str(source.resolve()))
    engine = ambimt.Engine(threads=1)
    translated = lines.map_batches(Translate, fn_constructor_args=[engine], batch_size=256, num_cpus=1, compute=workers)
    translated.write_json(str(output.resolve()), force_ascii=False)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
