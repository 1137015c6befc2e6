"""Reading columns that hold a tag for each token."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from workbench.arrays import Floats, Ints, Mask
from workbench.core.column import Column, encode
from workbench.errors import Notices, WorkbenchError
from workbench.readers.cells import decoded, items_of, list_sizes
from workbench.readers.tagged import NO_TAG, OUTSIDE, PADDING, is_outside, split_tag
from workbench.tasks.spans.schemes import END, PREFIXES, Tags

Naming = Callable[[str], int]  # from a type as it is spelt to its number
UNNAMED = "{name} holds a number for each token. Spans need the tags' names, with --labels."


def are_numbers(tags: Collection[str]) -> bool:
    return bool(tags) and all(each.lstrip("-").isdecimal() for each in tags)


@dataclass(frozen=True)
class Written:
    """A column's tags as they are written, end to end."""

    column: Column
    sizes: Ints
    codes: Ints
    names: Sequence[str]

    @classmethod
    def of(cls, column: Column, labels: Sequence[str]) -> "Written":
        codes, distinct = encode(items_of(column).strings)
        names = [each.strip() for each in distinct.to_pylist()]
        labels = column.classes or labels
        if labels and are_numbers(names):
            if any(len(labels) <= int(each) for each in names):
                cause = "Column {name} holds the number {most}, and there are {count:,} names for the tags."
                most = max(map(int, names))
                raise WorkbenchError(cause, file=column.file, name=column.name, most=most, count=len(labels))
            names = [each if int(each) < 0 else labels[int(each)] for each in names]
        return cls(column, list_sizes(column).astype(np.int64), codes, names)

    @property
    def offsets(self) -> Ints:
        return np.append(0, np.cumsum(self.sizes))

    @property
    def counts(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for name, count in zip(
            self.names, np.bincount(self.codes, minlength=len(self.names)).tolist(), strict=True
        ):
            counts[name] += count
        return +counts

    def where(self, test: Callable[[str], bool]) -> Mask:
        return np.array([test(name) for name in self.names], bool)[self.codes]

    def fault_at(self, found: Mask, cause: str, remedy: str = "") -> WorkbenchError:
        at = int(found.argmax())
        row = int(np.searchsorted(self.offsets, at, "right")) - 1
        return self.column.fault(row, cause, remedy, tag=self.names[self.codes[at]])

    def kept(self, is_kept: Mask) -> "Written":
        sizes = np.diff(np.append(0, np.cumsum(is_kept))[self.offsets])
        return replace(self, sizes=sizes, codes=self.codes[is_kept])


def check_sizes(column: Column, sizes: Ints, wanted: Ints, other: Column) -> None:
    if len(rows := np.flatnonzero(sizes != wanted)):
        cause = (
            "Column {column} has {found:,} item(s) here, and {other} has {wanted:,}, so they are out of step."
        )
        cause += " So are {more:,} more sentence(s)." if len(rows) > 1 else ""
        remedy = "There must be one tag for each token."
        if (sizes[rows] < wanted[rows]).all() and len(rows) > 1:
            remedy += " A tagger with a greatest length may have cut its input short."
        row = int(rows[0])
        raise column.fault(
            row,
            cause,
            remedy,
            found=int(sizes[row]),
            wanted=int(wanted[row]),
            other=other.name,
            more=len(rows) - 1,
        )


def scored_places(gold: Written) -> Mask | None:
    """The tokens that gold does not mark as padding, or None if it marks none."""
    return ~gold.where(PADDING.__contains__) if PADDING.intersection(gold.names) else None


def token_scores(column: Column | None) -> tuple[Floats, Ints] | None:
    """A confidence for each token and how many each sentence has. Of a row of probabilities, the highest."""
    if column is None or not (column := decoded(column, are_numbers=True)).is_list:
        return None
    items = items_of(column)
    if items.is_list:
        sizes, values = list_sizes(items), items_of(items).numbers()
        if not sizes.all():
            return None
        return np.maximum.reduceat(values, np.cumsum(sizes) - sizes), list_sizes(column)
    numbers = None if pa.types.is_nested(items.values.type) else items.numbers_if_any()
    return None if numbers is None else (numbers, list_sizes(column))


def as_tags(
    written: Written, naming: Naming, scheme: str | None, types: set[str], is_gold: bool, notices: Notices
) -> Tags:
    """`types` are those that gold has with a prefix. Without one, such a type is read as I-."""

    def parts(tag: str) -> tuple[str, str] | None:
        if is_outside(tag):
            return OUTSIDE, ""
        if scheme == "io":
            return "I", (split_tag(tag) or ("", tag))[1]
        return split_tag(tag) or (("I", tag) if tag.casefold() in types else None)

    counts = written.counts
    strange = [tag for tag in counts if parts(tag) is None]
    if strange and is_gold:
        cause = "Column {column} has the tag {tag}, which lacks a prefix such as B- or I-."
        raise written.fault_at(
            written.where(strange.__contains__), cause, "To score each token, pass --scheme none."
        )
    if unread := [*strange, *(tag for tag in counts if tag in NO_TAG)]:
        notices.warn(
            "In {name}, {count:,} token(s) (has|have) no usable tag, and (is|are) read as O: {tags}.",
            name=written.column.name,
            count=sum(counts[tag] for tag in unread),
            tags=[tag or "(blank)" for tag in unread],
        )
    split = [(tag in counts and parts(tag)) or (OUTSIDE, "") for tag in written.names]
    prefixes = np.array([PREFIXES.index(prefix) for prefix, _ in split], np.int8)[written.codes]
    if scheme in ("iob1", "iob2") and (prefixes >= END).any():
        cause = f"Column {{column}} has the tag {{tag}}, which {scheme} does not."
        raise written.fault_at(prefixes >= END, cause, "Pass --scheme bioes or --scheme bilou.")
    numbers = np.array([naming(name) if name else -1 for _, name in split], np.int32)
    return Tags(written.offsets, prefixes, numbers[written.codes])


def as_classes(written: Written, naming: Naming, outside: str | None) -> Tags:
    """Each token is a span of its own, unless it has no tag."""
    counts = written.counts
    numbers = [
        naming(tag) if tag in counts and tag not in ("", "_", outside) else -1 for tag in written.names
    ]
    types = np.array(numbers, np.int32)[written.codes]
    return Tags(written.offsets, np.where(types < 0, 0, PREFIXES.index("S")).astype(np.int8), types)
