"""The transformer behind BERTScore. torch takes seconds to import, so that waits for the first text."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from workbench.arrays import Floats, Mask
from workbench.errors import GET_MODELS_EXTRA, WorkbenchError

DEFAULT_MODEL = "roberta-large"
# The layers that the bert-score package uses, which its authors tuned on WMT16.
_USUAL_LAYERS = {
    "roberta-large": 17,
    "roberta-base": 10,
    "roberta-large-mnli": 19,
    "distilroberta-base": 5,
    "bert-base-uncased": 9,
    "bert-large-uncased": 18,
    "bert-base-multilingual-cased": 9,
    "bert-base-chinese": 8,
    "distilbert-base-uncased": 5,
    "distilbert-base-multilingual-cased": 5,
    "xlm-roberta-base": 9,
    "xlm-roberta-large": 17,
    "deberta-large-mnli": 18,
    "deberta-xlarge-mnli": 40,
    "bart-large-mnli": 11,
    "scibert_scivocab_uncased": 8,
}
# To these tokenizers a word without a space before it is another word. bert-score asks for one before the first
# word, and gets it only before transformers 5.
_WANT_A_SPACE = ("RobertaTokenizer", "GPT2Tokenizer")
_TOKENS_AT_ONCE = 2048
_USUAL_WINDOW = 512


@dataclass(frozen=True)
class Encoded:
    vectors: Floats  # (tokens, d), each of length 1
    is_text: Mask  # False for the tokens that mark the start and the end
    ends: list[int]  # where in the text each token ends
    is_cut: bool  # the text is longer than the model can read


class Encoder:
    def __init__(self, name: str | None = None, layer: int | None = None) -> None:
        """`name` is a model on the Hugging Face hub, or a folder. One with no usual layer gives its last."""
        self.name = name or DEFAULT_MODEL
        self.layer = _USUAL_LAYERS.get(Path(self.name).name) if layer is None else layer
        self._loaded: tuple[Any, Any] | None = None
        self._turn = threading.Lock()  # a tokenizer cannot be shared between threads

    @property
    def is_loaded(self) -> bool:
        return self._loaded is not None

    @property
    def signature(self) -> str:
        layer = "last" if self.layer is None else self.layer
        return f"{self.name},layer={layer},transformers={_transformers_version()}"

    def check(self) -> None:
        """Refuse what can be seen to fail without loading anything."""
        if self.name.startswith((".", "/", "~")) and not Path(self.name).expanduser().is_dir():
            raise WorkbenchError(
                "There is no such folder.", "--bertscore takes a model's folder or hub name.", file=self.name
            )
        if not (find_spec("torch") and find_spec("transformers")):
            raise WorkbenchError(
                "BERTScore needs torch and transformers, which the models extra has.", GET_MODELS_EXTRA
            )

    def _load(self) -> tuple[Any, Any]:
        self.check()
        import torch
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        source = str(Path(self.name).expanduser())
        try:
            config = transformers.AutoConfig.from_pretrained(source, trust_remote_code=False)
            self._drop_later_layers(config)
            tokenizer = transformers.AutoTokenizer.from_pretrained(source, trust_remote_code=False)
            model = transformers.AutoModel.from_pretrained(source, config=config, trust_remote_code=False)
        except WorkbenchError:
            raise
        except Exception as error:  # the hub, the network and each file format have errors of their own
            raise WorkbenchError(
                "The model {name} could not be loaded: {reason}",
                "--bertscore takes a name on the Hugging Face hub, or a folder that save_pretrained wrote.",
                name=self.name,
                reason=str(error).strip().partition("\n")[0],
            ) from None
        if len(tokenizer) <= len(tokenizer.all_special_ids):
            raise WorkbenchError(
                "The model {name} has no tokenizer files.", "Save its tokenizer beside it.", name=self.name
            )
        model = model.get_encoder() if config.is_encoder_decoder else model
        return tokenizer, model.float().eval().to("cuda" if torch.cuda.is_available() else "cpu")

    def _drop_later_layers(self, config: Any) -> None:
        if self.layer is None:
            return
        if self.layer > config.num_hidden_layers:
            raise WorkbenchError(
                "The model {name} has no layer {layer}.",
                "--bertscore-layer takes 0 to {last}.",
                name=self.name,
                layer=self.layer,
                last=config.num_hidden_layers,
            )
        config.num_hidden_layers = self.layer

    def encode(self, texts: Sequence[str]) -> list[Encoded]:
        """The vectors of texts that have no whitespace at either end."""
        with self._turn:
            self._loaded = tokenizer, model = self._loaded or self._load()
            wants_space = type(tokenizer).__name__.startswith(_WANT_A_SPACE)
            lead = " " if wants_space and _transformers_version().startswith("4.") else ""
            window = tokenizer.model_max_length if tokenizer.model_max_length < 10**6 else _USUAL_WINDOW
            led = [text and lead + text for text in texts]
            cut = tokenizer(led, truncation=True, max_length=window, return_offsets_mapping=True)
            vectors = _vectors(model, cut["input_ids"], tokenizer.pad_token_id or 0)
        encoded, edges = [], (tokenizer.cls_token_id, tokenizer.sep_token_id)
        for i, (text, ids) in enumerate(zip(texts, cut["input_ids"], strict=True)):
            is_text = np.array([each not in edges for each in ids], bool)
            ends = [max(0, end - len(lead)) for _, end in cut["offset_mapping"][i]]
            encoded.append(Encoded(vectors[i], is_text, ends, len(ids) == window and max(ends) < len(text)))
        return encoded


def _vectors(model: Any, texts: list[list[int]], padding: int) -> list[Floats]:
    import torch

    found = [np.zeros((0, 0))] * len(texts)
    # Texts of like length go together, so that little is padded.
    waiting = sorted((i for i, ids in enumerate(texts) if ids), key=lambda i: -len(texts[i]))
    while waiting:
        longest = len(texts[waiting[0]])
        size = max(1, _TOKENS_AT_ONCE // longest)
        batch, waiting = waiting[:size], waiting[size:]
        ids = [texts[i] + [padding] * (longest - len(texts[i])) for i in batch]
        mask = [[int(at < len(texts[i])) for at in range(longest)] for i in batch]
        with torch.inference_mode():
            states = model(
                torch.tensor(ids, device=model.device), attention_mask=torch.tensor(mask, device=model.device)
            )[0]
        for i, each in zip(batch, states.cpu().numpy(), strict=True):
            vectors = each[: len(texts[i])].astype(np.float64)
            found[i] = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return found


def _transformers_version() -> str:
    from importlib.metadata import version  # It brings the e-mail parser with it.

    return version("transformers")
