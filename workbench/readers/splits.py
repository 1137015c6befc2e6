"""Choosing one split of a file, so that splits are never pooled."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from workbench.arrays import Ints
from workbench.core.column import encode
from workbench.core.column_names import standard_name
from workbench.core.run import Columns
from workbench.errors import Listed, NeedsInput, Notices


@dataclass(frozen=True)
class Split:
    name: str | None
    rows: Ints | None = None  # None when it is the whole file
    train: Ints | None = None  # the file's training rows, if they are not the ones chosen
    others: Ints | None = None  # the rows of its remaining splits


def select_split(columns: Columns, wanted: str | None, notices: Notices) -> Split:
    if "split" not in columns or columns["split"].blank.all():
        return Split(wanted)
    column = columns["split"]
    codes, distinct = encode(pc.utf8_lower(pc.utf8_trim_whitespace(column.strings)))
    found: list[str] = distinct.to_pylist()
    choices = [wanted] if wanted else found if len(found) == 1 else ["validation", "test"]
    exact = [name for name in found if wanted and name == wanted.strip().casefold()]
    alike = (name for each in choices for name in found if standard_name(name) == standard_name(each))
    matches = exact or list(alike)
    named = [name for name in found if name]
    if not matches:
        unclear = "It holds several splits, and none is validation or test."
        cause = "There is no split {wanted}." if wanted else unclear
        raise NeedsInput(
            cause, "Choose one with --split: {found}.", file=column.file, wanted=wanted, found=Listed(named)
        ).answered_by(option="split", choices=named)
    chosen = matches[0]
    if len(found) == 1:
        return Split(chosen)
    if others := [name for name in named if name != chosen]:
        tell = notices.guess if wanted else notices.warn
        tell("Showing the {name} split. --split opens another: {others}.", name=chosen, others=others)
        notices.choices["split"] = [chosen, *others]
    if "" in found:
        notices.warn(
            "{count:,} row(s) (names|name) no split, and (is|are) left out.", count=int(column.blank.sum())
        )
    here = codes == found.index(chosen)
    train = ~here & np.isin(codes, [i for i, name in enumerate(found) if standard_name(name) == "train"])
    rest = ~(here | train | column.blank)
    train_rows, other_rows = (np.flatnonzero(each) if each.any() else None for each in (train, rest))
    return Split(chosen, np.flatnonzero(here), train_rows, other_rows)
