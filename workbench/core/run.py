"""A run: the examples' columns, each with its role."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from workbench.arrays import Floats, Ints
from workbench.core.column import Column
from workbench.core.column_names import names_test
from workbench.errors import Notices, WorkbenchError
from workbench.options import TRANSCRIPT_SUFFIXES, Options
from workbench.redaction.policy import Policy

ROW_NUMBER = "row number"  # the name of the IDs of a run that has none

SCORE_ROLES = ("score", "probs", "logits")
_HEAVIEST = 1e30  # so that products of sums stay finite
_WATCHED = {".parquet", ".arrow", ".json", ".jsonl", ".eval", *TRANSCRIPT_SUFFIXES}


@dataclass(frozen=True)
class Columns:
    """Columns of equal length. Most roles have one; references and probabilities may have several."""

    roles: Mapping[str, tuple[Column, ...]]
    metadata: tuple[Column, ...] = ()

    def __len__(self) -> int:
        return len(self.all[0])

    def __contains__(self, role: str) -> bool:
        return role in self.roles

    def __getitem__(self, role: str) -> Column:
        return self.roles[role][0]

    def get(self, role: str) -> Column | None:
        return self.roles.get(role, (None,))[0]

    @property
    def all(self) -> list[Column]:
        return [column for columns in self.roles.values() for column in columns] + list(self.metadata)

    def take(self, rows: Ints) -> "Columns":
        roles = {role: tuple(column.take(rows) for column in each) for role, each in self.roles.items()}
        return Columns(roles, tuple(column.take(rows) for column in self.metadata))

    def with_role(self, role: str, *columns: Column) -> "Columns":
        return Columns({**self.roles, role: columns}, self.metadata)

    def assigned(self, role: str, *columns: Column) -> "Columns":
        """These columns leave their places for this role, and those that had it become metadata."""
        moved = set(map(id, columns))
        rest = self.demoted(
            *(name for name, each in self.roles.items() if name == role or id(each[0]) in moved)
        )
        return Columns({**rest.roles, role: columns}, tuple(c for c in rest.metadata if id(c) not in moved))

    def renamed(self, role: str, new_role: str) -> "Columns":
        return Columns(
            {new_role if name == role else name: each for name, each in self.roles.items()}, self.metadata
        )

    def demoted(self, *roles: str) -> "Columns":
        """These roles' columns become metadata."""
        kept = {role: each for role, each in self.roles.items() if role not in roles}
        return Columns(kept, self.metadata + tuple(c for role in roles for c in self.roles.get(role, ())))


@dataclass(frozen=True)
class Run:
    name: str
    task: str
    columns: Columns  # always has an `id`
    options: Options  # with those of `run.toml` filled in
    notices: Notices = field(default_factory=Notices)
    has_ids: bool = True  # False when the IDs are row numbers
    split: str | None = None
    path: Path | None = None  # the file that holds the predictions, if there is one
    inputs: tuple[Path, ...] = ()
    labels: tuple[str, ...] = ()  # as declared
    unlabelled: int = 0  # rows left out for want of a gold label
    card: Mapping[str, str | None] = field(default_factory=dict)
    train: Columns | None = None  # from --train, or the training rows of a file with several splits
    other_texts: Column | None = None  # of the file's splits that are neither this one nor train
    manifest: Path | None = None
    formats: frozenset[str] = frozenset()  # of its files, as --format names them
    stated: frozenset[str] = frozenset()  # the roles that an option or the format settled

    policy: Policy = field(default_factory=Policy)  # what the config and `run.toml` ask to have hidden
    given: Options = field(default_factory=Options)  # without those of `run.toml`
    stamp: tuple[object, ...] = ()  # of the inputs, when they were read
    can_be_read_again: bool = False

    # For --embeddings: the examples' places, by the number of rows at each stage of reading. A stage only drops
    # rows, so equal numbers mean equal places. A compared run is put in another order later, so its IDs are kept.
    places: Mapping[int, Ints] = field(default_factory=dict)
    placed_ids: Column | None = None

    # The columns by their usual names alone and with cells as written, the likeliest task's first. Review files of
    # earlier releases know examples by these. Each comes with the ID that its rows have now.
    as_named: Callable[[], Iterable[tuple[Columns, Column]]] = tuple

    # By row, gold labels that replace the file's.
    corrections: Mapping[int, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.columns)

    def masks(self, role: str) -> bool:
        """Whether `[redact]` masks a role's column, under the role's name or its own."""
        columns = self.columns.roles.get(role, ())
        names = [name for column in columns for name in (role, column.name, *column.sources)]
        return any(map(self.policy.rules.masks, names))

    def sample_weights(self) -> Floats | None:
        if (column := self.columns.get("weight")) is None:
            return None
        weights = column.numbers()
        if (unfit := ~((weights >= 0) & (weights < _HEAVIEST))).any():
            cause = "Column {column} has no weight from 0 to 1e30, in {count:,} row(s)."
            raise column.fault(int(unfit.argmax()), cause, "Fill in or remove them.", count=int(unfit.sum()))
        if not weights.any():
            raise WorkbenchError("Every weight in column {name} is 0.", file=column.file, name=column.name)
        return weights

    @property
    def is_test(self) -> bool:
        """As declared, or else as a file's name makes evident."""
        names = [self.split] if self.split else [self.name, *([self.path.name] if self.path else [])]
        return any(map(names_test, names))


def files_in(folder: Path, depth: int = 32) -> list[Path]:
    """The files that are not hidden, in the folder and `depth` - 1 levels of subfolders."""
    found = []
    for place, folders, names in os.walk(folder):
        is_deepest = len(Path(place).parts) - len(folder.parts) + 1 >= depth
        folders[:] = (
            [] if is_deepest else [name for name in folders if not name.startswith((".", "__MACOSX"))]
        )
        found += [Path(place, name) for name in names if not name.startswith(".")]
    return sorted(found)


def file_stamp(path: Path) -> object:
    """None where there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return path, status.st_ino, status.st_size, status.st_mtime_ns


def stamp_of(paths: Iterable[Path]) -> tuple[object, ...]:
    """Changes whenever one of these files does, or a part, a log or a transcript in one of these folders."""

    def watched(path: Path) -> list[Path]:
        if not os.path.isdir(path):  # noqa: PTH112 (is_dir fails on a long name)
            return [path]
        return [each for each in files_in(path) if _WATCHED.intersection(map(str.lower, each.suffixes))]

    return tuple(map(file_stamp, dict.fromkeys(each for path in paths for each in watched(path))))
