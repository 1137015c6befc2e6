"""A generator's confusions: which words go wrong, where, and how much of it is only formatting."""

from collections.abc import Sequence

import numpy as np

from workbench import query
from workbench.analysis.flags import FLAGS
from workbench.analysis.mismatches import ARROW, FIFTHS, FREQUENCIES, Words
from workbench.arrays import Ints, defined, ratio
from workbench.errors import WorkbenchError, in_plural
from workbench.metrics.normalizing import Normalizer
from workbench.privacy import Cleared, Door, own
from workbench.privacy.pseudonyms import masked
from workbench.progress import Progress
from workbench.tasks.generation import Generated
from workbench.workspace.links import Link, Result
from workbench.workspace.phrases import shown_phrases
from workbench.workspace.selection import Selection

KINDS = ("sub", "del", "ins")
HIDDEN = own("[MASKED]")


def words_of(selection: Selection) -> Words:
    outcome = selection.outcome
    if not (isinstance(outcome, Generated) and outcome.task.is_parallel):
        raise WorkbenchError("Words can only be compared in a run that has outputs and references.")
    return selection.workspace.words(selection.state.rule.normalize)


def largest(values: Ints, top: int | None) -> Ints:
    """The places of the largest values above 0, the first on ties."""
    places = np.flatnonzero(values > 0)
    return places[np.argsort(-values[places], kind="stable")][:top]


def cleared(
    selection: Selection, door: Door, phrases: Sequence[str], holders: Sequence[Ints]
) -> list[Cleared | None]:
    return shown_phrases(
        selection.workspace, door, zip(phrases, holders, strict=True), selection.state.rule.normalize
    )


def link_to(field: str, name: str, is_shown: bool, door: Door) -> Link:
    """A masked phrase is asked for by its stand-in, as the query shows in the filter bar."""
    return Link(query.term(field, name if is_shown else masked(name)), door)


def edits(selection: Selection, door: Door, top: int | None, kind: str = "") -> list[Result]:
    words = words_of(selection)
    counts = words.edits.totals(selection.mask)
    codes = largest(counts * (words.edit_kinds == KINDS.index(kind)) if kind else counts, top)
    sides, holders = words.sides_of(codes), words.edits.holders(codes)
    shown = cleared(
        selection,
        door,
        [side for pair in sides for side in pair],
        [each for rows in holders for each in (rows, rows)],
    )
    found = []
    for i, (code, pair) in enumerate(zip(codes, sides, strict=True)):
        # Either side tells too much of the other, so they are shown or hidden together.
        is_shown = all(
            each is not None or not side for each, side in zip(shown[2 * i : 2 * i + 2], pair, strict=True)
        )
        ref, hyp = (
            None if not side else shown[2 * i + j] if is_shown else HIDDEN for j, side in enumerate(pair)
        )
        link = link_to("edit", ARROW.join(pair), is_shown, door)
        found.append(
            {
                "op": KINDS[words.edit_kinds[code]],
                "ref": ref,
                "hyp": hyp,
                "count": int(counts[code]),
                "query": link,
            }
        )
    return found


def ngrams(
    selection: Selection, door: Door, top: int | None, field: str, orders: Sequence[int] = ()
) -> list[Result]:
    """Those most over-produced, for the field `extra`, or under-produced, for `missed`."""
    words = words_of(selection)
    counts = {"extra": words.extra.totals(selection.mask), "missed": words.missed.totals(selection.mask)}
    net = 2 * counts[field] - counts["extra"] - counts["missed"]
    codes = largest(net * np.isin(words.orders, orders) if orders else net, top)
    names = words.extra.names.take(codes).to_pylist()
    holders = (words.extra if field == "extra" else words.missed).holders(codes)
    shown = cleared(selection, door, names, holders)
    # The pieces of one hidden value would fill the table with rows that all open the same examples.
    firsts: dict[bytes, int] = {}
    return [
        {
            "ngram": HIDDEN if text is None else text,
            "net": int(net[code]),
            **{side: int(each[code]) for side, each in counts.items()},
            "query": link_to(field, name, text is not None, door),
        }
        for code, name, text, rows in zip(codes, names, shown, holders, strict=True)
        if text is not None or firsts.setdefault(rows.tobytes(), code) == code
    ]


def by_frequency(selection: Selection, door: Door) -> list[Result]:
    words = words_of(selection)
    wanted, missed = (
        words.tokens_by_frequency(selection.mask),
        words.missed_frequencies.totals(selection.mask),
    )
    return [
        {
            "frequency": name,
            "n": int(n),
            "recall": float(1 - lost / n),
            "query": Link(query.term("missed_frequency", name), door),
        }
        for name, n, lost in zip(FREQUENCIES, wanted, missed, strict=True)
        if n
    ]


def by_position(selection: Selection, door: Door) -> list[Result]:
    words = words_of(selection)
    wanted, edited = (each.totals(selection.mask) for each in (words.reference_positions, words.positions))
    return [
        {
            "fifth": i + 1,
            "n": int(wanted[i]),
            "edits": int(edited[i]),
            "rate": defined(ratio(edited[i], wanted[i])),
            "query": Link(f"edit_fifth={i + 1}", door),
        }
        for i in range(FIFTHS)
    ]


def flags(selection: Selection, door: Door, progress: Progress) -> list[Result]:
    words_of(selection)
    found, counted = selection.workspace.flags(selection.state.rule.normalize), []
    for done, name in enumerate(found.names):
        progress.step("Checking the outputs", done / len(found.names))
        count = int(found.mask(name)[selection.rows].sum())
        counted.append(
            {
                "flag": name,
                "meaning": in_plural(FLAGS[name].meaning),
                "count": count,
                "query": Link(f"is:{name}", door),
            }
        )
    return counted


def formatting(selection: Selection, progress: Progress) -> Result:
    """The edits of the texts as written, and how many go as case, then punctuation, then spacing is set aside."""
    workspace, rows = selection.workspace, selection.rows
    words_of(selection)
    counts = []
    for steps in ((), ("lower",), Normalizer(["lower", "punct"]).steps):
        progress.step("Scoring without case and punctuation")
        counts.append(workspace.words(steps).edit_totals[rows].sum())
    counts.append(counts[-1] - workspace.words(steps).spacing_edits[rows].sum())
    saved = dict(
        zip(("case", "punctuation", "spacing"), (int(each) for each in -np.diff(counts)), strict=True)
    )
    return {"edits": int(counts[0]), **saved, "share": defined(ratio(sum(saved.values()), counts[0]))}
