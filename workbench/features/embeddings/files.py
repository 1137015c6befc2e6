"""The files of a sentence encoder, in a folder or from the Hugging Face hub."""

import hashlib
import json
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workbench.errors import WorkbenchError
from workbench.options import typed_path
from workbench.progress import Progress

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
TAKES = "--encoder takes a name on the Hugging Face hub, or a folder, with model.onnx and tokenizer.json."
_GRAPHS = ("onnx/model.onnx", "model.onnx")
_WINDOW = 256  # tokens, as sentence-transformers reads with the default model
_POOLINGS = {"mean_tokens": "mean", "mean_sqrt_len_tokens": "mean", "cls_token": "cls", "max_tokens": "max"}

Finder = Callable[..., Path | None]  # the first of some names that the model has a file for


@dataclass(frozen=True)
class ModelFiles:
    graph: Path
    tokenizer: Path
    pooling: str = "mean"
    window: int = _WINDOW

    def identity(self) -> bytes:
        """A hash of all that decides a vector, so a model that is trained again under its old name is a new one."""
        digest = hashlib.sha256(f"{self.pooling} {self.window}".encode())
        # Large weights lie beside the graph, as model.onnx_data or model.onnx.data.
        for path in (self.tokenizer, *sorted(self.graph.parent.glob(f"{self.graph.name}*"))):
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.digest()


def is_folder(name: str) -> bool:
    """Whether a folder is meant, even one that is not there."""
    return name.startswith((".", "/", "~")) or name.count("/") > 1 or os.path.isdir(name)  # noqa: PTH112 (is_dir fails on a long name)


def in_folder(name: str) -> ModelFiles:
    folder = typed_path(name)
    if not os.path.isdir(folder):  # noqa: PTH112
        raise WorkbenchError("There is no such folder.", TAKES, file=folder)

    def find(*names: str) -> Path | None:
        return next(filter(os.path.isfile, (folder / each for each in names)), None)

    graph, tokenizer = find(*_GRAPHS), find("tokenizer.json")
    if graph is None or tokenizer is None:
        lacking = "tokenizer.json" if graph else "model.onnx"
        raise WorkbenchError("This folder has no {lacking}.", TAKES, file=folder, lacking=lacking)
    return _configured(graph, tokenizer, find)


def from_hub(name: str, progress: Progress) -> ModelFiles:
    """The client cannot be interrupted, so it works on a thread that can be left behind."""
    outcome: Future[ModelFiles] = Future()

    def work() -> None:
        try:
            outcome.set_result(_fetched(name))
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    while not wait([outcome], timeout=0.05).done:
        progress.step("Fetching the encoder")
    return outcome.result()


def _fetched(name: str) -> ModelFiles:
    import huggingface_hub as hub
    from huggingface_hub.utils import disable_progress_bars, logging

    # Either would write over the screen.
    disable_progress_bars()
    logging.set_verbosity_error()
    failures: list[Exception] = []

    def find(*names: str) -> Path | None:
        # What was downloaded before is used without asking the hub.
        for is_local in (True, False):
            for each in names:
                try:
                    if is_local or hub.try_to_load_from_cache(name, each) is None:
                        return Path(hub.hf_hub_download(name, each, local_files_only=is_local))
                except Exception as error:  # the hub and the network have errors of their own
                    failures.append(error)
        return None

    if (tokenizer := find("tokenizer.json")) is None or (graph := find(*_GRAPHS)) is None:
        raise WorkbenchError(
            "The {lacking} of {name} could not be fetched from the Hugging Face hub ({reason}).",
            "Check the name and the connection, or copy the model here and pass --encoder FOLDER.",
            name=name,
            lacking="model.onnx" if tokenizer else "tokenizer.json",
            reason=type(failures[-1].__cause__ or failures[-1]).__name__,
        )
    return ModelFiles(graph, tokenizer) if name == DEFAULT_MODEL else _configured(graph, tokenizer, find)


def _configured(graph: Path, tokenizer: Path, find: Finder) -> ModelFiles:
    """With the settings that sentence-transformers saves beside a model."""
    settings = _settings(path := find("1_Pooling/config.json"))
    modes = [
        key.removeprefix("pooling_mode_") for key, on in settings.items() if on and "pooling_mode_" in key
    ] or [str(settings.get("pooling_mode", "mean"))]
    if len(modes) > 1 or (pooling := _POOLINGS.get(modes[0], modes[0])) not in _POOLINGS.values():
        raise WorkbenchError(
            "This model pools its tokens by {modes}, and only one of mean, cls and max can be done.",
            "Compute the vectors yourself, and pass --embeddings FILE.",
            file=path,
            modes=modes,
        )
    window = _settings(find("sentence_bert_config.json")).get("max_seq_length")
    return ModelFiles(
        graph, tokenizer, pooling, window if isinstance(window, int) and window > 2 else _WINDOW
    )


def _settings(path: Path | None) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes())) if path else {}
    except (OSError, ValueError, TypeError):
        raise WorkbenchError("It cannot be read as JSON settings.", "Copy it again.", file=path) from None
