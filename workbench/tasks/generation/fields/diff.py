"""Two JSON documents, field by field.

A field is a path to a value. A list is a multiset of its items, and an object in a list is one item.
"""

import json
import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

Path = tuple[str, ...]
RIGHT, WRONG, MISSING, EXTRA = "right", "wrong", "missing", "extra"
_MOST_PAIRS = 10_000


class Item(NamedTuple):
    value: Any
    is_listed: bool = False
    counts: bool = True  # An empty list or object holds no field, though it is not the same as none.


class Change(NamedTuple):
    path: Path
    gold: Item | None
    output: Item | None
    is_right: bool = False

    @property
    def kind(self) -> str:
        if self.gold is None or self.output is None:
            return EXTRA if self.gold is None else MISSING
        return RIGHT if self.is_right else WRONG

    @property
    def sizes(self) -> tuple[bool, bool]:
        """Whether it is one of gold's fields, and one of the output's."""
        return bool(self.gold and self.gold.counts), bool(self.output and self.output.counts)

    @property
    def keys(self) -> list[str]:
        """Where two objects in a list differ."""
        ours, theirs = (each and each.value for each in (self.gold, self.output))
        if not (isinstance(ours, dict) and isinstance(theirs, dict)):
            return []
        return [key for key in {**ours, **theirs} if _at(ours, key) != _at(theirs, key)]

    @property
    def narrowed(self) -> "Change":
        """Two objects in a list that differ in one key alone, as the change of that key."""
        return self.at(keys[0]) if len(keys := self.keys) == 1 else self

    def at(self, key: str) -> "Change":
        """The same change of objects, cut down to one key, if each has it."""
        sides = self.gold, self.output
        if not all(isinstance(each.value, dict) and key in each.value for each in sides if each):
            return self
        gold, output = (each and Item(each.value[key]) for each in sides)
        return Change((*self.path, key), gold, output)


def name_of(path: Path) -> str:
    return ".".join(path) or "(top)"


def frozen(value: Any) -> Hashable:
    """Equal for equal values, whatever the order of keys and items. true is not 1."""
    if isinstance(value, dict):
        return "object", frozenset((key, frozen(each)) for key, each in value.items())
    if isinstance(value, list):
        return "list", frozenset(Counter(map(frozen, value)).items())
    return ("bool", value) if isinstance(value, bool) else value


def _at(holder: dict[str, Any], key: str) -> Hashable:
    return frozen(holder[key]) if key in holder else ("absent",)


def written(value: Any, quoted: bool = False) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {written(each, quoted)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(written(each, quoted) for each in value) + "]"
    if isinstance(value, Decimal) or (
        isinstance(value, str) and value and value == value.strip() and not quoted
    ):
        return str(value)
    return json.dumps(value, ensure_ascii=False)


def rewritten(value: Any, rewrite: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: rewritten(each, rewrite) for key, each in value.items()}
    if isinstance(value, list):
        return [rewritten(each, rewrite) for each in value]
    return rewrite(value).strip() if isinstance(value, str) else value


def without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: without_nulls(each) for key, each in value.items() if each is not None}
    return [without_nulls(each) for each in value] if isinstance(value, list) else value


def words_in(value: Any) -> list[str]:
    """Without case or punctuation, but for the marks in a number."""
    return re.findall(r"(?<!\w)-?\d+(?:[.:]\d+)*(?!\w)|[^\W_]+|[+#%]", written(value).casefold())


def changes(gold: Any, output: Any, path: Path = ()) -> Iterator[Change]:
    """Every field of both, in gold's order."""
    if isinstance(gold, dict) and isinstance(output, dict):
        for key in {**gold, **output}:
            if key in gold and key in output:
                yield from changes(gold[key], output[key], (*path, key))
            elif key in gold:
                yield from lost(gold[key], (*path, key))
            else:
                yield from _added(output[key], (*path, key))
    elif isinstance(gold, list) and isinstance(output, list):
        yield from _of_lists(gold, output, path)
    else:
        ours, theirs = list(_items(gold, path)), list(_items(output, path))
        if ours[0][0] == theirs[0][0] == path:
            yield Change(path, ours.pop(0)[1], theirs.pop(0)[1], frozen(gold) == frozen(output))
        yield from (Change(at, item, None) for at, item in ours)
        yield from (Change(at, None, item) for at, item in theirs)


def lost(gold: Any, path: Path = ()) -> Iterator[Change]:
    return (Change(at, item, None) for at, item in _items(gold, path))


def _added(output: Any, path: Path) -> Iterator[Change]:
    return (Change(at, None, item) for at, item in _items(output, path))


def _items(value: Any, path: Path) -> Iterator[tuple[Path, Item]]:
    if isinstance(value, dict) and value:
        for key, each in value.items():
            yield from _items(each, (*path, key))
    elif isinstance(value, list) and value:
        yield from ((path, Item(each, is_listed=True)) for each in value)
    else:
        yield path, Item(value, counts=not isinstance(value, dict | list))


def _of_lists(gold: Sequence[Any], output: Sequence[Any], path: Path) -> Iterator[Change]:
    """Items that are left over pair up where they are alike. That names a mistake, and changes no score."""
    spare: dict[Hashable, list[Any]] = {}
    for each in output:
        spare.setdefault(frozen(each), []).append(each)
    missed = []
    for each in gold:
        if twins := spare.get(frozen(each)):
            yield Change(path, Item(each, True), Item(twins.pop(), True), is_right=True)
        else:
            missed.append(each)
    added, partners = [each for twins in spare.values() for each in twins], dict[int, int]()
    if len(missed) * len(added) <= _MOST_PAIRS:
        pairs = [(-_likeness(a, b), i, j) for i, a in enumerate(missed) for j, b in enumerate(added)]
        for _, i, j in sorted(each for each in pairs if each[0]):
            if i not in partners and j not in partners.values():
                partners[i] = j
    for i, each in enumerate(missed):
        yield Change(path, Item(each, True), Item(added[partners[i]], True) if i in partners else None)
    yield from (
        Change(path, None, Item(each, True)) for j, each in enumerate(added) if j not in partners.values()
    )


def _likeness(ours: Any, theirs: Any) -> float:
    if isinstance(ours, dict) and isinstance(theirs, dict):
        return sum(_likeness(each, theirs[key]) for key, each in ours.items() if key in theirs)
    if frozen(ours) == frozen(theirs):
        return 1.0
    shorter, longer = sorted((set(words_in(each)) for each in (ours, theirs)), key=len)
    return len(shorter) / len(longer) - 0.01 if shorter and shorter <= longer else 0.0
