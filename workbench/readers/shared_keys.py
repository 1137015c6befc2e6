"""Finding a key that two files share when they have no IDs in common, and signs that their rows are out of step."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core import column_names
from workbench.core.column import Column
from workbench.core.run import Columns
from workbench.errors import Answer, Message, NeedsInput, Notices, WorkbenchError
from workbench.readers.hints import names_key, words_of
from workbench.readers.keys import (
    BY_POSITION,
    UNNAMED,
    are_distinct,
    beside_answers,
    counts_up,
    may_be_key,
    rows_of,
)
from workbench.readers.paths import find_column, key_of, paths_in
from workbench.readers.values import FEW_VALUES, Values

Key = tuple[Column, Column]
_MOST_KEYS = 8
_TIMES = {"date", "datetime", "timestamp", "ds"}
# A folder, an extension, a midnight, and the `.0` of a whole number.
_VARYING = r"^.*[/\\]|\.[a-z]\w{1,4}$|[ t]00:00(:00)?$|\.0+$"


def shared_key(base: Columns, side: Columns, notices: Notices) -> Key | None:
    """Columns that name the same examples in both files, unless the rows are in step anyway."""
    found: Key | None = None
    question: NeedsInput | None = None
    for written in _possible_keys(base, side):
        if not all(map(are_distinct, written)):
            continue
        ours, theirs = written
        is_alike = (
            column_names.plain(ours.name) == column_names.plain(theirs.name) and ours.name not in UNNAMED
        )
        is_named = is_alike and (names_key(ours.name) or bool(_TIMES & {*words_of(ours.name)}))
        if is_named and not are_equal(ours, theirs):
            ours, theirs = _best_spelling(written)
        are_counts = [counts_up(ours), counts_up(theirs)]
        if are_equal(ours, theirs) and not all(are_counts):
            return None
        if all(are_counts):
            continue
        held = np.count_nonzero(rows_of(ours, theirs) >= 0)
        is_whole = held == len(ours) == len(theirs)
        if is_whole and any(are_counts) and not is_alike:
            question = question or _by_number_or_position(*written)
        elif is_whole or (is_named and 2 * held > min(len(ours), len(theirs))):
            found = found or (ours, theirs)
        elif is_named and len(ours) == len(theirs):
            cause = (
                "Its {name} mostly differs from that of {other}, so the two may not hold the same examples."
            )
            question = question or NeedsInput(
                cause, file=theirs.file, name=theirs.name, other=ours.file
            ).offering([BY_POSITION])
    if found is None and question is not None:
        raise question
    if found:
        notices.guess(
            "{file} was joined by {name} (--col id= to go by position).",
            file=found[1].file,
            name=found[1].name,
        )
    return found


def _by_number_or_position(ours: Column, theirs: Column) -> NeedsInput:
    """A count from 0 may be an index that was kept while the other was shuffled, or one that was made afresh."""
    names = dict.fromkeys(
        "index" if each.name in UNNAMED and each.index else each.name for each in (ours, theirs)
    )
    by_key = Answer(Message("rows paired by those numbers"), tuple(("col", f"id={name}") for name in names))
    return NeedsInput(
        "It numbers its rows in another order than {other} does, so they may pair by number or by position.",
        file=theirs.file,
        other=ours.file,
    ).offering([by_key, BY_POSITION])


def _best_spelling(key: Key) -> Key:
    """The key as it is written, or without what one tool adds and another leaves off, if more rows then match."""

    def loosely(column: Column) -> Column:
        bare = pc.replace_substring_regex(
            pc.utf8_lower(pc.utf8_trim_whitespace(column.strings)), _VARYING, ""
        )
        return column.holding(pc.replace_substring_regex(bare, r"^0+(\d)", r"\1"))

    if not (lacking := np.count_nonzero(rows_of(*key) < 0)):
        return key
    loose = loosely(key[0]), loosely(key[1])
    return loose if all(map(are_distinct, loose)) and np.count_nonzero(rows_of(*loose) < 0) < lacking else key


def are_equal(first: Column, second: Column) -> bool:
    return bool(first.strings.cast(pa.large_string()).equals(second.strings.cast(pa.large_string())))


def _possible_keys(base: Columns, side: Columns) -> Iterator[Key]:
    yield from (pairs := _namesakes(base, side))
    sides = [[*each.roles.get("id", ()), *beside_answers(each)] for each in (base, side)]
    if not all(sides):
        return
    keys = [[each for each in columns if each.index or names_key(each.name)] for columns in sides]
    yield from ((a, b) for a, b in product(*keys) if a.name != b.name)
    # Paths and serial numbers tell their examples apart under any name, and inside an object too.
    unique = [[*islice(filter(_is_unique, _with_fields(columns)), _MOST_KEYS)] for columns in sides]
    for a, b in product(*unique):
        is_new = column_names.plain(a.name) != column_names.plain(b.name)
        if is_new and pc.index(b.strings, a.strings[0].as_py()).as_py() >= 0:
            yield a, b
    # No one column may be a key, while those that both files have are one together.
    parts = [pair for pair in pairs if not pair[0].index]
    if 1 < len(parts) <= _MOST_KEYS and len(base) == len(side):
        yield key_of([a for a, _ in parts]), key_of([b for _, b in parts])


def _namesakes(base: Columns, side: Columns) -> list[Key]:
    ours, theirs = (
        {column_names.plain(c.name): c for c in (*each.roles.get("id", ()), *beside_answers(each))}
        for each in (base, side)
    )
    pairs = [(column, theirs[name]) for name, column in ours.items() if name in theirs]
    return [pair for pair in pairs if all(map(may_be_key, pair))]


def _with_fields(columns: Sequence[Column]) -> Iterator[Column]:
    for column in columns:
        yield column
        yield from filter(None, (find_column([column], path) for path in paths_in(column)))


def _is_unique(column: Column) -> bool:
    values = Values(column)
    # Ranks and other small counts hold the same numbers in any two files.
    return len(values.counts) == len(values.keys) and not values.are_numbered and may_be_key(column)


def check_in_step(base: Columns, side: Columns, by_id: bool) -> None:
    """A column may be written differently in two files. With the same values in another order, they are out of step."""
    # Without predictions beside it, a `label` may be the prediction, with each class as often as in gold.
    repeats_gold = any(
        "pred" in each and "gold" in each and each["pred"].file == each["gold"].file for each in (base, side)
    )
    roles = ("text", "gold") if repeats_gold and not by_id else ("text",)
    pairs = [(base[role], side[role]) for role in roles if role in base and role in side]
    if not by_id:
        pairs += [
            pair
            for pair in _namesakes(base, side)
            if names_key(pair[0].name) or len(Values(pair[0]).counts) > FEW_VALUES
        ]
    for ours, theirs in pairs:
        if ours.index or theirs.index or are_equal(ours, theirs):
            continue
        first, second = (each.holding(pc.utf8_trim_whitespace(each.strings)) for each in (ours, theirs))
        if not are_equal(first, second) and are_equal(
            *(each.holding(each.values.sort()) for each in (first, second))
        ):
            raise WorkbenchError(
                "Under the same IDs, it has the {name} of {other} in another order."
                if by_id
                else "It has the {name} of {other} in another order, so the two cannot pair line by line.",
                "Give both files the same IDs." if by_id else "Give both files IDs, or sort them alike.",
                file=theirs.file,
                name=Message("texts") if ours is base.get("text") else ours.name,
                other=ours.file,
            )
