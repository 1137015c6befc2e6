"""What only the whole sentence shows: words that moved, loops, and stretches that are said in another way.

These rules run only on the sentences that `screening.py` picks, so a new rule needs a condition there.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from workbench.arrays import Mask
from workbench.core.task.diagnosis import UNEXPLAINED
from workbench.tasks.generation.causes import english, kinds
from workbench.tasks.generation.causes.edit_table import Edit, EditTable, Phrase, as_one
from workbench.tasks.generation.causes.runs import STRETCH
from workbench.tasks.generation.causes.vocabulary import Word

_STRETCHES = (kinds.OMISSION, kinds.ADDITION)
_WHOLE = (*_STRETCHES, kinds.REORDERING)
_DOUBTED = frozenset({*_STRETCHES, kinds.NAME, kinds.NUMBER, kinds.FILLER, kinds.FUNCTION_WORD})
_NEAR = 2  # words, within which a small word is taken to have moved
FEW_UNEXPLAINED = 2
LONGEST_LOOP = 20
FARTHEST = 60  # words; in a long document, any word comes again somewhere


@dataclass(slots=True, eq=False)
class Run:
    ref_at: int
    hyp_at: int
    ref: Phrase
    hyp: Phrase
    edits: Sequence[Edit]


def judged_in_sentences(table: EditTable, chosen: Mask) -> EditTable:
    """The table after these rules, for the chosen runs, which make up whole sentences."""
    at, every = np.flatnonzero(chosen), table.runs
    rows, firsts = np.unique(every.rows[at], return_index=True)

    def judged(edits: list[list[Edit]]) -> list[Sequence[Edit]]:
        sides = every.phrases(every.ref.take(at)), every.phrases(every.hyp.take(at))
        # Equal runs share their edits, so that one is not taken for the other's words in another place.
        shared = map(dict[object, list[Edit]]().setdefault, zip(*sides, strict=True), edits)
        runs = list(map(Run, *every.starts[:, at].tolist(), *sides, shared))
        sentences = (every.phrases(side.take(rows)) for side in every.sentences)
        for ref, hyp, (start, end) in zip(*sentences, pairwise([*firsts.tolist(), len(at)]), strict=True):
            _judge(ref, hyp, runs[start:end])
        return [run.edits for run in runs]

    return table.rewritten(chosen, judged)


def _judge(ref: Phrase, hyp: Phrase, runs: list[Run]) -> None:
    if not (ref and hyp):
        _all_or_nothing(*runs)
        return
    found = [edit.kind for run in runs for edit in run.edits]
    if kinds.FORMATTING.issuperset(found) or (len(found) == 1 and found != [kinds.FILLER]):
        return
    for passage in _passages(runs):
        _find_moves(passage)
        if not _DOUBTED.isdisjoint(found):
            _check_in_context(passage, ref)
    for run in runs:
        if len(run.hyp) - len(run.ref) > 1:
            _find_loop(run, hyp)
        if len(run.edits) > 1 and any(edit.kind in _WHOLE for edit in run.edits):
            run.edits = list(_merged(run.edits))


def _all_or_nothing(run: Run) -> None:
    if any(edit.kind not in (kinds.FILLER, kinds.PUNCTUATION) for edit in run.edits):
        run.edits = [as_one(kinds.OMISSION if run.ref else kinds.ADDITION, run.edits)]


def _passages(runs: list[Run]) -> Iterator[list[Run]]:
    start = 0
    for at, run in enumerate(runs):
        if run.ref_at - runs[start].ref_at > FARTHEST:
            yield runs[start:at]
            start = at
    yield runs[start:]


def _is_loose(edit: Edit) -> bool:
    """Whether its words may have their partners elsewhere."""
    return not (edit.kind in kinds.FORMATTING and edit.is_sure and edit.ref[0].key)


def _find_moves(runs: Sequence[Run]) -> None:
    if {w.identity for run in runs for w in run.ref}.isdisjoint(
        [w.identity for run in runs for w in run.hyp]
    ):
        return
    loose = {
        run: (
            [word.identity for edit in edits for word in edit.ref if word.key],
            [word.identity for edit in edits for word in edit.hyp if word.key],
        )
        for run in runs
        if (edits := [edit for edit in run.edits if _is_loose(edit)])
    }
    for run in _permuted(loose):
        run.edits = [edit.of_kind(kinds.REORDERING) if _is_loose(edit) else edit for edit in run.edits]
        del loose[run]
    _find_moved_phrases(list(loose))


def _permuted(loose: dict[Run, tuple[list[str], list[str]]]) -> list[Run]:
    """The runs that between them have the same words on both sides."""
    runs = [run for run, sides in loose.items() if any(sides)]
    while runs:
        ours, theirs = ({key for run in runs for key in loose[run][side]} for side in (0, 1))
        kept = [run for run in runs if theirs.issuperset(loose[run][0]) and ours.issuperset(loose[run][1])]
        if len(kept) == len(runs):
            break
        runs = kept
    if not runs:
        return []
    others = [edit for run in loose if run not in runs for edit in run.edits if edit.kind == UNEXPLAINED]
    found: list[Run] = []
    for start, first in enumerate(runs):
        balance: Counter[str] = Counter()
        members: list[Run] = []
        for run in runs[start:] if first not in found else ():
            if run in found or (members and not any(balance[key] for side in loose[run] for key in side)):
                continue
            members.append(run)
            balance.update(loose[run][0])
            balance.subtract(loose[run][1])
            if not any(balance.values()):
                # One `the` lost here and another gained there is no move, in a sentence that is reworded anyway.
                has_content = any(word.carries_sense for each in members for word in each.ref)
                if has_content or run.ref_at - first.ref_at <= _NEAR or len(others) <= 1:
                    found += members
                break
    return found


def _find_moved_phrases(runs: Sequence[Run]) -> None:
    """Words that are dropped or added as a whole in one place, and are among the edits of another."""
    for run in runs:
        spare = [edit for edit in run.edits if not (edit.ref and edit.hyp)]
        if not spare or not all(edit.is_sure for edit in run.edits if edit.ref and edit.hyp):
            continue
        words = [word for edit in spare for word in edit.ref or edit.hyp]
        if not any(word.carries_sense for word in words):
            continue
        is_dropped, keys = bool(spare[0].ref), [word.identity for word in words]
        for other in runs:
            facing = [word.identity for word in (other.hyp if is_dropped else other.ref)]
            if other is not run and keys[0] in facing and f" {' '.join(keys)} " in f" {' '.join(facing)} ":
                run.edits = [e if e.ref and e.hyp else e.of_kind(kinds.REORDERING) for e in run.edits]
                other.edits = _with_arrival(other.edits, keys, is_dropped)
                break


def _with_arrival(edits: Sequence[Edit], keys: Sequence[str], is_added: bool) -> list[Edit]:
    """Only the words that are left over count, since any other has a word to replace as well."""
    return [
        edit.of_kind(kinds.REORDERING)
        if not (edit.ref if is_added else edit.hyp)
        and all(word.identity in keys for word in edit.ref + edit.hyp)
        else edit
        for edit in edits
    ]


def _check_in_context(runs: Sequence[Run], ref: Phrase) -> None:
    """Take back the kinds that the rest of the sentence speaks against."""
    changes = sum([edit.kind == UNEXPLAINED for run in runs for edit in run.edits])
    is_reworded = changes > FEW_UNEXPLAINED

    def is_wrong(edit: Edit, run: Run) -> bool:
        if edit.kind == kinds.FUNCTION_WORD:
            return is_reworded and not edit.is_sure and not _is_like_for_like(edit, run)
        if edit.kind == kinds.FILLER:
            at = run.ref_at + (run.ref.index(edit.ref[0]) if edit.ref else 0)
            return at > 0 and ref[at - 1].form in english.FILLERS.get(tuple([w.form for w in edit.ref]), ())
        return (
            _is_said_otherwise(edit, run, runs, ref) if edit.kind in _STRETCHES else _is_elsewhere(edit, runs)
        )

    for run in runs:
        if wrong := [edit for edit in run.edits if edit.kind in _DOUBTED and is_wrong(edit, run)]:
            run.edits = [edit.of_kind(UNEXPLAINED) if edit in wrong else edit for edit in run.edits]


def _is_like_for_like(edit: Edit, run: Run) -> bool:
    """A small word lost or added by itself, or swapped for one of its own class."""
    if edit.ref and edit.hyp:
        return any(edit.ref[0].form in each and edit.hyp[0].form in each for each in english.WORD_CLASSES)
    return all(other == edit or other.is_sure for other in run.edits)


def _is_elsewhere(edit: Edit, runs: Sequence[Run]) -> bool:
    """Whether the name or number is right after all, only in another place."""

    def among(words: Phrase, others: list[Word]) -> bool:
        wanted = {word.identity for word in words if word.is_name or word.is_number}
        return bool(wanted) and wanted <= {word.identity for word in others}

    rest = [other for each in runs for other in each.edits if other is not edit and _is_loose(other)]
    if any(word.is_name or word.is_number for word in edit.ref):
        return among(edit.ref, [word for other in rest for word in other.hyp])
    return among(edit.hyp, [word for other in rest for word in other.ref])


def _is_said_otherwise(stretch: Edit, own: Run, runs: Sequence[Run], ref: Phrase) -> bool:
    """Whether what a stretch says may well be on the other side, in another place or in other words."""
    content = [word for word in stretch.ref or stretch.hyp if word.carries_sense]
    others = [edit for run in runs for edit in run.edits if _is_loose(edit) and edit.kind != stretch.kind]
    facing = {
        lemma for edit in others for word in (edit.hyp if stretch.ref else edit.ref) for lemma in word.lemmas
    }
    if content and 2 * sum(not facing.isdisjoint(word.lemmas) for word in content) >= len(content):
        return True
    if stretch.size < 2 * STRETCH and stretch.size <= 4 * _replaced_beside(own, runs, ref):
        return True
    changes = [edit.size for edit in others if edit.kind in (UNEXPLAINED, kinds.FUNCTION_WORD)]
    if sum(changes) <= FEW_UNEXPLAINED + (len(content) > 1):
        return False
    # In a sentence that is reworded, the other side must be short of as many content words.
    surplus = sum(
        sum(w.carries_sense for w in run.ref) - sum(w.carries_sense for w in run.hyp) for run in runs
    )
    least = max(STRETCH, len(content) - 1, sum(changes) / 3)
    return len(content) < STRETCH or (surplus if stretch.ref else -surplus) < least


def _replaced_beside(own: Run, runs: Sequence[Run], ref: Phrase) -> int:
    """The unexplained substitutions that only one small word, which may match by chance, parts from a run."""
    return sum(
        edit.kind == UNEXPLAINED and bool(edit.ref and edit.hyp)
        for first, second in pairwise(runs)
        if own in (first, second)
        and second.ref_at - first.ref_at - len(first.ref) == 1
        and not ref[second.ref_at - 1].carries_sense
        for edit in (second if first is own else first).edits
    )


def _find_loop(run: Run, hyp: Phrase) -> None:
    """Added words are a loop if most of them repeat, or are repeated by, the words beside them."""
    added, start = len(run.hyp) - len(run.ref), max(0, run.hyp_at - LONGEST_LOOP)
    if all(edit.kind in _WHOLE or edit.is_sure for edit in run.edits):
        return
    keys = [word.identity for word in hyp[start : run.hyp_at + len(run.hyp) + LONGEST_LOOP]]
    first, last = run.hyp_at - start, run.hyp_at - start + len(run.hyp)
    counts = Counter(keys)
    if sum(counts[key] > 1 for key in keys[first:last] if key) < added - 1:
        return
    for period in range(1, min(added, LONGEST_LOOP) + 1):
        repeats = 0
        for at in range(max(0, first - period), min(last, len(keys) - period)):
            repeats = repeats + 1 if keys[at] == keys[at + period] else 0
            if repeats >= max(2, period, added - 1) and any(keys[at : at + period]):
                looping = set(keys[at - period + 1 : at + 1]) - english.HESITATIONS
                run.edits = [
                    edit if edit.ref or edit.hyp[0].identity not in looping else edit.of_kind(kinds.ADDITION)
                    for edit in run.edits
                ]
                return


def _merged(edits: Sequence[Edit]) -> Iterator[Edit]:
    for kind, group in groupby(edits, lambda edit: edit.kind):
        members = list(group)
        yield from [as_one(kind, members)] if kind in _WHOLE else members
