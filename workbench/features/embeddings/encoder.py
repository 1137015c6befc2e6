"""From texts to vectors: each distinct text is looked up in the cache, or else encoded."""

from importlib.util import find_spec

import numpy as np
import pyarrow as pa

from workbench.core.column import encode
from workbench.errors import WorkbenchError
from workbench.features.embeddings.cache import VectorCache
from workbench.features.embeddings.files import DEFAULT_MODEL, ModelFiles, from_hub, in_folder, is_folder
from workbench.features.embeddings.network import Network
from workbench.progress import Once, Progress
from workbench.readers.embeddings import Vectors

MOST_TEXTS = 500_000  # Their vectors take 770 MB with the default model.
_BLOCK = 2048  # texts that are sorted by length and saved together, so a cancelled run loses little


class SentenceEncoder:
    def __init__(self, name: str | None = None) -> None:
        """`name` is a model on the Hugging Face hub, or a folder. Nothing is loaded until it is needed."""
        self.name = name or DEFAULT_MODEL
        self._files = Once(self._find)
        self._cache = Once(self._open_cache)
        self._network = Once(lambda progress: Network(self._files(progress)))

    def check(self) -> None:
        """Refuse what can be seen to fail without loading anything."""
        if is_folder(self.name):
            in_folder(self.name)
        if not all(map(find_spec, ("onnxruntime", "tokenizers", "huggingface_hub"))):
            raise WorkbenchError(
                "--embed needs onnxruntime, tokenizers and huggingface_hub, which the embed extra has.",
                "Install it from the checkout or URL that you installed from: pip install '.[embed]' in a checkout.",
            )

    def _find(self, progress: Progress) -> ModelFiles:
        self.check()
        return in_folder(self.name) if is_folder(self.name) else from_hub(self.name, progress)

    def _open_cache(self, progress: Progress) -> VectorCache:
        try:
            return VectorCache(self._files(progress).identity())
        except OSError as error:
            raise WorkbenchError(
                "It cannot be read: {why}.", file=error.filename, why=error.strerror
            ) from None

    def encode(
        self, texts: pa.Array | pa.ChunkedArray, progress: Progress, stage: str = "Encoding the texts"
    ) -> Vectors:
        """A row for each of one or more texts."""
        if len(texts) > MOST_TEXTS:
            raise WorkbenchError(
                "There are {count:,} texts to encode, past the limit of {limit:,}.",
                "Open a part of the run, or pass --no-embed.",
                count=len(texts),
                limit=MOST_TEXTS,
            )
        codes, distinct = encode(texts)
        cache, vectors = self._cache(progress), np.empty((0, 0), np.float32)
        for start in range(0, len(distinct), _BLOCK):
            progress.step(stage, start / len(distinct))
            block = distinct[start : start + _BLOCK].to_pylist()
            found = cache.get(block)
            if missing := [place for place in range(len(block)) if place not in found]:
                fresh = [block[place] for place in missing]
                for places, batch in self._network(progress).batches(fresh):
                    found.update(zip((missing[place] for place in places), batch, strict=True))
                    progress.step(stage, (start + len(found)) / len(distinct))
                cache.put(fresh, np.stack([found[place] for place in missing]))
            if not start:
                vectors = np.empty((len(distinct), len(found[0])), np.float32)
            vectors[start : start + len(block)] = [found[place] for place in range(len(block))]
        return vectors if len(distinct) == len(texts) else vectors[codes]
