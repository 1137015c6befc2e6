"""What the lenses have in common."""

from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate

from rich.text import Text

from workbench.core.display import palette
from workbench.core.display.figure import Prose, side_by_side
from workbench.core.display.lines import quiet
from workbench.core.display.numbers import metric_value
from workbench.core.display.strips import BLANK, Cell, Strip
from workbench.core.example import Example
from workbench.redaction import SafeText

MISSED = Cell("✗", palette.BAD)


def title(label: str, metric: str, value: float | None, digits: int = 2) -> Text:
    return Text(f"{label} {metric_value(metric, value, digits)}", palette.STRONG)


def legend(*entries: tuple[Cell, str], lead: str = "") -> Prose:
    items = [Text.assemble((mark.text, mark.style), (f" {says}", palette.QUIET)) for mark, says in entries]
    return side_by_side(*([quiet(lead)] if lead else []), *items)


def edit_counts(ops: Sequence[str], out_of: str) -> Text:
    counts = {op: ops.count(op) for op in ("sub", "del", "ins")}
    items = [Text(f"{n:,} {op}", palette.EDITS[op] if n else palette.QUIET) for op, n in counts.items()]
    return Text.assemble(Text(", ").join(items), quiet(f" in {out_of}"))


def position_among(sizes: Sequence[int], unit: str) -> Callable[[int], str]:
    """What to say of a column's place in the reference, given how much of that each column holds."""
    starts = [0, *accumulate(sizes)]
    return lambda column: f"{unit} {min(starts[column] + 1, starts[-1]):,} of {starts[-1]:,}"


def reference_label(name: str, example: Example) -> str:
    return "ref" + (name.partition("_")[2] or "1") if "reference_2" in example.texts else "ref"


def missed_strip(name: str, example: Example, tokens: Iterable[tuple[SafeText, bool]]) -> Strip:
    """A reference, given each token and whether the output has it."""
    columns = [(Cell(token), BLANK) if has else (Cell(token, palette.BAD), MISSED) for token, has in tokens]
    return Strip((reference_label(name, example), "missed"), columns)
