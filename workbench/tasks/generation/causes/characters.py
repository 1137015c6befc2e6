"""The causes of character edits, in text without spaces. Each run of adjacent edits has one kind."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pyarrow as pa

from workbench.arrays import Floats, Ints, Mask
from workbench.core.example import Example
from workbench.core.task.diagnosis import UNEXPLAINED, Diagnosis, Explanation
from workbench.core.task.subset import Subset
from workbench.core.text.normalizing import STEPS
from workbench.core.text.phrases import HIDDEN
from workbench.progress import Progress
from workbench.redaction import Redactor, one_line
from workbench.tasks.generation.causes import kinds
from workbench.tasks.generation.causes.quoting import evidence_line, quoted_edit, with_quotes
from workbench.tasks.generation.character_counts import Characters, with_spaces_shown
from workbench.tasks.generation.lenses.texts import masks, scored_text
from workbench.tasks.generation.numbers import numbers_in
from workbench.tasks.generation.parallel import FAMILIES
from workbench.tasks.generation.scored import Generated
from workbench.tasks.generation.word_errors.results import largest, safe_phrases

_SAME = (kinds.CASE, kinds.PUNCTUATION, kinds.NUMBER, kinds.REORDERING, kinds.OMISSION, kinds.ADDITION)
CAUSES = {
    **{kind: kinds.CAUSES[kind] for kind in _SAME},
    kinds.SPACING: Explanation(
        "Spaces",
        "The characters are right, but a space is lost or added.",
        "Space both sides alike, or read chrF.",
    ),
    UNEXPLAINED: kinds.CAUSES[UNEXPLAINED]._replace(
        reason="Other characters are there: errors, or only a rewording."
    ),
}
CAUSES[kinds.REORDERING] = CAUSES[kinds.REORDERING]._replace(
    remedy="If either order is right, add references."
)
_NOTE = "The text has no spaces, so edits are of characters. Spelling, names and grammar were not looked for."
_NUMBER = re.compile(r"[\d〇零一二两三四五六七八九十百千万萬亿億.,:%\s]+")
_STRETCH = 6  # letters; about three words of Chinese or Japanese
_CANDIDATES = 6


def diagnosis(scored: Generated, errors: Mask, progress: Progress) -> Diagnosis:
    found = scored.words
    assert isinstance(found, Characters)
    progress.step("Finding the kinds of edit", 0.0)
    gaps, (references, outputs) = found.gaps, found.written
    chosen, judge = np.flatnonzero(errors[gaps[0]]), cache(_kind_by_itself)
    named = [UNEXPLAINED] * gaps.shape[1]
    phrases = {(row, references[row][a:b], outputs[row][c:d]) for row, a, b, c, d in gaps.T.tolist()}
    for at, (row, a, b, c, d) in zip(chosen.tolist(), gaps.T[chosen].tolist(), strict=True):
        if at % 5000 == 0:
            progress.step("Finding the kinds of edit", at / len(named))
        ref, hyp = references[row][a:b], outputs[row][c:d]
        is_moved = not (ref and hyp) and _letters(ref + hyp) > 1 and (row, hyp, ref) in phrases
        kind = judge(ref, hyp) or (kinds.REORDERING if is_moved else "")
        named[at] = kind or _stretch(ref, hyp, references[row], outputs[row])
    phrase_of, kind_of = np.repeat(chosen, found.edit_counts[chosen]), np.array(named, str)
    causes = [
        _Cause(kind, (kind_of == kind)[phrase_of], scored, phrase_of)
        for kind in CAUSES
        if kind != UNEXPLAINED
    ]

    def if_fixed(subset: Subset[Generated], family: str, units: Mask) -> Floats:
        return _totals_if_mended(subset, family, found, np.unique(phrase_of[units]))

    return Diagnosis("edits", gaps[0][phrase_of], causes, if_fixed, [_NOTE])


def _letters(text: str) -> int:
    return sum(map(str.isalnum, text))


def _kind_by_itself(ref: str, hyp: str) -> str:
    ours, theirs = ("".join(unicodedata.normalize("NFKC", each).split()) for each in (ref, hyp))
    has_digits = any(map(str.isdecimal, ours + theirs))
    if numbers_in(ref) == numbers_in(hyp):
        if "".join(ref.split()) == "".join(hyp.split()):
            return kinds.SPACING
        if ref.casefold() == hyp.casefold():
            return kinds.CASE
        if STEPS["punct"](ref).casefold().split() == STEPS["punct"](hyp).casefold().split():
            return kinds.PUNCTUATION
    # A lone 一 or 十 is as often a part of a word, so numerals count only where they face others.
    are_numerals = all(_NUMBER.fullmatch(each) and _letters(each) for each in (ours, theirs) if each)
    return kinds.NUMBER if are_numerals and (has_digits or (ours and theirs)) else ""


def _stretch(ref: str, hyp: str, reference: str, output: str) -> str:
    """A long stretch is dropped or added only if the whole output is that much shorter or longer."""
    size, surplus = _letters(ref + hyp), _letters(output) - _letters(reference)
    if not output or (not hyp and size >= _STRETCH and -surplus >= size and ref not in output):
        return kinds.OMISSION
    if not reference or (not ref and size >= _STRETCH and surplus >= size):
        return kinds.ADDITION
    return UNEXPLAINED


def _totals_if_mended(subset: Subset[Generated], family: str, found: Characters, phrases: Ints) -> Floats:
    if subset.mask is not None:
        phrases = phrases[subset.mask[found.gaps[0][phrases]]]
    if not len(phrases) or family not in FAMILIES:
        return subset.totals(family)
    references, outputs = found.written[0], list(found.written[1])
    for row, a, b, c, d in found.gaps.T[phrases[::-1]].tolist():
        outputs[row] = outputs[row][:c] + references[row][a:b] + outputs[row][d:]
    rows, scored = np.unique(found.gaps[0][phrases]), subset.scored
    mended = replace(scored.parallel, hypothesis=pa.chunked_array([outputs], pa.large_string()))
    return subset.totals_with(family, rows, mended.scored_rows(family, rows))


@dataclass(eq=False, repr=False)
class _Cause:
    kind: str
    fits: Mask
    scored: Generated
    phrase_of: Ints  # for each unit, its run of edits

    def explain(self, units: Ints, redactor: Redactor) -> Explanation:
        general, words = CAUSES[self.kind], self.scored.words
        if any(map(redactor.masks, [*self.scored.task.references, "hypothesis"])):
            return general  # `safe_phrases` would let a phrase without letters through
        counts = np.bincount(words.edits.codes[np.unique(self.phrase_of[units])])
        codes, quotes = largest(counts, _CANDIDATES), []
        for code, pair, rows in zip(codes, words.sides_of(codes), words.edits.holders(codes), strict=True):
            ref, hyp = safe_phrases(self.scored, redactor, pair, [rows, rows])
            if ref is not None and hyp is not None:
                quotes.append(f"{quoted_edit(self.kind, ref, hyp)} ({counts[code]:,})")
        return general._replace(reason=with_quotes(general.reason, quotes))

    def evidence(self, units: Ints, example: Example) -> str:
        words, names = self.scored.words, (self.scored.closest_reference(example.row), "hypothesis")
        texts = [scored_text(self.scored, example, name) for name in names]
        hidden = [masks(example.text, name, text) for name, text in zip(names, texts, strict=True)]
        harmless, said = example.text.placeholders.redactor.harmless, Counter[str]()
        for _, a, b, c, d in words.gaps.T[np.unique(self.phrase_of[units])].tolist():
            # Either side tells too much of the other, and so does what is added in the middle of a hidden value.
            is_open = all(
                each.keys().isdisjoint(range(*span))
                for each, span in zip(hidden, ((a, max(b, a + 1)), (c, max(d, c + 1))), strict=True)
            )
            sides = (
                side and (one_line(harmless(side)) if is_open else HIDDEN)
                for side in map(with_spaces_shown, (texts[0][a:b], texts[1][c:d]))
            )
            said[quoted_edit(self.kind, *sides)] += 1
        return evidence_line(said)
