"""How far apart the groups of a field are under the rule in force."""

from collections.abc import Sequence
from typing import NamedTuple, TypedDict

import numpy as np
from rich.text import Text

from workbench.arrays import Ints
from workbench.core.display import palette
from workbench.core.display.lines import shortened
from workbench.core.metrics.intervals import FEW_EXAMPLES
from workbench.core.metrics.statistics import dense
from workbench.core.query.links import Link
from workbench.core.selection import Selection
from workbench.errors import WorkbenchError
from workbench.features.slices.by_field import parts_by, usual_field
from workbench.redaction import Redactor, SafeText, trusted

_MOST_GROUPS = 200
_TITLES = {
    "review_load": "load",
    "covered_accuracy": "accuracy",
    "micro_precision": "prec",
    "micro_recall": "recall",
}


class Groups(NamedTuple):
    field: SafeText
    queries: Sequence[Link]
    codes: Ints  # of the whole run; one past the last group is none


class Extreme(TypedDict):
    query: Link
    value: float


class Gap(TypedDict):
    metric: str
    gap: float
    lowest: Extreme
    highest: Extreme
    too_small: bool


def usual_groups(selection: Selection, redactor: Redactor) -> str:
    """A column with a few values, or nothing."""
    field, fields = usual_field(selection, redactor), selection.workspace.fields
    return field if field in fields.metadata and not fields.is_hidden(field, redactor) else ""


def groups_of(selection: Selection, field: str, redactor: Redactor) -> Groups:
    count, parts = parts_by(selection, field, redactor)
    if count > _MOST_GROUPS:
        cause = "{name} has {count:,} values, past the limit of {most:,} groups."
        raise WorkbenchError(cause, name=field, count=count, most=_MOST_GROUPS)
    codes, queries = np.full(len(selection.errors), count), []
    for code, (text, mask) in enumerate(parts):
        if (codes[mask] < count).any():
            raise WorkbenchError(
                "An example can have several values of {name}, so they are no groups.", name=field
            )
        codes[mask] = code
        queries.append(Link(text, redactor))
    return Groups(redactor.line(selection.scope.resolve(field) or field), queries, codes)


def gaps(selection: Selection, groups: Groups, names: Sequence[str]) -> list[Gap]:
    """Small groups have extreme rates by chance, so they count only where fewer than two are large."""
    count = len(groups.queries)
    few, codes = selection.compact_by(groups.codes)
    codes = codes if few.mask is None else np.where(few.mask, codes, count)
    sizes, found = np.bincount(codes, few.repeats, count)[:count], list[Gap]()
    metrics = [selection.definition(name) for name in names]
    totals = {
        family: dense(few.statistics(family).by_unit(codes))[:count]  # type: ignore[attr-defined]
        for family in {each.statistics for each in metrics}
    }
    for metric in metrics:
        values = metric.compute(totals[metric.statistics])
        known = np.flatnonzero(~np.isnan(values))
        large = known[sizes[known] >= FEW_EXAMPLES]
        if len(chosen := large if len(large) > 1 else known) > 1:
            low, *_, high = chosen[np.argsort(values[chosen], kind="stable")]
            lowest, highest = (
                Extreme(query=groups.queries[at], value=float(values[at])) for at in (low, high)
            )
            gap = highest["value"] - lowest["value"]
            found.append(
                Gap(metric=metric.name, gap=gap, lowest=lowest, highest=highest, too_small=len(large) < 2)
            )
    return found


def gap_lines(field: SafeText, found: Sequence[Gap], width: int) -> list[Text]:
    """Each gap, with the highest and the lowest group. They share a line where they fit."""
    if not found:
        return [Text(f"{field} has no two groups to set side by side here.", palette.QUIET)]

    def extreme(each: Extreme) -> str:
        group = trusted(each["query"].removeprefix(f"{field}="))
        return f"{shortened(group, width // 4)} {_short(each['value'])}"

    lead, items = Text(f"gap by {shortened(field, width // 5)}:", palette.QUIET), []
    for each in found:
        title = _TITLES.get(each["metric"], each["metric"].rpartition(":")[2])
        ends = f" ({extreme(each['highest'])}, {extreme(each['lowest'])})" if each["gap"] else ""
        items.append(Text.assemble(f"{title} ", (_short(each["gap"]), palette.STRONG), ends))
    if any(each["too_small"] for each in found):
        items[-1].append(" on few examples", palette.WARNING)
    if (whole := Text(" ").join([lead, Text(" · ").join(items)])).cell_len <= width:
        return [whole]
    return [Text(" ").join([lead, each]) for each in items]


def _short(share: float) -> str:
    return f"{share:.{3 if 0 < share < 0.1 else 2}f}".removeprefix("0")
