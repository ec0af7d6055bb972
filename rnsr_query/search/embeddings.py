"""Rung 4: chunks by meaning. They are embedded on first need, and kept in the corpus."""

import logging
import os
import time
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from rnsr_query.errors import ModelError
from rnsr_query.format.layer import WorkingLayer
from rnsr_query.format.subjects import text_hash
from rnsr_query.models.gateway import Gateway
from rnsr_query.search.hits import Place
from rnsr_query.sql.safe import SafeSql

LOCAL_MODEL = "Xenova/all-MiniLM-L6-v2"
_FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
LONGEST_TEXT = 384  # tokens; the tokenizer's own file would stop at 128
BATCH = 64


def nearest(
    safe: SafeSql,
    layer: WorkingLayer,
    gateway: Gateway,
    query: str,
    chunks: list[tuple[Place, str]],
    seconds: float,
) -> tuple[list[tuple[Place, float]], int]:
    """Places by likeness, and how many of `chunks` that covers once `seconds` have been spent."""
    model = gateway.settings.embed_model or LOCAL_MODEL
    embed: Callable[[list[str]], Any] = (
        partial(gateway.embed, model) if gateway.settings.embed_model else _local()
    )
    hashes, deadline = [text_hash(text) for _, text in chunks], time.monotonic() + seconds
    vectors = dict(
        safe.db.execute("SELECT text_hash, vector FROM embeddings WHERE model = ?", (model,))
    )
    missing = list(
        {h: text for h, (_, text) in zip(hashes, chunks, strict=True) if h not in vectors}.items()
    )
    if len(missing) > 5 * BATCH:
        logging.getLogger(__name__).warning(
            "Embedding %d chunks with %s; this resumes if stopped.", len(missing), model
        )
    for start in range(0, len(missing), BATCH):
        batch = dict(missing[start : start + BATCH])
        made = dict(zip(batch, map(_quantized, embed(list(batch.values()))), strict=True))
        layer.write(partial(_save, model, made))
        vectors |= made
        if time.monotonic() > deadline:
            break
    held = [
        (place, vectors[h]) for h, (place, _) in zip(hashes, chunks, strict=True) if h in vectors
    ]
    if not held:
        return [], 0
    wanted = np.asarray(embed([query])[0], np.float32)
    matrix = (
        np.frombuffer(b"".join(vector for _, vector in held), np.int8)
        .reshape(len(held), -1)
        .astype(np.float32)
    )
    if matrix.shape[1] != len(wanted):
        raise ModelError(f"{model} now gives vectors of another size than those in the corpus")
    likeness = matrix @ wanted / (np.linalg.norm(matrix, axis=1) * np.linalg.norm(wanted) + 1e-9)
    return [
        (held[n][0], float(likeness[n])) for n in np.argsort(-likeness, kind="stable")[:2_000]
    ], len(held)


def _quantized(vector: Any) -> bytes:
    values = np.asarray(vector, np.float32)
    return bytes(np.round(values * 127 / (np.abs(values).max() or 1)).astype(np.int8).tobytes())


def _save(model: str, vectors: dict[str, bytes], db: Any) -> None:
    db.executemany(
        "INSERT OR IGNORE INTO embeddings VALUES (?, ?, ?)",
        ((model, *pair) for pair in vectors.items()),
    )


def local_files() -> list[str]:
    """None until the model has been downloaded."""
    from huggingface_hub import try_to_load_from_cache

    paths = [
        path
        for name in _FILES
        if isinstance(path := try_to_load_from_cache(LOCAL_MODEL, name), str)
    ]
    return paths if len(paths) == len(_FILES) else []


@cache
def _local() -> Callable[[list[str]], Any]:
    os.environ |= {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer, Truncation

    if not (paths := local_files()):
        logging.getLogger(__name__).warning(
            "Downloading %s (23 MB) from Hugging Face.", LOCAL_MODEL
        )
        try:
            paths = [hf_hub_download(LOCAL_MODEL, name) for name in _FILES]
        except Exception as error:
            raise ModelError(
                f"{LOCAL_MODEL} could not be downloaded ({type(error).__name__})"
            ) from error
    network, editable = onnxruntime.InferenceSession(paths[0]), Tokenizer.from_file(paths[1])
    editable.truncation, editable.padding = Truncation(max_length=LONGEST_TEXT), None
    tokenizer = editable.compile()

    def embed(text: str) -> Any:
        # One at a time: this model's quantization would make a text depend on its batch.
        ids = np.array([tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        return network.run(None, inputs)[0][0].mean(axis=0)

    return lambda texts: list(map(embed, texts))
