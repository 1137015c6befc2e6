"""Tables with a column for each label, such as `owl_true`, `owl_pred` and `owl_proba`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa

from workbench.arrays import Mask
from workbench.core.column import Column, encode
from workbench.core.run import Columns
from workbench.core.task.evidence import Given
from workbench.readers.hints import FAIR, hints, names_score, subject
from workbench.readers.values import Values, label_key

Family = dict[str, Column]  # by label
_SEPARATOR = re.compile(r"[\s_.:-]+")


def with_label_sets(columns: Columns, given: Given) -> Columns:
    """The columns with the flags of each label as lists of labels, if gold is to be found in no other way."""
    if "gold" in columns or "gold" in given.stated:
        return columns
    found = _families(
        [*columns.metadata, *columns.roles.get("probs", ()), *columns.roles.get("logits", ())], given
    )
    outputs = [(role, each) for role in ("pred", "probs") for each in found[role]]
    matches = [(gold, each) for gold in found["gold"] for _, each in outputs if each.keys() <= gold.keys()]
    if not matches:
        return columns
    gold, widest = max(matches, key=lambda match: len(match[1]))
    labels = tuple(widest)
    alike = {
        role: [each for each in families if each.keys() >= {*labels}] for role, families in found.items()
    }
    golds = [_flags(gold[label]) for label in labels]
    # Several models side by side repeat their gold, or have several families of predictions.
    if all(np.array_equal(golds[0], each) for each in golds) or len(alike["pred"]) > 1:
        return columns
    if unpredicted := [
        each.name for label, each in gold.items() if label not in labels and label != each.name
    ]:
        given.notices.warn(
            "These labels have no predictions, and are not scored: {names}.", names=unpredicted
        )
    for role, family in (("gold", gold), *(("pred", each) for each in alike["pred"])):
        columns = columns.assigned(role, *(family[label] for label in labels))
        columns = columns.with_role(role, _as_lists(columns.roles[role], labels))
    if len(alike["probs"]) == 1 and "logits" not in columns:
        columns = columns.assigned("probs", *(alike["probs"][0][label] for label in labels))
        named = zip(columns.roles["probs"], labels, strict=True)
        columns = columns.with_role("probs", *(replace(each, classes=(label,)) for each, label in named))
    return columns


def _families(columns: list[Column], given: Given) -> dict[str, list[Family]]:
    """By role, the groups of columns whose names differ only in a label."""
    groups: dict[tuple[str, str, bool, str], Family] = defaultdict(dict)
    for column in columns:
        for affix, label, leads in _readings(next(iter(column.sources), column.name)):
            groups[column.file, affix, leads, ""][label] = column
    found: dict[str, list[Family]] = {"gold": [], "pred": [], "probs": []}
    if not any(affix and len(family) > 1 for (_, affix, _, _), family in groups.items()) and not given.files:
        return found
    values = {id(column): Values(column) for column in columns}
    for (file, affix, _, _), family in groups.items():
        said = hints(affix)
        is_output = (
            said.pred >= FAIR or names_score(affix) or (not affix and given.files.get("gold", file) != file)
        )
        flags = {label: each for label, each in family.items() if _are_flags(values[id(each)])}
        scores = {label: each for label, each in family.items() if values[id(each)].has_fractions}
        if is_output or (not affix and "probs" in given.stated and len(scores) > 1):
            found["pred"] += [flags] if len(flags) > 1 and not scores else []
            found["probs"] += [scores] if len(scores) > 1 else []
        elif len(flags) > 1:
            found["gold"].append(flags)
    # Names that say gold come before bare ones.
    found["gold"].sort(key=lambda family: all(label == each.name for label, each in family.items()))
    return found


def _readings(name: str) -> Iterator[tuple[str, str, bool]]:
    """The ways to cut a name into words for a role and a label, and whether those words lead."""
    yield "", name, True
    for gap in _SEPARATOR.finditer(name):
        before, after = name[: gap.start()], name[gap.end() :]
        for affix, label, leads in ((before, after, True), (after, before, False)):
            is_gold = hints(affix).gold and len(_SEPARATOR.split(affix)) <= 2
            if (
                label
                and affix
                and (is_gold or ((hints(affix).pred >= FAIR or names_score(affix)) and not subject(affix)))
            ):
                yield affix, label, leads


def _are_flags(values: Values) -> bool:
    """A stray cell does not make it something else. It is refused by its line."""
    return values.distinct < 5 and values.counts["0"] + values.counts["1"] >= 0.9 * len(values.column)


def _flags(column: Column) -> Mask:
    codes, spellings = encode(column.strings)
    keys = np.array([label_key(each) for each in spellings.to_pylist()])
    if (is_odd := ~np.isin(keys, ("0", "1"))[codes]).any():
        raise column.fault(int(is_odd.argmax()), "Column {column} holds something other than 0 or 1.")
    return np.asarray((keys == "1")[codes])


def _as_lists(columns: tuple[Column, ...], labels: tuple[str, ...]) -> Column:
    held = np.stack([_flags(each) for each in columns], axis=1)
    offsets = np.append(0, np.cumsum(held.sum(axis=1)))
    lists = pa.LargeListArray.from_arrays(offsets, pa.array(labels).take(np.nonzero(held)[1]))
    name = f"{columns[0].name} and {len(columns) - 1} more"
    return replace(
        columns[0].holding(lists), name=name, classes=labels, sources=tuple(each.name for each in columns)
    )
