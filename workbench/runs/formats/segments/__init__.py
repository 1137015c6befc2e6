"""Formats with one segment a line, from speech and translation toolkits."""

from collections.abc import Sequence

from workbench.runs.formats.format import Format
from workbench.runs.sheet import Reading, Sheet

Side = tuple[str | None, Sheet]

FORMATS: dict[str, Format] = {}


def reconcile(sides: Sequence[Side], reading: Reading) -> list[Side]:
    """Settle what only the side files together can tell. Each comes with the role that it was given for."""
    return list(sides)
