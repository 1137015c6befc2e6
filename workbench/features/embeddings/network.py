"""A sentence encoder's tokenizer and ONNX graph, loaded and run."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path

import numpy as np

from workbench.errors import WorkbenchError
from workbench.features.embeddings.files import TAKES, ModelFiles
from workbench.readers.embeddings import Vectors

_TOKENS_AT_ONCE = 1024
_LONGEST_TOKEN = 64  # characters. A text is cut before it is tokenized, since most of a long one is not read.


class Network:
    def __init__(self, files: ModelFiles) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        self._files = files
        with _blaming(files.tokenizer, "It could not be loaded as a tokenizer"):
            # Version 1 of tokenizers changed the methods for this, but not the file.
            cut = {"max_length": files.window, "direction": "Right", "strategy": "LongestFirst", "stride": 0}
            saved = json.loads(files.tokenizer.read_bytes()) | {"padding": None, "truncation": cut}
            tokenizer = Tokenizer.from_str(json.dumps(saved))
            self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
        onnxruntime.disable_telemetry_events()
        settings = onnxruntime.SessionOptions()
        settings.log_severity_level = 4
        if (threads := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():
            settings.intra_op_num_threads = int(threads)
        with _blaming(files.graph, "It could not be loaded as an ONNX model"):
            self._session = onnxruntime.InferenceSession(
                str(files.graph), settings, providers=["CPUExecutionProvider"]
            )
        outputs = [each.name for each in self._session.get_outputs()]
        self._output = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]

    def batches(self, texts: list[str]) -> Iterator[tuple[list[int], Vectors]]:
        """Places and their vectors. A batch has one length, so no padding costs time or sways a vector."""
        with _blaming(self._files.tokenizer, "It could not split the texts"):
            cut = [text.strip()[: self._files.window * _LONGEST_TOKEN] for text in texts]
            tokens = [list(self._tokenizer.encode(text).ids) or [0] for text in cut]
        order = sorted(range(len(texts)), key=lambda place: len(tokens[place]))
        for length, alike in groupby(order, lambda place: len(tokens[place])):
            places, size = list(alike), max(1, _TOKENS_AT_ONCE // length)
            for start in range(0, len(places), size):
                batch = places[start : start + size]
                yield batch, self._vectors(np.array([tokens[place] for place in batch], np.int64))

    def _vectors(self, ids: np.ndarray) -> Vectors:
        offered = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        with _blaming(self._files.graph, "It does not work as a sentence encoder"):
            inputs = {
                each.name: offered[each.name].astype(np.int32 if "int32" in each.type else np.int64)
                for each in self._session.get_inputs()
            }
            states = np.asarray(self._session.run([self._output], inputs)[0], np.float64)
            if states.ndim == 3:
                pooled = {"mean": states.mean(axis=1), "max": states.max(axis=1), "cls": states[:, 0]}
                states = pooled[self._files.pooling]
            with np.errstate(all="raise"):
                vectors = np.asarray_chkfinite(states / np.linalg.norm(states, axis=1, keepdims=True))
        return np.asarray(vectors, np.float32)


@contextmanager
def _blaming(file: Path, cause: str) -> Iterator[None]:
    """The libraries raise errors of many types. Their messages are left out, as they may quote a text."""
    try:
        yield
    except Exception as error:
        raise WorkbenchError(cause + " ({kind}).", TAKES, file=file, kind=type(error).__name__) from None
