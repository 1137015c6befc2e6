"""Examples that the training data holds too."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Floats, Ints
from workbench.core.column import Column, encode, to_mask
from workbench.errors import WorkbenchError
from workbench.features.leakage.near import best_matches
from workbench.progress import Progress
from workbench.redaction.detectors import detect

# The first kind that fits names a leak, so `near` counts the same with or without templates.
COPIES = ("exact", "normalized", "near", "template")
KINDS = (*COPIES, "paraphrase")
_EXACT, _NORMALIZED, _NEAR, _TEMPLATE, PARAPHRASE = range(len(KINDS))
_MOST_SIBLINGS = 100


@dataclass(frozen=True)
class Leaks:
    """One entry for each leaked example, in the run's order."""

    rows: Ints
    train_rows: Ints
    kinds: Ints  # positions in KINDS
    similarities: Floats  # fuzz.ratio of the folded texts, or for a paraphrase the cosine, from 0 to 100

    @property
    def counts(self) -> dict[str, int]:
        return dict(zip(KINDS, np.bincount(self.kinds, minlength=len(COPIES)).tolist(), strict=False))


_BLOCK = 50_000
_NUMBER = re.compile(r"\d+(?:[.,:/-]\d+)*")
_SLOT = "\t"  # folding leaves no tab in a text
_FEWEST_LETTERS = 4


def folded(column: Column, progress: Progress) -> pa.ChunkedArray:
    """The texts with case folded and whitespace collapsed."""
    blocks = []
    for start in range(0, len(column), _BLOCK):
        progress.step("Reading texts", start / len(column))
        texts = column.strings[start : start + _BLOCK].to_pylist()
        blocks.append(pa.array([" ".join(text.casefold().split()) for text in texts], pa.large_string()))
    return pa.chunked_array(blocks, pa.large_string())


def template(text: str) -> str | None:
    """A folded text with a slot for each number and redactable value. None without slots, or with little else."""
    for span in reversed(detect(text)):
        text = text[: span.start] + _SLOT + text[span.end :]
    text = _NUMBER.sub(_SLOT, text)
    return text if _SLOT in text and sum(map(str.isalpha, text)) >= _FEWEST_LETTERS else None


def find_leaks(texts: Column, train: Column, progress: Progress, cutoff: float = 90) -> Leaks:
    """Each example's best match among the training texts. A blank text matches nothing."""
    if not 0 < cutoff <= 100:
        raise WorkbenchError(
            "A similarity of {cutoff} is out of range.", "Give one over 0, up to 100.", cutoff=cutoff
        )
    codes, forms = encode(folded(texts, progress))
    train_codes, known = encode(folded(train, progress))
    # From here on, each distinct folded text is matched once.
    matches = _positions(forms, known)
    kinds, scores = np.full(len(forms), _NORMALIZED), np.full(len(forms), 100.0)
    is_text = to_mask(pc.not_equal(forms, ""))
    left = np.flatnonzero(is_text & (matches < 0))
    kinds[left] = _NEAR
    matches[left], scores[left] = best_matches(forms.take(left), known, cutoff, progress)
    left = np.flatnonzero(is_text & (matches < 0))
    for place, match, score in _siblings(forms.take(left), known, progress):
        matches[left[place]], scores[left[place]], kinds[left[place]] = match, score, _TEMPLATE
    rows = np.flatnonzero((is_text & (matches >= 0))[codes])
    leaked = codes[rows]
    first_rows = np.unique(train_codes, return_index=True)[1]
    identical = _positions(texts.strings.take(rows), train.strings)
    return Leaks(
        rows,
        np.where(identical >= 0, identical, first_rows[matches[leaked]]),
        np.where(identical >= 0, _EXACT, kinds[leaked]),
        scores[leaked],
    )


def _positions(texts: pa.Array | pa.ChunkedArray, among: pa.Array | pa.ChunkedArray) -> Ints:
    found = pc.index_in(texts.cast(pa.large_string()), among.cast(pa.large_string()))
    return np.array(found.fill_null(-1).to_numpy(), np.int64)


def _siblings(texts: pa.Array, known: pa.Array, progress: Progress) -> Iterator[tuple[int, int, float]]:
    """Each text that shares its template with a known one: its place, the closest such, and their similarity."""
    from rapidfuzz import fuzz, process

    wanted = list(_templates(texts, progress))
    if not wanted:
        return
    families: defaultdict[str, dict[int, str]] = defaultdict(dict)
    for place, text, form in _templates(known, progress):
        if len(families[form]) < _MOST_SIBLINGS:
            families[form][place] = text
    for done, (place, text, form) in enumerate(wanted):
        progress.step("Comparing templates", done / len(wanted))
        if form in families and (best := process.extractOne(text, families[form], scorer=fuzz.ratio)):
            yield place, best[2], best[1]


def _templates(texts: pa.Array, progress: Progress) -> Iterator[tuple[int, str, str]]:
    places = np.flatnonzero(to_mask(pc.match_substring_regex(texts, r"[\p{Nd}@＠]")))
    for place, text in zip(places.tolist(), texts.take(places).to_pylist(), strict=True):
        progress.step("Finding templates", place / len(texts))
        if form := template(text):
            yield place, text, form
