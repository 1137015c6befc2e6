"""An encoder that needs no download: a text's vector is the sum of one for each word, and synonyms share theirs."""

import zlib

import numpy as np
import pytest

from tests.files import write
from workbench.core.text.words import words_of
from workbench.features.embeddings.vectors import Embeddings

SYNONYMS = {
    "automobile": "car",
    "purchased": "bought",
    "physician": "doctor",
    "large": "big",
    "crimson": "red",
}


def vector(text):
    words = [SYNONYMS.get(word, word) for word in words_of(text)] or [""]
    total = sum(np.random.default_rng(zlib.crc32(word.encode())).normal(size=128) for word in words)
    return (total / np.linalg.norm(total)).astype(np.float32)


@pytest.fixture
def encoded(monkeypatch, tmp_path):
    """The texts that the stand-in, in the folder `model`, has been given."""
    given = []

    class Network:
        def __init__(self, files):
            pass

        def batches(self, texts):
            for place, text in enumerate(texts):
                given.append(text)
                yield [place], vector(text)[None]

        def reads_whole(self, texts):
            return [len(text) < 200 for text in texts]

    write("model/model.onnx", "weights")
    write("model/tokenizer.json", "{}")
    monkeypatch.setattr("workbench.features.embeddings.encoder.Network", Network)
    monkeypatch.setattr("workbench.features.embeddings.encoder.find_spec", lambda name: True)
    monkeypatch.setattr(
        "workbench.features.embeddings.cache.user_cache_path", lambda name: tmp_path / "cache"
    )
    return given


def vectors_of(selection):
    return selection.workspace.extension(Embeddings).of_run()
