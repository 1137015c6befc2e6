"""The JSON that evaluation tools write."""

from workbench.runs.formats.format import Format

FORMATS: dict[str, Format] = {}
