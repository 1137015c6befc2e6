"""Tables of a generator's words."""

from collections.abc import Sequence

from workbench.present import palette
from workbench.present.lines import bar
from workbench.present.numbers import metric_value, percent
from workbench.present.tables import Cell, Row, Table, note
from workbench.workspace.links import Result

GAP = "···"
BAR = 24
FIFTHS = ("start", "second fifth", "middle", "fourth fifth", "end")


def edits_table(edits: Sequence[Result]) -> Table:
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


def ngrams_table(ngrams: Sequence[Result], is_over: bool) -> Table:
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


def frequency_table(bands: Sequence[Result]) -> Table:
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


def position_table(fifths: Sequence[Result]) -> Table:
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


def formatting_sentence(formatting: Result) -> str:
    if not formatting["edits"]:
        return "There are no edits."
    parts = ", ".join(
        f"{part} {percent(max(0, formatting[part]) / formatting['edits'])}"
        for part in ("case", "punctuation", "spacing")
    )
    return f"{percent(max(0, formatting['share']))} of the edits, as written, are formatting: {parts}."


def flags_table(flags: Sequence[Result], formatting: Result) -> Table:
    rows = [
        Row(
            [
                Cell(f"{each['count']:,}", palette.WORST if each["count"] else palette.QUIET),
                each["meaning"],
                Cell(each["query"], palette.QUIET),
            ],
            each["query"],
        )
        for each in sorted(flags, key=lambda each: -each["count"])
    ]
    return Table(["outputs", "that", ""], rows, [note(formatting_sentence(formatting))], left=(1, 2))


def tables_of(result: Result) -> list[Table]:
    return [
        edits_table(result["confusions"]),
        ngrams_table(result["over_produced"], True),
        ngrams_table(result["under_produced"], False),
        frequency_table(result["by_frequency"]),
        position_table(result["by_position"]),
        flags_table(result["flags"], result["formatting"]),
    ]
