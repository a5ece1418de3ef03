"""Runs every example of the manual. What follows an arrow in a comment must be in the output."""

import os
import re
import subprocess
import sys

import pytest
from conftest import ROOT

FLAGS = "-Wall -Wextra -Werror -o example $(pkg-config --cflags --libs ambimt) && ./example"
RUNNERS = {
    "sh": "bash -euo pipefail example.sh",
    "python": f"{sys.executable} example.python",
    "js": f'folder=$PWD && cd {ROOT} && node --input-type=module <"$folder/example.js"',
    "c": f"cc example.c {FLAGS}",
    "cpp": f"c++ -std=c++23 example.cpp {FLAGS}",
    "go": f'file=$PWD/example.go && cd {ROOT} && go run "$file"',
}
EXAMPLES = [
    pytest.param(language, code, id=f"{page.stem}-{i}")
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    for i, (language, code) in enumerate(re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.S | re.M))
    if language in RUNNERS
]


@pytest.mark.parametrize(("language", "code"), EXAMPLES)
def test_example(tmp_path, language, code):
    (tmp_path / f"example.{language}").write_text(code, "utf-8")
    paths = {"PATH": f"{ROOT}/dist/bin:{os.environ['PATH']}", "PYTHONPATH": f"{ROOT}/bindings/python"}
    environment = os.environ | paths | {"PKG_CONFIG_PATH": f"{ROOT}/dist/lib/pkgconfig"}
    done = subprocess.run(
        ["bash", "-c", RUNNERS[language]], cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr
    assert [line for line in re.findall(r"(?:#|//) → (.*)", code) if line not in done.stdout] == [], done.stdout
