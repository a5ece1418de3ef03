import os
from pathlib import Path

import onnxruntime
import pytest
import torch

torch.set_num_threads(1)  # The models are tiny, and its threads spin when the cores are shared.


@pytest.fixture(scope="session", autouse=True)
def runtime():
    os.environ["AMBIMT_ONNXRUNTIME"] = str(next(Path(onnxruntime.__file__).parent.glob("capi/libonnxruntime.so*")))
