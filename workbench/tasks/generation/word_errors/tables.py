"""Tables of a generator's words."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from workbench.core.display import palette
from workbench.core.display.lines import bar
from workbench.core.display.numbers import metric_value, percent
from workbench.core.display.tables import Cell, Row, Table, note
from workbench.core.task.analysis import Analysis
from workbench.tasks.generation.word_errors.results import (
    KINDS,
    Band,
    Edit,
    Fifth,
    FlagCounts,
    Formatting,
    Ngram,
    by_frequency,
    by_position,
    edits,
    flag_counts,
    formatting_parts,
    ngrams,
)

GAP = "···"
BAR = 24
FIFTHS = ("start", "second fifth", "middle", "fourth fifth", "end")


def edits_table(edits: Sequence[Edit]) -> Table:
    rows = [
        Row(
            [
                Cell(f"{each['count']:,}", palette.WORST),
                Cell(each["op"], palette.EDITS[each["op"]]),
                each["ref"] or Cell(GAP, palette.QUIET),
                Cell("→", palette.QUIET),
                each["hyp"] or Cell(GAP, palette.QUIET),
            ],
            each["query"],
            key=each["query"],
            phrases=(each["ref"] or "", each["hyp"] or ""),
        )
        for each in edits
    ]
    return Table(
        ["count", "edit", "reference", "", "output"], rows, empty="There is no such edit.", left=(1, 2, 4)
    )


def ngrams_table(ngrams: Sequence[Ngram], is_over: bool) -> Table:
    rows = [
        Row(
            [
                Cell(f"{'+' if is_over else '−'}{each['net']:,}", palette.WORST),
                f"{each['extra']:,}",
                f"{each['missed']:,}",
                each["ngram"],
            ],
            each["query"],
            key=each["query"],
            phrases=(None, each["ngram"]) if is_over else (each["ngram"], None),
        )
        for each in ngrams
    ]
    return Table(
        ["net", "extra", "missed", "over-produced" if is_over else "under-produced"], rows, left=(3,)
    )


def frequency_table(bands: Sequence[Band]) -> Table:
    rows = [
        Row(
            [
                each["frequency"],
                f"{each['n']:,}",
                f"{each['recall']:.3f}",
                Cell(bar(each["recall"], BAR), palette.ACCENT),
            ],
            each["query"],
        )
        for each in bands
    ]
    return Table(["times in references", "tokens", "recall", ""], rows, left=(0, 3))


def position_table(fifths: Sequence[Fifth]) -> Table:
    most = max(each["rate"] or 0 for each in fifths) or 1
    rows = [
        Row(
            [
                name,
                f"{each['n']:,}",
                f"{each['edits']:,}",
                metric_value("wer", each["rate"]),
                Cell(bar((each["rate"] or 0) / most, BAR), palette.BAD),
            ],
            each["query"],
        )
        for name, each in zip(FIFTHS, fifths, strict=True)
    ]
    return Table(["in the sentence", "words", "edits", "rate", ""], rows, left=(0, 4))


def formatting_sentence(formatting: Formatting) -> str:
    if not (total := formatting["edits"]):
        return "There are no edits."
    parts = ", ".join(
        f"{part} {percent(max(0, n) / total)}" for part, n in formatting_parts(formatting).items()
    )
    return f"{percent(max(0, formatting['share'] or 0))} of the edits, as written, are formatting: {parts}."


def flags_table(found: FlagCounts) -> Table:
    rows = [
        Row(
            [
                Cell(f"{each['count']:,}", palette.WORST if each["count"] else palette.QUIET),
                each["meaning"],
                Cell(each["query"], palette.QUIET),
            ],
            each["query"],
        )
        for each in sorted(found["flags"], key=lambda each: -each["count"])
    ]
    return Table(["outputs", "that", ""], rows, [note(formatting_sentence(found["formatting"]))], left=(1, 2))


_words = partial(Analysis[Any], view="words", quotes_texts=True)
_ranked = partial(_words, hints=["kind"], top=100, variants=1 + len(KINDS))
WORD_ERRORS = (
    _ranked("edits", edits, edits_table, key="confusions"),
    _ranked("extra", partial(ngrams, "extra"), partial(ngrams_table, is_over=True), key="over_produced"),
    _ranked("missed", partial(ngrams, "missed"), partial(ngrams_table, is_over=False), key="under_produced"),
    _words("frequency", by_frequency, frequency_table, key="by_frequency"),
    _words("position", by_position, position_table, key="by_position"),
    _words("flags", flag_counts, flags_table, hints=["normalize"]),
)
