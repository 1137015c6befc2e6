"""Whether a side file in text is a table, or plain lines that happen to hold commas or braces."""

import re

from workbench.core import column_names
from workbench.readers.sheet import Reading
from workbench.readers.source import Source

# The other roles whose usual names a side file may use: a file of predictions often says `label`.
KINDRED = {
    "gold": ("gold",),
    "pred": ("pred", "gold"),
    "probs": ("probs", "score", "logits", "confidence"),
    "text": ("text",),
    "logprobs": ("logprobs",),
    "reference": ("reference", "gold", "text"),
    "hypothesis": ("hypothesis", "pred", "text"),
}
PROSE_ROLES = ("text", "reference", "hypothesis")
_TABLE_SUFFIXES = (".csv", ".tsv", ".jsonl", ".json", ".ndjson")


def is_table(source: Source, reading: Reading) -> bool:
    assert reading.role is not None
    wanted = {name for role in KINDRED[reading.role] for name in column_names.names_for(role)}
    wanted |= {column_names.plain(name) for role, name in reading.options.col if not name.isdigit()}
    says_table = source.suffix in _TABLE_SUFFIXES
    filled = [line for line in source.head_lines[:30] if line.strip()]
    if not filled:
        return False
    if filled[0].lstrip().startswith("{"):
        keys = re.findall(r'"([^"\\]{1,60})"\s*:', filled[0])
        # A model may have been asked to write JSON, so prose needs more than a likely key.
        evident = (
            says_table or reading.role not in PROSE_ROLES or any(k in column_names.USUAL["id"] for k in keys)
        )
        return evident and bool(keys)
    for line in filled if says_table else filled[:1]:
        cells = [cell.strip(' "') for cell in re.split(r"[\t,;|]", line)]
        named = any(column_names.plain(cell) in wanted or column_names.is_probability(cell) for cell in cells)
        if named and len(cells) > 1 and (says_table or sum(map(column_names.is_known, cells)) > 1):
            return True
    if (
        len(filled[0]) < 60
        and column_names.plain(filled[0].strip(' "')) in wanted
        and filled[0] not in filled[1:]
    ):
        usual = any(
            column_names.plain(filled[0]) in column_names.USUAL[role] for role in KINDRED[reading.role]
        )
        return says_table or (usual and reading.role not in PROSE_ROLES)
    separated = all(re.search(r"[\t,;|]", line) for line in filled)
    return says_table and separated and reading.role not in PROSE_ROLES and not filled[0].startswith("[")
