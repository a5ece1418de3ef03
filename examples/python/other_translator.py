"""Keeps names and literal text intact through someone else's translator.

Usage: other_translator.py COMMAND... < japanese.txt
COMMAND is any program that turns each line of Japanese on its input into a line of English.
"""

import subprocess
import sys

import ambimt


def main(command: list[str]) -> None:
    engine = ambimt.Engine()
    swapped = engine.names(sys.stdin.read().splitlines())
    lines = "".join(result.text + "\n" for result in swapped)
    translated = subprocess.run(command, input=lines, capture_output=True, encoding="utf-8", check=True).stdout
    for result in engine.restore(translated.splitlines(), plans=[result.plan for result in swapped]):
        print(result.text)
        for problem in result.problems:
            print(f"the translator {problem.kind} {problem.target}", file=sys.stderr)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(sys.argv[1:])
