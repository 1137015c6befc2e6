"""Which words go wrong, where, and how much of it is only formatting."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import TypedDict

import numpy as np

from workbench.arrays import Ints, defined, ratio
from workbench.core import query
from workbench.core.query.links import Link
from workbench.core.task.analysis import Finding, Request
from workbench.core.text.phrases import HIDDEN, shown_phrases
from workbench.errors import Message, in_plural
from workbench.redaction import Redactor, SafeText
from workbench.redaction.pseudonyms import masked
from workbench.tasks.generation.scored import Generated
from workbench.tasks.generation.word_counts import ARROW, FREQUENCIES

KINDS = ("sub", "del", "ins")
_MUCH_FORMATTING = 0.05
_STEPS = {"case": "lower", "punctuation": "punct", "spacing": ""}
_EVEN_IF_GRADED = ("empty", "looping")


class Edit(TypedDict):
    op: str
    ref: SafeText | None
    hyp: SafeText | None
    count: int
    query: Link


class Ngram(TypedDict):
    ngram: SafeText
    net: int
    extra: int
    missed: int
    query: Link


class Band(TypedDict):
    frequency: str
    n: int
    recall: float
    query: Link


class Fifth(TypedDict):
    fifth: int
    n: int
    edits: int
    rate: float | None
    query: Link


class Flagged(TypedDict):
    flag: str
    meaning: str
    count: int
    query: Link


class Formatting(TypedDict):
    edits: int
    case: int
    punctuation: int
    spacing: int
    share: float | None


class FlagCounts(TypedDict):
    flags: list[Flagged]
    formatting: Formatting


def largest(values: Ints, top: int | None) -> Ints:
    """The places of the largest values above 0, the first on ties."""
    places = np.flatnonzero(values > 0)
    return places[np.argsort(-values[places], kind="stable")][:top]


def safe_phrases(
    scored: Generated, redactor: Redactor, phrases: Sequence[str], holders: Sequence[Ints]
) -> list[SafeText | None]:
    rewrite = scored.normalizer.one if scored.settings.normalize else scored.task.rewritten
    return shown_phrases(scored.task.texts, redactor, zip(phrases, holders, strict=True), rewrite)


def link_to(field: str, name: str, is_shown: bool, redactor: Redactor) -> Link:
    """A masked phrase is asked for by its stand-in, as the query shows in the filter bar."""
    return Link(query.term(field, name if is_shown else masked(name)), redactor)


def edits(request: Request[Generated]) -> list[Edit]:
    """The commonest edits. The variants are the kinds of edit."""
    words, redactor, kind = request.scored.words, request.redactor, request.variant
    counts = words.edits.totals(request.subset.mask)
    codes = largest(np.where(words.edit_kinds == kind - 1, counts, 0) if kind else counts, request.top)
    sides, holders = words.sides_of(codes), words.edits.holders(codes)
    twice = [each for rows in holders for each in (rows, rows)]
    shown = safe_phrases(request.scored, redactor, [side for pair in sides for side in pair], twice)
    found: list[Edit] = []
    for i, (code, pair) in enumerate(zip(codes, sides, strict=True)):
        texts = list(zip(pair, shown[2 * i : 2 * i + 2], strict=True))
        # Either side tells too much of the other, so they are shown or hidden together.
        is_shown = all(text is not None for side, text in texts if side)
        ref, hyp = ((text if is_shown else HIDDEN) if side else None for side, text in texts)
        op, link = KINDS[words.edit_kinds[code]], link_to("edit", ARROW.join(pair), is_shown, redactor)
        found.append({"op": op, "ref": ref, "hyp": hyp, "count": int(counts[code]), "query": link})
    return found


def ngrams(field: str, request: Request[Generated]) -> list[Ngram]:
    """The n-grams most over-produced, for `extra`, or under-produced, for `missed`. The variants are orders."""
    words, redactor = request.scored.words, request.redactor
    mask, order = request.subset.mask, request.variant
    extra, missed = words.extra.totals(mask), words.missed.totals(mask)
    net, held = (extra - missed, words.extra) if field == "extra" else (missed - extra, words.missed)
    codes = largest(np.where(words.orders == order, net, 0) if order else net, request.top)
    names, holders = words.extra.names.take(codes).to_pylist(), held.holders(codes)
    shown = safe_phrases(request.scored, redactor, names, holders)
    # The pieces of one hidden value would fill the table with rows that all open the same examples.
    firsts: dict[bytes, int] = {}
    return [
        {
            "ngram": HIDDEN if text is None else text,
            "net": int(net[code]),
            "extra": int(extra[code]),
            "missed": int(missed[code]),
            "query": link_to(field, name, text is not None, redactor),
        }
        for code, name, text, rows in zip(codes, names, shown, holders, strict=True)
        if text is not None or firsts.setdefault(rows.tobytes(), code) == code
    ]


def by_frequency(request: Request[Generated]) -> list[Band]:
    words, mask = request.scored.words, request.subset.mask
    tokens, missed = words.tokens_by_frequency(mask), words.missed_frequencies.totals(mask)
    link = partial(query.term, "missed_frequency")
    return [
        {"frequency": name, "n": int(n), "recall": float(1 - lost / n), "query": request.link(link(name))}
        for name, n, lost in zip(FREQUENCIES, tokens, missed, strict=True)
        if n
    ]


def by_position(request: Request[Generated]) -> list[Fifth]:
    words, mask = request.scored.words, request.subset.mask
    sizes, edited = words.reference_positions.totals(mask).tolist(), words.positions.totals(mask).tolist()
    found: list[Fifth] = []
    for i, (n, k) in enumerate(zip(sizes, edited, strict=True), 1):
        link = request.link(f"edit_fifth={i}")
        found.append({"fifth": i, "n": n, "edits": k, "rate": defined(ratio(k, n)), "query": link})
    return found


def _flagged(request: Request[Generated], names: Sequence[str]) -> list[Flagged]:
    found, counted = request.scored.task.flags(request.scored.settings.normalize), list[Flagged]()
    for done, name in enumerate(names):
        request.progress.step("Checking the outputs", done / len(names))
        count = int(found.mask(name)[request.subset.rows].sum())
        meaning, link = in_plural(found.known[name].meaning), request.link(f"is:{name}")
        counted.append({"flag": name, "meaning": meaning, "count": count, "query": link})
    return counted


def flags(request: Request[Generated]) -> list[Flagged]:
    return _flagged(request, list(request.scored.task.known_flags))


def formatting(request: Request[Generated]) -> Formatting:
    """The edits of the texts as written, and how many go as case, then punctuation, then spacing is set aside."""
    task, rows, counts = request.scored.task, request.subset.rows, []
    for steps in ((), ("lower",), None):
        request.progress.step("Scoring without case and punctuation")
        words = task.unformatted if steps is None else task.words(steps)
        counts.append(int(words.edit_totals[rows].sum()))
    counts.append(counts[-1] - int(words.spacing_edits[rows].sum()))
    case, punctuation, spacing = (before - after for before, after in pairwise(counts))
    share = defined(ratio(counts[0] - counts[-1], counts[0]))
    return {"edits": counts[0], "case": case, "punctuation": punctuation, "spacing": spacing, "share": share}


def flag_counts(request: Request[Generated]) -> FlagCounts:
    return {"flags": flags(request), "formatting": formatting(request)}


def formatting_parts(found: Formatting) -> dict[str, int]:
    return {"case": found["case"], "punctuation": found["punctuation"], "spacing": found["spacing"]}


def flagged_outputs(request: Request[Generated]) -> Iterator[Finding]:
    task = request.scored.task
    names = (
        [each for each in task.known_flags if each != "formatting"]
        if task.grades is None
        else _EVEN_IF_GRADED
    )
    for each in _flagged(request, names):
        if count := each["count"]:
            flag = each["flag"]
            message = Message("{count:,} output(s) " + task.known_flags[flag].meaning + ".", count=count)
            yield Finding(flag, 0.3 + 0.3 * count / request.subset.n, message, each["query"])


def hidden_numbers_message(count: int, steps: Sequence[str]) -> Message:
    text = "--normalize {steps} hides a change of number in {count:,} example(s): see is:number-hidden."
    return Message(text, steps=",".join(steps), count=count)


def hidden_numbers(request: Request[Generated]) -> Iterator[Finding]:
    steps = request.scored.settings.normalize
    if not steps or steps == request.scored.task.settings.normalize:
        return  # The run's own warnings say it.
    if count := int(request.scored.task.hidden_numbers(steps)[request.subset.rows].sum()):
        yield Finding("number-hidden", 0.7, hidden_numbers_message(count, steps), "is:number-hidden")


def much_formatting(request: Request[Generated]) -> Iterator[Finding]:
    task = request.scored.task
    if task.grades is not None or request.scored.settings.normalize or task.leftover_marks:
        return
    found = formatting(request)
    if (share := found["share"] or 0) >= _MUCH_FORMATTING:
        counts = formatting_parts(found)
        parts = [part for part, count in counts.items() if 10 * count >= share * found["edits"]]
        steps = ",".join(filter(None, map(_STEPS.get, parts)))
        text = "{share:.0%} of the " + task.words(()).unit + " edits are only " + " or ".join(parts) + ". "
        less = "chrF does not mind that." if task.by_character else "CER and chrF mind that less."
        text += f"Try --normalize {steps}." if steps else less
        yield Finding("formatting", 0.3 + share / 2, Message(text, share=share), "is:partly-formatting")
