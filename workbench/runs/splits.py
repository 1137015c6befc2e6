"""Choosing one split of a file, so that splits are never pooled."""

import numpy as np
import pyarrow.compute as pc

from workbench.errors import Listed, Notices, WorkbenchError
from workbench.runs.column import encode
from workbench.runs.run import Columns

_SYNONYMS = {
    **dict.fromkeys(("val", "valid", "dev", "development"), "validation"),
    "training": "train",
    "testing": "test",
}


def standard_name(split: str) -> str:
    name = split.strip().casefold()
    return _SYNONYMS.get(name, name)


def select_split(columns: Columns, wanted: str | None, notices: Notices) -> tuple[Columns, str | None]:
    """The chosen split's rows, and its name."""
    if "split" not in columns:
        return columns, wanted
    column = columns["split"]
    codes, distinct = encode(pc.utf8_lower(pc.utf8_trim_whitespace(column.strings)))
    found: list[str] = distinct.to_pylist()
    if found == [""]:
        return columns, wanted
    choices = [wanted] if wanted else found if len(found) == 1 else ["validation", "test"]
    exact = [name for name in found if wanted and name == wanted.strip().casefold()]
    matches = exact or [
        name for each in choices for name in found if standard_name(name) == standard_name(each)
    ]
    if not matches:
        raise WorkbenchError(
            "There is no split {wanted}."
            if wanted
            else "It holds several splits, and none is validation or test.",
            "Choose one with --split: {found}.",
            file=column.file,
            wanted=wanted,
            found=Listed(found),
        )
    chosen = matches[0]
    if len(found) == 1:
        return columns, chosen
    counts = dict(zip(found, np.bincount(codes).tolist(), strict=True))
    others = [
        name or f"none of the {count:,} rows with no split"
        for name, count in counts.items()
        if name != chosen
    ]
    tell = notices.warn if "" in counts or not wanted else notices.guess
    tell("Showing the {name} split; --split picks {others}.", name=chosen, others=others)
    return columns.take(np.flatnonzero(codes == found.index(chosen))), chosen
