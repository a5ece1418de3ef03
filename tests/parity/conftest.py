import os
from pathlib import Path

import onnxruntime
import pytest


@pytest.fixture(scope="session", autouse=True)
def runtime():
    os.environ["AMBIMT_ONNXRUNTIME"] = str(next(Path(onnxruntime.__file__).parent.glob("capi/libonnxruntime.so*")))
