"""Reading columns as generated text, and the signs that they are labels or numbers."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core import column_names
from workbench.core.column import Column
from workbench.core.run import Columns
from workbench.core.task.evidence import Evidence, Fit, Given
from workbench.errors import Answer, Message, WorkbenchError
from workbench.readers import values
from workbench.readers.cells import decoded, decoded_sample, has_single_items, items_of, regrouped
from workbench.readers.hints import names_text
from workbench.readers.values import FEW_VALUES, Values

_TEXT_KEYS = ("generated_text", "translation_text", "summary_text", "text", "content")
_SCORE = r"-?[0-9]+(?:\.[0-9]+)?"
_UNRELATED = Message(
    "The outputs are no closer to their own references than to those of other rows. "
    "The rows may be out of step, or these may be the wrong columns."
)


def interpreted(columns: Columns, given: Given) -> Columns:
    """Where one side is plain text, the other's lists and objects are only wrapping. Otherwise they are the text."""
    if "reference" not in columns or "hypothesis" not in columns:
        return columns
    columns = _without_scores(columns, given)
    sides = {role: columns[role] for role in ("reference", "hypothesis")}
    opened = {role: _opened(column) for role, column in sides.items()}
    for role, other in (("reference", "hypothesis"), ("hypothesis", "reference")):
        if (
            opened[role] is not sides[role]
            and opened[other] is sides[other]
            and not Values(sides[other]).are_nested
        ):
            if opened[role].name != sides[role].name:
                given.notices.guess("The {role} was taken from {name}.", role=role, name=opened[role].name)
            return columns.with_role(role, opened[role], *columns.roles[role][1:])
    return columns


def _without_scores(columns: Columns, given: Given) -> Columns:
    """Some decoders put a score and a tab before each output, or after it."""

    def have(role: str, pattern: str) -> list[bool]:
        return [
            bool(re.search(pattern, cell))
            for cell in Values(columns[role]).column.strings.to_pylist()
            if cell
        ]

    output = columns["hypothesis"]
    for pattern in (rf"^{_SCORE}\t", rf"\t{_SCORE}$") if output.is_text else ():
        if set(have("hypothesis", pattern)) == {True} and not any(have("reference", "\t")):
            given.notices.guess(
                "{file}: a number and a tab beside each output were left out.", file=output.file
            )
            return columns.with_role(
                "hypothesis", output.holding(pc.replace_substring_regex(output.values, pattern, ""))
            )
    return columns


def _opened(column: Column) -> Column:
    sample = Values(column)
    if not (sample.are_nested or all(cell.startswith(("['", '["')) for cell in filter(None, sample.cells))):
        return column
    try:
        whole = decoded(column)
    except WorkbenchError:
        return column
    items = items_of(whole) if whole.is_list else whole
    if not pa.types.is_struct(kind := items.values.type):
        return whole if whole.is_list and items.is_text else column
    if (key := next((key for key in _TEXT_KEYS if kind.get_field_index(key) >= 0), None)) is None:
        return column
    texts = pc.struct_field(items.values, key)
    if texts.null_count > items.values.null_count:
        return column
    inner = regrouped(whole, texts) if whole.is_list else whole.holding(texts)
    return replace(inner, name=f"{column.name}.{key}", sources=(column.name,))


def evidence(columns: Columns, given: Given) -> Evidence:
    if "reference" not in columns or "hypothesis" not in columns:
        return Evidence(Fit.FAIR)  # It has grades or log-probabilities.
    reference, output = Values(columns["reference"]), Values(columns["hypothesis"])
    is_scored = "grade" in columns or "logprobs" in columns
    for side, other in () if is_scored else ((reference, output), (output, reference)):
        if not _holds_objects(side) or any(cell.startswith(("{", "[", "`")) for cell in other.cells):
            continue
        sign = Message("{name} holds objects, and what it is compared with does not.", name=side.name)
        return Evidence(Fit.NONE, sign, [Answer(Message("the objects as text"), (("task", "generation"),))])
    fit = _fit(reference, output, columns, given)
    if Fit.FAIR <= fit < Fit.CERTAIN and (_are_labels(reference, output) or _are_labels(output, reference)):
        text = "Of {reference} and {output}, one holds a few labels and the other sentences."
        return Evidence(Fit.DOUBTFUL, Message(text, reference=reference.name, output=output.name))
    return Evidence(
        fit, _UNRELATED if fit >= Fit.FAIR and not is_scored and _are_unrelated(reference, output) else None
    )


def _fit(reference: Values, output: Values, columns: Columns, given: Given) -> Fit:
    if given.stated & {"reference", "hypothesis"}:
        return Fit.STATED
    are_named = [_is_named(reference, "reference"), _is_named(output, "hypothesis")]
    if any(are_named) and ("grade" in columns or "logprobs" in columns) and not _has_labels(columns):
        return Fit.CERTAIN
    wanted, written = decoded_sample(reference.column), decoded_sample(output.column)
    are_quantities = _are_figures(written) and (wanted.numbers is not None or _are_figures(wanted))
    if all(are_named) and column_names.plain(output.name) != "output":
        return Fit.NONE if are_quantities and len(written.counts) > 2 else Fit.STATED
    if are_quantities or (_are_figures(written) and not values.shared(wanted, written)):
        return Fit.NONE
    if written.column.is_list:
        return (
            Fit.FAIR if has_single_items(output.column) and values.is_prose(reference, output) else Fit.NONE
        )
    if values.is_prose(reference, output):
        # In inference data, `hypothesis` is an input, and the labels beside it are what is scored.
        return Fit.FAIR if _has_labels(columns) else Fit.GOOD
    answers = Values(items_of(reference.column)) if reference.column.is_list else reference
    if (answers.numbers is None) != (output.numbers is None) and not values.shared(answers, output):
        return Fit.NONE
    of_short_answers = (
        answers.are_one_of_a_kind,
        reference.column.is_list,
        names_text(reference.name, output.name),
    )
    if any(are_named) or sum(of_short_answers) >= 2:
        return Fit.FAIR
    are_phrases = answers.are_one_of_a_kind or any(" " in each for each in answers.texts)
    return Fit.DOUBTFUL if answers.numbers is None and are_phrases else Fit.NONE


def _holds_objects(side: Values) -> bool:
    return not side.column.is_list and sum(
        cell.startswith(('{"', "{'", "[{")) for cell in side.cells
    ) > 0.9 * max(1, side.counts.total())


def _are_labels(side: Values, other: Values) -> bool:
    if not side.texts or not other.texts or len(side.cells) < 8 or 2 * side.distinct > len(side.cells):
        return False
    lengths = [np.mean([values.word_count(text) for text in each.texts]) for each in (side, other)]
    return bool(side.distinct <= FEW_VALUES and lengths[0] <= 2 and lengths[1] >= 5)


def _are_unrelated(reference: Values, output: Values) -> bool:
    """Whether the outputs are no closer to their own references than to those of other rows."""
    if len(output.cells) < 20 or not (reference.are_one_of_a_kind and output.are_one_of_a_kind):
        return False
    others = Values(output.column.take(np.roll(np.arange(len(output.cells)), len(output.cells) // 2)))
    return values.word_overlap(reference, output) <= 1.2 * values.word_overlap(reference, others)


def _is_named(side: Values, role: str) -> bool:
    return column_names.plain(side.name) in column_names.USUAL[role]


def _has_labels(columns: Columns) -> bool:
    """Whether the table has a gold label or a predicted one besides its texts."""
    usual = {*column_names.USUAL["gold"], *column_names.USUAL["pred"]}
    return any(column_names.plain(each.name) in usual for each in columns.metadata)


def _are_figures(side: Values) -> bool:
    """Whether they are fractions or lists of numbers, which nobody aligns word by word."""
    return items_of(side.column).is_numeric if side.column.is_list else side.has_fractions
