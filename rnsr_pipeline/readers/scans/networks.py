"""RapidOCR's two networks: one finds lines of text, and the other reads them."""

from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from rnsr_pipeline.readers.scans.quantise import with_integer_products

Grey = NDArray[np.uint8]
Floats = NDArray[np.float32]

_MODELS = files("rapidocr") / "models"
_FINDER, _READER = "PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx"
_ERRORS_ONLY = 3


def text_likelihood(picture: Grey) -> Floats:
    """For each pixel, as a batch of one. Both sides must be multiples of 32."""
    return _run(_session(_FINDER), picture)


def character_likelihoods(line: Grey) -> Floats:
    """For each step along a line that is 48 pixels high, one for each of `alphabet()`."""
    likelihoods: Floats = _run(_session(_READER), line)[0]
    return likelihoods


@cache
def alphabet() -> list[str]:
    """The first entry stands for no character."""
    listed = _session(_READER).get_modelmeta().custom_metadata_map["character"]
    return ["", *listed.splitlines(), " "]


def _run(session: Any, picture: Grey) -> Floats:
    centred = picture.astype(np.float32) / 127.5 - 1
    result: Floats = session.run(None, {"x": np.repeat(centred[None, None], 3, axis=1)})[0]
    return result


@cache
def _session(name: str) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # each core has a worker of its own
    options.enable_mem_pattern = False  # it would keep a plan for every width of line
    options.log_severity_level = _ERRORS_ONLY
    model = (_MODELS / name).read_bytes()
    return onnxruntime.InferenceSession(
        with_integer_products(model) if name == _READER else model,
        options,
        providers=["CPUExecutionProvider"],
    )
