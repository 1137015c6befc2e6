"""The edits within one run of adjacent edits, judged without the rest of the sentence.

A run of m words against n has max(m, n) edits however its words are paired, so they are paired by likeness.
"""

from collections.abc import Sequence
from functools import cache, partial
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from rapidfuzz.distance import Indel

from workbench.core.task.diagnosis import UNEXPLAINED
from workbench.tasks.generation.causes import english, kinds
from workbench.tasks.generation.causes.vocabulary import Word
from workbench.tasks.generation.causes.word_pairs import SURE, kind_alone, likeness
from workbench.tasks.generation.numbers import numbers_in

Phrase = tuple[Word, ...]
STRETCH = 3  # words
_MOST_PAIRINGS = 20_000
_NO_ACCIDENTS = frozenset({kinds.PUNCTUATION, kinds.OMISSION, kinds.ADDITION, UNEXPLAINED})
_MOST_JOINED = 8
_JOINED = 5.5  # stronger than any likeness of two words
_FILLER_STARTS = frozenset(phrase[0] for phrase in english.FILLERS)
_MOST_SMALL_WORDS = 3


class Edit(NamedTuple):
    kind: str
    ref: Phrase
    hyp: Phrase
    is_sure: bool = False  # it holds whatever stands around it

    @property
    def size(self) -> int:
        return max(len(self.ref), len(self.hyp))

    def of_kind(self, kind: str) -> "Edit":
        return Edit(kind, self.ref, self.hyp)


def as_one(kind: str, edits: Sequence[Edit], is_sure: bool = False) -> Edit:
    ref = tuple([word for edit in edits for word in edit.ref])
    return Edit(kind, ref, tuple([word for edit in edits for word in edit.hyp]), is_sure)


class Runs:
    """Judges each distinct run once."""

    def __init__(self, is_english: bool, is_cut: bool) -> None:
        self._is_english = is_english
        self._likeness = cache(partial(likeness, is_english, is_cut))
        self.edits = cache(self._edits)
        self._pair = cache(self._paired)
        self._alone = cache(self._unpaired)

    def _paired(self, ref: Word, hyp: Word) -> Edit:
        kind, strength = self._likeness(ref, hyp)
        return Edit(kind, (ref,), (hyp,), strength >= SURE or kind == kinds.PUNCTUATION)

    def _unpaired(self, word: Word, is_dropped: bool) -> Edit:
        kind = kind_alone(word, self._is_english)
        return Edit(kind, (word,), ()) if is_dropped else Edit(kind, (), (word,))

    def _edits(self, ref: Phrase, hyp: Phrase) -> tuple[Edit, ...]:
        if len(ref) == len(hyp) == 1:
            return (self._pair(ref[0], hyp[0]),)
        edits, spare = self._aligned(ref, hyp), abs(len(ref) - len(hyp))
        if spare and self._is_english and any(word.form in _FILLER_STARTS for word in ref + hyp):
            edits = _with_fillers(edits)
        if len(edits) == 1:
            return tuple(edits)
        if any(word.is_number or word.is_name for word in ref + hyp):
            edits = _with_whole_names(_with_whole_numbers(edits))
        return tuple(_without_accidents(_with_stretches(edits) if spare >= STRETCH else edits))

    def _aligned(self, ref: Phrase, hyp: Phrase) -> list[Edit]:
        """The strongest pairing in which only the longer side has words left over."""
        is_dropped, alone, pair, alike = len(ref) > len(hyp), self._alone, self._pair, self._likeness
        long, paired, spare = ref if is_dropped else hyp, min(len(ref), len(hyp)), abs(len(ref) - len(hyp))
        if not paired or paired * (spare + 1) > _MOST_PAIRINGS:
            return [*map(pair, ref, hyp), *[alone(word, is_dropped) for word in long[paired:]]]
        # At `done * width + left`, with so many words paired and left over: the best score from there on.
        width, last = spare + 1, paired * (spare + 1) + spare
        scores, nexts, blocks = [0.0] * (last + 1), [*range(1, last + 1)], dict[int, Edit]()
        for at in range(paired * width - 1, -1, -1):
            done, left = divmod(at, width)
            i, j = (done + left, done) if is_dropped else (done, done + left)
            ours, theirs, to = ref[i], hyp[j], at + width
            best = alike(ours, theirs)[1] + scores[to]
            if left < spare and scores[at + 1] > best:
                best, to = scores[at + 1], at + 1
            may_join = ours.lower[0] == theirs.lower[0] or ours.key[:1] == theirs.key[:1]
            if may_join and (block := self._block(ref, hyp, i, j)):
                taken = len(block.hyp if is_dropped else block.ref)
                more = len(block.ref if is_dropped else block.hyp) - taken
                end = at + taken * width + more
                if 0 <= more <= spare - left and (score := _JOINED * taken + more + scores[end]) > best:
                    best, to, blocks[at] = score, end, block
            scores[at], nexts[at] = best, to
        edits, at = [], 0
        while at < last:
            done, left = divmod(at, width)
            if at in blocks:
                edits.append(blocks[at])
            elif done < paired and nexts[at] == at + width:
                edits.append(
                    pair(long[done + left], hyp[done]) if is_dropped else pair(ref[done], long[done + left])
                )
            else:
                edits.append(alone(long[done + left], is_dropped))
            at = nexts[at]
        return edits

    def _block(self, ref: Phrase, hyp: Phrase, i: int, j: int) -> Edit | None:
        """The words from here on that are the same but for spaces, or but for a contraction."""
        ref, hyp = ref[i : i + _MOST_JOINED], hyp[j : j + _MOST_JOINED]
        if sizes := _same_letters(ref, hyp, "lower") or (
            ref[0].key and hyp[0].key and _same_letters(ref, hyp, "key")
        ):
            sides = ref[: sizes[0]], hyp[: sizes[1]]
            ours, theirs = (numbers_in(" ".join([word.lower for word in side])) for side in sides)
            return Edit(kinds.SPACING if ours == theirs else kinds.NUMBER, *sides, True)
        for short, full in ((ref[:1], hyp[:2]), (hyp[:1], ref[:2])) if self._is_english else ():
            if tuple([word.form for word in full]) in english.CONTRACTIONS.get(short[0].form, ()):
                sides = (short, full) if short[0] is ref[0] else (full, short)
                return Edit(kinds.FUNCTION_WORD, *sides, True)
        return None


def _same_letters(ref: Phrase, hyp: Phrase, spelling: str) -> tuple[int, int] | None:
    """How many words of each side it takes to spell the same, if the first two words do not."""
    letters = attrgetter(spelling)
    ours, theirs, i, j = letters(ref[0]), letters(hyp[0]), 1, 1
    while ours != theirs:
        if theirs.startswith(ours) and i < len(ref):
            ours, i = ours + letters(ref[i]), i + 1
        elif ours.startswith(theirs) and j < len(hyp):
            theirs, j = theirs + letters(hyp[j]), j + 1
        else:
            return None
    return (i, j) if i + j > 2 else None


def _with_whole_numbers(edits: list[Edit]) -> list[Edit]:
    """`105` against `one hundred and five` is one edit of four words."""
    if not any(edit.kind == kinds.NUMBER and edit.is_sure for edit in edits):
        return edits

    def is_numeric(edit: Edit) -> bool:
        words = edit.ref + edit.hyp
        is_part = all(word.is_number or word.form in english.NUMBER_PARTS for word in words)
        return (
            edit.is_sure
            if edit.kind == kinds.NUMBER and not is_part
            else is_part and edit.kind not in kinds.FORMATTING
        )

    found: list[Edit] = []
    for numeric, group in groupby(edits, is_numeric):
        members = list(group)
        is_whole = numeric and any(edit.kind == kinds.NUMBER and edit.is_sure for edit in members)
        found += [as_one(kinds.NUMBER, members, True)] if is_whole else members
    return found


def _with_whole_names(edits: list[Edit]) -> list[Edit]:
    """A name may come out as more words or fewer: `Siobhan` as `shiv on`, or `New York` as `Boston`."""
    loose = [i for i, edit in enumerate(edits) if edit.kind not in kinds.FORMATTING]
    if len(loose) < 2 or not all(word.is_name for i in loose for word in edits[i].ref):
        return edits
    start, end = loose[0], loose[-1] + 1
    whole = as_one(kinds.NAME, edits[start:end], True)
    if end - start > len(loose) or not (whole.ref and whole.hyp) or abs(len(whole.ref) - len(whole.hyp)) > 2:
        return edits
    # A name that came through by itself does not account for the words beside it.
    pairs = [(edit.ref[0].key, edit.hyp[0].key) for edit in edits[start:end] if edit.ref and edit.hyp]
    if any(Indel.normalized_similarity(*pair) >= 0.75 for pair in pairs) and not all(
        word.is_name for word in whole.hyp
    ):
        return edits
    return [*edits[:start], whole, *edits[end:]]


def _with_fillers(edits: list[Edit]) -> list[Edit]:
    forms = [(e.ref or e.hyp)[0].form if not (e.ref and e.hyp) else "" for e in edits]
    found, at = [], 0
    while at < len(edits):
        size = next(
            (n for n in (2, 1) if at + n <= len(forms) and tuple(forms[at : at + n]) in english.FILLERS), 0
        )
        found.append(as_one(kinds.FILLER, edits[at : at + size]) if size else edits[at])
        at += size or 1
    return found


def _with_stretches(edits: list[Edit]) -> list[Edit]:
    """Words that are left over make a stretch, unless so much stands in their place that it is a rewording."""
    replaced = sum([bool(edit.ref and edit.hyp) and not edit.is_sure for edit in edits])
    found: list[Edit] = []
    for is_paired, group in groupby(edits, lambda edit: bool(edit.ref and edit.hyp)):
        members = list(group)
        if not is_paired and sum([edit.size for edit in members]) >= max(STRETCH, 4 * replaced + 1):
            kind = kinds.OMISSION if members[0].ref else kinds.ADDITION
            if sum([edit.kind not in (kinds.FILLER, kinds.PUNCTUATION) for edit in members]) >= STRETCH - 1:
                members = [as_one(kind, members)]
        found += members
    return found


def _without_accidents(edits: list[Edit]) -> list[Edit]:
    """Within a rewording, `of` faces `in` by chance. Only likenesses that chance seldom gives are kept there."""
    found = [edit.kind for edit in edits if not edit.is_sure and edit.kind != kinds.PUNCTUATION]
    if UNEXPLAINED not in found and found.count(kinds.FUNCTION_WORD) <= _MOST_SMALL_WORDS:
        return edits
    if len(found) <= 2 and all(edit.ref and edit.hyp for edit in edits if edit.kind in found):
        return edits
    return [
        edit
        if edit.is_sure or edit.kind in _NO_ACCIDENTS or (edit.kind == kinds.FILLER and _is_hesitation(edit))
        else edit.of_kind(UNEXPLAINED)
        for edit in edits
    ]


def _is_hesitation(edit: Edit) -> bool:
    return all(word.form in english.HESITATIONS for word in edit.ref + edit.hyp)
