"""What is done to a text before it is scored."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache

import pyarrow as pa

from workbench.errors import WorkbenchError

# These are read by Arrow as well. `<unk>` is not among them, since it stands for a word.
SPECIAL_TOKEN = (
    r"</?(?:s|pad|bos|eos|sos|cls|sep|start|end|(?:start|end)_of_turn)>|<\|[\w.]{1,30}\|>|\[(?:PAD|CLS|SEP)\]"
)
SUBWORD_MARK = r"@@(?: |$)|▁|Ġ| ##\b"


def _without_marks(text: str) -> str:
    bare = re.sub(SPECIAL_TOKEN, " ", text)
    for mark in "▁Ġ":
        bare = bare.replace(" ", "").replace(mark, " ") if mark in bare else bare
    bare = re.sub(r"@@(?: |$)| ##\b", "", bare)
    return " ".join(bare.split()) if bare != text else text


class _Unpunctuated(dict[int, int | None]):
    """A table for `str.translate`, filled as it is used."""

    def __missing__(self, code: int) -> int | None:
        return self.setdefault(code, None if unicodedata.category(chr(code))[0] == "P" else code)


_MARKS = _Unpunctuated()
_ASCII_MARKS = bytes(code for code in range(128) if _MARKS[code] is None)


def _without_punctuation(text: str) -> str:
    # Bytes are translated several times faster.
    bare = text.encode().translate(None, _ASCII_MARKS).decode() if text.isascii() else text.translate(_MARKS)
    return re.sub(" {2,}", " ", bare) if "  " in bare and bare != text else bare


@cache
def _whisper() -> Callable[[str], str]:
    from whisper_normalizer.english import EnglishTextNormalizer

    normalizer: Callable[[str], str] = EnglishTextNormalizer()
    return normalizer


# Always applied in this order: `english` reads the apostrophes and decimal points that `punct` removes.
STEPS: dict[str, Callable[[str], str]] = {
    "special": _without_marks,
    "nfkc": lambda text: unicodedata.normalize("NFKC", text),
    "english": lambda text: _whisper()(text),
    "lower": str.lower,
    "punct": _without_punctuation,
}


class Normalizer:
    def __init__(self, steps: Iterable[str] = (), last: Callable[[str], str] | None = None) -> None:
        """`last` is a rewriting that follows the steps."""
        wanted = set(steps) - {"none"}
        if unknown := sorted(wanted - set(STEPS)):
            cause = "There is no normalisation step {name}."
            raise WorkbenchError(cause, "--normalize takes: {known}.", name=unknown[0], known=list(STEPS))
        self.steps = tuple(step for step in STEPS if step in wanted)
        self.last = last
        self._rewritings = [*(STEPS[step] for step in self.steps), *([last] if last else [])]

    def one(self, text: str) -> str:
        for rewrite in self._rewritings:
            text = rewrite(text)
        return text

    def column(self, texts: pa.ChunkedArray) -> pa.ChunkedArray:
        if not self._rewritings:
            return texts
        return pa.chunked_array([[self.one(text) for text in texts.to_pylist()]], pa.large_string())
