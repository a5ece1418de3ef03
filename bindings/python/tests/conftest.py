import os
import subprocess
import sys
from pathlib import Path

import pytest

import ambimt

ROOT = Path(__file__).resolve().parents[3]


@pytest.fixture(scope="session")
def engine():
    with ambimt.Engine() as opened:
        yield opened


@pytest.fixture
def python():
    """Runs another Python that can import ambimt, and returns what it prints."""

    def run(*arguments, text=""):
        environment = os.environ | {"PYTHONPATH": str(ROOT / "bindings/python")}
        options = {"env": environment, "input": text, "stdout": subprocess.PIPE, "encoding": "utf-8", "timeout": 300}
        return subprocess.run([sys.executable, *arguments], check=True, **options).stdout

    return run
