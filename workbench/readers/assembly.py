"""Putting a run's table and its side files together, within one split."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from workbench.arrays import Ints
from workbench.core.column import Column
from workbench.core.run import ROW_NUMBER, Columns
from workbench.errors import Listed, Notices, WorkbenchError
from workbench.readers.formats.side_tables import KINDRED
from workbench.readers.joins import Slack, pair_rows
from workbench.readers.keys import rows_of, with_stray_repeats_numbered
from workbench.readers.pairs import SIDES
from workbench.readers.paths import find_column, is_position
from workbench.readers.questions import showing
from workbench.readers.roles import assign_roles, declared_roles
from workbench.readers.shared_keys import are_equal
from workbench.readers.sheet import Reading, Sheet, Side
from workbench.readers.side_files import for_role
from workbench.readers.splits import Split, select_split
from workbench.readers.tagged import check_same_words

_OUTPUTS = ("pred", "probs", "logits", "score", "confidence", "grade")


SIDE_OF = {role: side for side in SIDES.values() for role in side}


class NoSuchColumn(WorkbenchError):
    """`--col` names a column that no file has."""

    @property
    def role(self) -> str:
        return str(self.message.values["role"])


@dataclass(frozen=True)
class Joined:
    columns: Columns  # always has an `id`, and the numbers of its rows as `row`
    split: str | None
    train: Columns | None
    other_texts: Column | None
    file_rows: Ints | None  # each example's place in the first file; None where the files settle no order
    file_size: int
    undecided: Mapping[str, str]  # by role, a side file in which no column is known by its name to fill it


def join(table: Sheet | None, sides: Sequence[Side], reading: Reading) -> Joined:
    options, notices = reading.options, reading.notices
    declared = declared_roles(options.col)
    _check_declared(declared, [each for each in (table, *(sheet for _, sheet in sides)) if each is not None])
    # Positions are RUN's, when there is one.
    by_name = [pair for pair in declared if table is None or not is_position(pair[1])]
    parts = [
        (
            role,
            sheet,
            for_role(sheet, role, by_name, reading) if role else assign_roles(sheet, by_name),
        )
        for role, sheet in sides
    ]
    undecided = {
        role: sheet.file
        for role, sheet, side in parts
        if role
        and role != "probs"
        and role not in side
        and (role != "pred" or "probs" not in side or side.metadata)
    }
    parts = [(role, sheet, with_stray_repeats_numbered(side, notices)) for role, sheet, side in parts]
    if table is None:
        (_, first, whole), *parts = parts
    else:
        first, whole = table, with_stray_repeats_numbered(assign_roles(table, declared), notices)
    numbers = Column(ROW_NUMBER, pa.chunked_array([np.arange(1, len(whole) + 1)]), first.file)
    if table is not None:
        # Another model's predictions replace all of the table's: its scores and grades would not go with them.
        replaced = [
            *(_OUTPUTS if options.pred or options.probs else ()),
            *(["reference"] if options.ref else []),
            *(["grade"] if options.hyp else []),
            *(["logprobs", "tokens"] if options.hyp and "hypothesis" in whole else []),
        ]
        kept = {role: each for role, each in whole.roles.items() if role not in replaced}
        whole = Columns(kept, whole.metadata)
    whole = whole.with_role("row", numbers)

    wanted_split = options.split or dict(options.card).get("split")
    split = select_split(whole, wanted_split, notices)
    base = whole if split.rows is None else whole.take(split.rows)
    has_order = not first.is_unordered
    for role, sheet, side in parts:
        if (first.is_unordered or sheet.is_unordered) and not ("id" in base and "id" in side):
            raise WorkbenchError(
                "Its rows come in no fixed order, so it cannot pair with {other} line by line.",
                "Give both files IDs.",
                file=(first if first.is_unordered else sheet).file,
                other=(sheet if first.is_unordered else first).file,
            )
        side = _within(split, whole, side)
        follows = bool(options.follow)
        slack = Slack(base=first.may_cover_more or follows, side=sheet.may_cover_more or follows)
        if table is None and options.embeddings and "id" in base and "id" in side:
            rows = rows_of(base["id"], side["id"])
            has_order &= bool((np.diff(rows[rows >= 0]) > 0).all())
        with showing(base):
            base, side = pair_rows(base, side, slack, notices, by_position=("id", "") in declared)
        check_same_words(base, side, role)
        base = _merged(base, side, role)
    if "split" not in whole:
        whole, split = base, select_split(base, wanted_split, notices)
        base = whole if split.rows is None else whole.take(split.rows)
    train = None if split.train is None else _with_ids(whole.take(split.train))
    texts = whole.get("text") or whole.get("reference")
    other_texts = None if texts is None or split.others is None else texts.take(split.others)
    file_rows = base["row"].values.to_numpy() - 1 if has_order else None
    base = _with_ids(base).with_role("row", base["row"])
    for role, file in undecided.items():
        others = (each for each in SIDE_OF[role] if each in base and base[each].file != file)
        base = base.demoted(*others)
    return Joined(base, split.name, train, other_texts, file_rows, len(numbers), undecided)


def _with_ids(columns: Columns) -> Columns:
    roles = dict(columns.roles)
    numbers = roles.pop("row")
    return Columns({"id": numbers} | roles, columns.metadata)


def _check_declared(declared: Sequence[tuple[str, str]], sheets: Sequence[Sheet]) -> None:
    for role, name in declared:
        if name and not any(find_column(sheet.columns, name) for sheet in sheets):
            raise NoSuchColumn(
                "There is no column {name} for --col {role}.",
                "The columns are: {found}.",
                file=sheets[0].file,
                name=name,
                role=role,
                found=Listed(sheets[0].table.column_names),
            )


def _within(split: Split, whole: Columns, side: Columns) -> Columns:
    """The side file's rows for the chosen split. It may cover that split alone, or the whole table."""
    if split.rows is None:
        return side
    if "split" in side:
        rows = select_split(side, split.name, Notices()).rows
        return side if rows is None else side.take(rows)
    if "id" in whole and "id" in side and side["id"].name.lower() != "index":
        is_unknown = rows_of(side["id"], whole["id"]) < 0
        is_in_split = rows_of(side["id"], whole["id"].take(split.rows)) >= 0
        return side.take(np.flatnonzero(is_unknown | is_in_split))
    return side.take(split.rows) if len(side) == len(whole) else side


def _merged(base: Columns, side: Columns, role: str | None) -> Columns:
    """The side file's own role replaces the table's. Its other columns only fill gaps."""
    roles, extra = dict(base.roles), list(side.metadata)
    held = {column.name: column for column in base.all}
    for name, columns in side.roles.items():
        if name == role == "reference":
            roles[name] = roles.get(name, ()) + columns
        elif name == role or (role == "probs" and name in KINDRED["probs"]) or name not in roles:
            roles[name] = columns
        elif role is None and name != "id":
            extra += columns
    if role == "gold" and "gold" in base and "pred" not in base:
        # A file of predictions may call them `label`.
        del held[base["gold"].name]
        if "gold" in side:
            held[side["gold"].name] = side["gold"]
        if "gold" not in side or not are_equal(base["gold"], side["gold"]):
            extra += roles.pop("gold") if "gold" not in side else base.roles["gold"]

    def is_repeat(column: Column) -> bool:
        twin = held.get(column.name)
        # Perfect predictions may have both the name and the values of the right answers.
        is_wanted = role is not None and role not in side and twin is base.get("pred")
        return twin is not None and (
            column.index == "restored" or (are_equal(column, twin) and not is_wanted)
        )

    def renamed(column: Column) -> Column:
        return replace(
            column, name=f"{Path(column.file).stem}.{column.name}", sources=(column.name,), index=""
        )

    fresh = (renamed(each) if each.name in held else each for each in extra if not is_repeat(each))
    return Columns(roles, base.metadata + tuple(fresh))
