"""Whether a side file in text is a table, or plain lines that happen to hold commas or braces."""

import re

from workbench.core import column_names
from workbench.readers.formats.layout import are_labelled_paths, csv_rows
from workbench.readers.hints import STRONG, hints, words_of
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
TABLE_SUFFIXES = (".csv", ".tsv", ".jsonl", ".json", ".ndjson")


def is_table(source: Source, reading: Reading) -> bool:
    assert reading.role is not None
    kindred, is_prose = KINDRED[reading.role], reading.role in PROSE_ROLES
    wanted = {name for role in kindred for name in column_names.names_for(role)}
    wanted |= {column_names.plain(name) for role, name in reading.options.col if not name.isdigit()}
    says_table = source.suffix in TABLE_SUFFIXES
    filled = [line for line in source.head_lines[:30] if line.strip()]
    if not filled:
        return False
    if filled[0].lstrip().startswith("{"):
        keys = re.findall(r'"([^"\\]{1,60})"\s*:', filled[0])
        # A model may have been asked to write JSON, so prose needs more than a likely key.
        has_id = any(key in column_names.USUAL["id"] for key in keys)
        return bool(keys) and (says_table or not is_prose or has_id)
    for line in filled if says_table else filled[:1]:
        cells = [cell.strip(' "') for cell in re.split(r"[\t,;|]", line)]
        named = any(column_names.plain(cell) in wanted or column_names.is_probability(cell) for cell in cells)
        named |= (
            says_table
            and any(len(words_of(cell)) <= 3 and max(hints(cell)) == STRONG for cell in cells)
            and not is_prose
        )
        if named and len(cells) > 1 and (says_table or sum(map(column_names.is_known, cells)) > 1):
            return True
    first = filled[0]
    if len(first) < 60 and column_names.plain(first.strip(' "')) in wanted and first not in filled[1:]:
        usual = any(column_names.plain(first) in column_names.USUAL[role] for role in kindred)
        return says_table or (usual and not is_prose)
    # A label holds no tab, so lines that all have as many are rows.
    tabs = {line.strip().count("\t") for line in filled}
    if reading.role in ("gold", "pred") and ((len(tabs) == 1 and tabs != {0}) or are_labelled_paths(filled)):
        return True
    # Sentences have commas too, but not the same number in every line.
    if says_table and len(filled) > 2:
        widths = {
            len(row) for row, _ in csv_rows(filled, "\t" if source.suffix == ".tsv" else ",", quoted=True)
        }
        if len(widths) == 1 and widths != {1} and is_prose:
            return True
    separated = all(re.search(r"[\t,;|]", line) for line in filled)
    return says_table and separated and not is_prose and not first.startswith("[")
