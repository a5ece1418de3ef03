"""Builds the C library and puts it into the wheel."""

import os
import platform
import subprocess
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class LibraryHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        subprocess.run(["bash", "build.sh", "library"], cwd=self.root, check=True)
        build_data["force_include"][os.path.join(self.root, "dist/lib/libambimt.so")] = "ambimt/libambimt.so"
        # The library is loaded by ctypes, so one wheel serves every Python.
        build_data.update(pure_python=False, tag=f"py3-none-linux_{platform.machine()}")
