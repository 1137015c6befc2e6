"""People's names anywhere in a text, found by a token-classification model."""

import hashlib
import re
import threading
from collections.abc import Iterator
from functools import cache
from importlib import import_module

from workbench.redaction.detectors.cues import LETTER
from workbench.redaction.spans import Span, merge, windows

DEFAULT_MODEL = "dslim/bert-base-NER"

_PERSON_LABEL = re.compile(
    r"(?:[BIESLU]-)?(?:PER|PERS|PERSON|(?:(?:FIRST|LAST|MIDDLE|GIVEN|SUR)_?)?NAME)", re.I
)
# Far under one half, since a missed name costs more than a hidden word.
_LIKELY = 0.1
_WINDOW, _OVERLAP = 1000, 150
_MOST_TOKENS = 512
_MOST_REMEMBERED = 100_000
_WORD = re.compile(rf"{LETTER}+(?:(?:-|['’](?={LETTER}{{3}})){LETTER}+)*")
_BETWEEN_PARTS = re.compile(r"\.? ?(?:(?:van|von|der|den|de|del|di|da|du|la|le|bin|al|el) ){0,2}")
_SURROGATE = re.compile("[\ud800-\udfff]")


class UnfitModel(Exception):
    """The model loads, but cannot mark names."""


class NameModel:
    def __init__(self, name: str) -> None:
        self.name = name
        self._torch, transformers = import_module("torch"), import_module("transformers")
        # Their progress bars and notices would be drawn over the screen.
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        import_module("huggingface_hub.utils.logging").set_verbosity_error()
        self._model, loaded = transformers.AutoModelForTokenClassification.from_pretrained(
            name, trust_remote_code=False, output_loading_info=True
        )
        self._tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        labels = self._model.config.id2label
        self._person = [i for i, label in labels.items() if _PERSON_LABEL.fullmatch(label)]
        if not self._person or loaded["missing_keys"]:
            raise UnfitModel("it was not trained to mark people, with a label such as PER")
        # With its files missing, a tokenizer still loads, and knows only its special tokens.
        if not self._tokenizer.is_fast or len(self._tokenizer) <= len(self._tokenizer.all_special_ids):
            raise UnfitModel("it has no tokenizer that gives the positions of words")
        self._remembered: dict[bytes, list[Span]] = {}
        self._lock = threading.Lock()  # The screen and its workers share one tokenizer, which has state.

    def spans(self, text: str) -> list[Span]:
        if not any(len(word[0]) > 1 for word in _WORD.finditer(text)):
            return []
        text = _SURROGATE.sub(" ", text)
        key = hashlib.blake2b(text.encode(), digest_size=16).digest()
        found = self._remembered.get(key)
        if found is None:
            parts = windows(text, _WINDOW, _OVERLAP)
            words = merge(span for start, end in parts for span in self._words(text, start, end))
            found = _joined(text, words)
            if len(self._remembered) >= _MOST_REMEMBERED:
                self._remembered.clear()
            self._remembered[key] = found
        return found

    def _words(self, text: str, start: int, end: int) -> Iterator[Span]:
        """Each whole word with a token that the model takes for part of a name."""
        part = text[start:end].replace("_", " ")
        marked = set(self._marked(_recased(part)))
        for word in _WORD.finditer(part):
            if not marked.isdisjoint(range(*word.span())):
                yield Span(start + word.start(), start + word.end(), "NAME")

    def _marked(self, text: str) -> list[int]:
        with self._lock, self._torch.inference_mode():
            batch = self._tokenizer(
                text,
                truncation=True,
                max_length=min(_MOST_TOKENS, self._tokenizer.model_max_length),
                stride=32,
                padding=True,
                return_overflowing_tokens=True,
                return_offsets_mapping=True,
                return_tensors="pt",
            )
            offsets = batch.pop("offset_mapping")
            batch.pop("overflow_to_sample_mapping", None)
            likely = self._model(**batch).logits.softmax(-1)[..., self._person].sum(-1) >= _LIKELY
            return [i for start, end in offsets[likely].tolist() for i in range(start, end)]


def _recased(text: str) -> str:
    """Cased models go by capitals, and transcripts have none. The length stays, so that positions hold."""
    if not (text.isupper() or re.sub(r"^.|\bI\b", "", text).islower()):
        return text
    return _WORD.sub(lambda word: title if len(title := word[0].title()) == len(word[0]) else word[0], text)


def _joined(text: str, words: list[Span]) -> list[Span]:
    names: list[Span] = []
    for word in words:
        if names and _BETWEEN_PARTS.fullmatch(text, names[-1].end, word.start):
            names[-1] = names[-1]._replace(end=word.end)
        else:
            names.append(word)
    return [name for name in names if name.end - name.start > 1]


@cache
def load(name: str) -> NameModel:
    """The model, by its name on the Hugging Face hub, or its folder. Only this imports torch."""
    return NameModel(name)
