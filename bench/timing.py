"""What the benchmarks share."""

import re
import sys
import time
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
AMBIMT = ROOT / "dist/bin/ambimt"
sys.path.insert(0, str(ROOT / "bindings/python"))

import ambimt  # noqa: E402

__all__ = ["AMBIMT", "ROOT", "ambimt", "cpu", "milliseconds", "peak_megabytes"]


def cpu() -> str:
    return str(re.findall(r"(?:model name|CPU part)\s*: (.*)", Path("/proc/cpuinfo").read_text())[0])


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def peak_megabytes(process: int) -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[0]) / 1024
