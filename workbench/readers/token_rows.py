"""Tables with a row for each token, and a column that numbers the sentences."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Mask
from workbench.core import column_names
from workbench.core.column import Column, to_mask
from workbench.readers.hints import hints
from workbench.readers.roles import declared_roles
from workbench.readers.sheet import Reading, Sheet
from workbench.readers.tagged import SENTENCE_NAMES, TOKEN_NAMES, have_scheme
from workbench.readers.values import Values


def value_changes(values: pa.Array) -> Mask:
    """Where the value changes. A blank goes on with the one above, as some tables number only first tokens."""
    numbers = pc.fill_null_forward(pc.if_else(pc.equal(values, ""), None, values))
    return np.append(True, to_mask(pc.not_equal(numbers[1:], numbers[:-1])))


def by_sentence(sheet: Sheet, reading: Reading) -> Sheet:
    """Each row is a classifier's example, unless a tagger's run is asked for."""
    named = {column_names.plain(each.name): each for each in sheet.columns}
    token, sentence = (
        next((named[name] for name in names if name in named), None)
        for names in (TOKEN_NAMES, SENTENCE_NAMES)
    )
    if token is None or sentence is None or any(each.is_list for each in sheet.columns):
        return sheet
    if reading.wants_tags:
        return _grouped(sheet, reading, sentence, token)
    labels = (each for each in sheet.columns if each.is_text and any(hints(each.name)))
    if reading.options.task is None and any(have_scheme(Values(each).counts) for each in labels):
        text = "{file} has a row for each token, so tokens are scored. To score spans, pass --task spans."
        reading.notices.warn(text, file=sheet.file)
    return sheet


def _grouped(sheet: Sheet, reading: Reading, sentence: Column, token: Column) -> Sheet:
    is_first = value_changes(sentence.strings.combine_chunks())
    if is_first.all():
        return sheet
    firsts, asked = np.flatnonzero(is_first), {name for _, name in declared_roles(reading.options.col)}
    columns = {}
    for each in sheet.columns:
        is_tags = each.name == token.name or each.name in asked or any(hints(each.name))
        if not (value_changes(each.strings.combine_chunks()) & ~is_first).any() and (
            each.name == sentence.name or not is_tags
        ):
            columns[each.name] = each.values.take(firsts)
        elif not each.index and column_names.plain(each.name) not in (*column_names.USUAL["id"], "index"):
            offsets = np.append(firsts, len(is_first))
            columns[each.name] = pa.LargeListArray.from_arrays(offsets, each.values.combine_chunks())
    is_key = pc.count_distinct(columns[sentence.name]).as_py() == len(firsts)
    is_text = any(" " in each and len(each) > 20 for each in Values(sentence).cells)
    return replace(
        sheet,
        table=pa.table(columns),
        lines=None if sheet.lines is None else sheet.lines[firsts],
        roles=[("id", sentence.name)] if is_key and not is_text else [],
        around={},
    )
