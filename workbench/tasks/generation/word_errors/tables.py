"""Tables of a generator's words."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from workbench.core.display import palette
from workbench.core.display.lines import bar
from workbench.core.display.numbers import metric_value, percent
from workbench.core.display.tables import Cell, Row, Table, note
from workbench.core.task.analysis import Analysis
from workbench.tasks.generation.word_errors import results
from workbench.tasks.generation.word_errors.results import Band, Edit, Fifth, FlagCounts, Ngram, ngrams

GAP, ARROW = Cell("···", palette.QUIET), Cell("→", palette.QUIET)
BAR = 24
FIFTHS = ("start", "second fifth", "middle", "fourth fifth", "end")


def edits_table(edits: Sequence[Edit]) -> Table:
    rows = []
    for each in edits:
        count, op = Cell(f"{each['count']:,}", palette.WORST), Cell(each["op"], palette.EDITS[each["op"]])
        ref, hyp, link = each["ref"] or "", each["hyp"] or "", each["query"]
        rows.append(Row([count, op, ref or GAP, ARROW, hyp or GAP], link, key=link, phrases=(ref, hyp)))
    header = ["count", "edit", "reference", "", "output"]
    return Table(header, rows, empty="There is no such edit.", left=(1, 2, 4))


def ngrams_table(ngrams: Sequence[Ngram], is_over: bool) -> Table:
    sign, title = ("+", "over-produced") if is_over else ("−", "under-produced")
    rows = []
    for each in ngrams:
        counts = Cell(f"{sign}{each['net']:,}", palette.WORST), f"{each['extra']:,}", f"{each['missed']:,}"
        phrases = (None, each["ngram"]) if is_over else (each["ngram"], None)
        rows.append(Row([*counts, each["ngram"]], each["query"], key=each["query"], phrases=phrases))
    return Table(["net", "extra", "missed", title], rows, left=(3,))


def frequency_table(bands: Sequence[Band]) -> Table:
    rows = []
    for each in bands:
        drawn = Cell(bar(each["recall"], BAR), palette.ACCENT)
        rows.append(Row([each["frequency"], f"{each['n']:,}", f"{each['recall']:.3f}", drawn], each["query"]))
    return Table(["times in references", "tokens", "recall", ""], rows, left=(0, 3))


def position_table(fifths: Sequence[Fifth]) -> Table:
    most, rows = max(each["rate"] or 0 for each in fifths) or 1, []
    for name, each in zip(FIFTHS, fifths, strict=True):
        numbers = f"{each['n']:,}", f"{each['edits']:,}", metric_value("wer", each["rate"])
        drawn = Cell(bar((each["rate"] or 0) / most, BAR), palette.BAD)
        rows.append(Row([name, *numbers, drawn], each["query"]))
    return Table(["in the sentence", "words", "edits", "rate", ""], rows, left=(0, 4))


def formatting_sentence(formatting: results.Formatting) -> str:
    if not (total := formatting["edits"]):
        return "There are no edits."
    counts = results.formatting_parts(formatting)
    parts = ", ".join(f"{part} {percent(max(0, n) / total)}" for part, n in counts.items())
    return f"{percent(max(0, formatting['share'] or 0))} of the edits, as written, are formatting: {parts}."


def flags_table(found: FlagCounts) -> Table:
    rows = []
    for each in sorted(found["flags"], key=lambda each: -each["count"]):
        count = Cell(f"{each['count']:,}", palette.WORST if each["count"] else palette.QUIET)
        rows.append(
            Row(
                [count, each["meaning"], Cell(each["query"], palette.QUIET)],
                each["query"],
                title=f"that {each['meaning']}" if each["count"] != 1 else "",
            )
        )
    return Table(["outputs", "that", ""], rows, [note(formatting_sentence(found["formatting"]))], left=(1, 2))


_words = partial(Analysis[Any], view="words", quotes_texts=True)
_ranked = partial(_words, hints=["kind"], top=100, variants=1 + len(results.KINDS))
WORD_ERRORS = (
    _ranked("edits", results.edits, edits_table, key="confusions"),
    _ranked("extra", partial(ngrams, "extra"), partial(ngrams_table, is_over=True), key="over_produced"),
    _ranked("missed", partial(ngrams, "missed"), partial(ngrams_table, is_over=False), key="under_produced"),
    _words("frequency", results.by_frequency, frequency_table, key="by_frequency"),
    _words("position", results.by_position, position_table, key="by_position"),
    _words("flags", results.flag_counts, flags_table, hints=["normalize"]),
)
