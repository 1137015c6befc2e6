"""Where two runs differ: in which slices and tagged kinds of error."""

from dataclasses import replace
from typing import TypedDict, cast

import numpy as np

from workbench.core import query
from workbench.core.display.tables import Compared
from workbench.core.query.links import Link
from workbench.core.selection import Selection
from workbench.errors import Message
from workbench.features.compare.pairing import sides_of
from workbench.features.compare.significance import LEVEL
from workbench.features.slices.weak import fields_of, weak_slices
from workbench.progress import Progress
from workbench.redaction import Redactor, SafeText

_CLEARLY = 3  # standard errors


class SliceGap(Compared):
    title: SafeText
    share: float | None
    size_share: float
    size_unit: str
    p: float
    metric: str


class TagGap(TypedDict):
    tag: SafeText
    errors: int
    fixed: int
    better: int
    query: Link


def slice_gaps(
    selection: Selection, redactor: Redactor, progress: Progress
) -> tuple[list[SliceGap], list[Message]]:
    """The slices that hold more than their share of the gap, and then those that go against it."""
    a, b = sides_of(selection)
    if a.picked.by_answer:
        return [], []
    units, name = a.weighted_units(), a.scored.headline[0]
    gap = np.subtract(b.weighted_units().values, units.values, dtype=np.float64)
    found, remarks = list[SliceGap](), dict[str, Message]()
    fields = fields_of(a, redactor, progress)
    for sign in (1, -1):
        part, said = weak_slices(
            a, replace(units, values=sign * gap), redactor, [name], progress, LEVEL / 2, fields
        )
        remarks |= {each.template: each for each in said}
        for each in part:
            inside = sign * gap[mask := a.matching(each["query"].raw)]
            # The rest of the run always holds less than its share. That is no finding unless it goes the other way.
            if inside.sum() > _CLEARLY * np.linalg.norm(inside):
                kept = {key: value for key, value in each.items() if key in SliceGap.__annotations__}
                scores = {"metric": name, "a": each["metrics"][name], "b": b.within(mask).metric(name)}
                found.append(cast(SliceGap, kept | scores))
    return sorted(found, key=lambda each: -(each["share"] or 0)), list(remarks.values())


def tag_gaps(selection: Selection, redactor: Redactor) -> list[TagGap]:
    """How many of each tag's errors the other run gets right."""
    found: list[TagGap] = []
    for tag in selection.workspace.annotations.tagged:
        term = query.term("tag", tag)
        errors, fixed, better = (
            int(selection.matching(f"{term} is:compared is:error {more}").sum())
            for more in ("", "is:fixed", "is:better")
        )
        if errors:
            link = Link(f"{term} is:error", redactor)
            found.append(
                {"tag": redactor.text(tag), "errors": errors, "fixed": fixed, "better": better, "query": link}
            )
    return found
