"""The edits within one run of adjacent edits, judged without the rest of the sentence."""

from itertools import groupby

import numpy as np
from rapidfuzz.distance import Indel

from workbench.arrays import Mask
from workbench.core.task.diagnosis import UNEXPLAINED
from workbench.tasks.generation.causes import english, kinds
from workbench.tasks.generation.causes.edit_table import Edit, EditTable, as_one
from workbench.tasks.generation.causes.vocabulary import Vocabulary

STRETCH = 3  # words
_NO_ACCIDENTS = (kinds.PUNCTUATION, kinds.OMISSION, kinds.ADDITION)
_MOST_SMALL_WORDS = 3


class RunRules:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._is_english = vocabulary.is_english
        starts, ends = ({phrase[at] for phrase in english.FILLERS} for at in (0, -1))
        self._filler_edges = (
            vocabulary.where(lambda w: w.form in starts),
            vocabulary.where(lambda w: w.form in ends),
        )
        self._is_name = vocabulary.where(lambda w: w.is_name)
        self._is_no_hesitation = vocabulary.where(lambda w: w.form not in english.HESITATIONS)

    def judged(self, table: EditTable) -> EditTable:
        table = table.rewritten(self._may_group(table), lambda runs: list(map(self._grouped, runs)))
        table.kinds[self._accidents(table)] = kinds.CODES[UNEXPLAINED]
        return table

    def _may_group(self, table: EditTable) -> Mask:
        """The runs that `_grouped` could change."""

        def has(edits: Mask) -> Mask:
            return table.per_run(edits) > 0

        words, spare = table.first_words, np.abs(table.runs.ref.lengths - table.runs.hyp.lengths)
        starts, ends = (has(each[words] & ~table.is_paired) for each in self._filler_edges)
        is_loose = (table.ref_sizes > 0) & ~table.is_of(*kinds.FORMATTING)
        has_name = has(is_loose) & ~has(is_loose & ~self._is_name[words])
        has_number = has(table.is_of(kinds.NUMBER) & table.is_sure)
        has_stretch = (spare >= STRETCH) & (spare > 4 * table.per_run(table.is_paired & ~table.is_sure))
        has_several = np.bincount(table.run, minlength=len(spare)) > 1
        return np.asarray((starts & ends) | ((has_name | has_number | has_stretch) & has_several))

    def _grouped(self, edits: list[Edit]) -> list[Edit]:
        spare = abs(sum([len(edit.ref) - len(edit.hyp) for edit in edits]))
        if spare and self._is_english:
            edits = _with_fillers(edits)
        if len(edits) == 1:
            return edits
        if any(word.is_number or word.is_name for edit in edits for word in edit.ref + edit.hyp):
            edits = _with_whole_names(_with_whole_numbers(edits))
        return _with_stretches(edits) if spare >= STRETCH else edits

    def _accidents(self, table: EditTable) -> Mask:
        """Within a rewording, `of` faces `in` by chance. Only likenesses that chance seldom gives are kept there."""
        is_open = ~table.is_sure & ~table.is_of(kinds.PUNCTUATION)
        is_reworded = table.per_run(is_open & table.is_of(UNEXPLAINED)) > 0
        is_reworded |= table.per_run(is_open & table.is_of(kinds.FUNCTION_WORD)) > _MOST_SMALL_WORDS
        is_reworded &= (table.per_run(is_open) > 2) | (table.per_run(is_open & ~table.is_paired) > 0)
        is_hesitation = table.is_of(kinds.FILLER) & (table.words_with(self._is_no_hesitation) == 0)
        return np.asarray(is_reworded[table.run] & is_open & ~table.is_of(*_NO_ACCIDENTS) & ~is_hesitation)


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
