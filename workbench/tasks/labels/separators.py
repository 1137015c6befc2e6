"""Whether cells hold several labels with a separator between them, or labels that merely contain one."""

import re
from collections import Counter
from typing import NamedTuple

from workbench.readers.hints import words_of
from workbench.readers.values import Values

USUAL = "[,;|]"
_OTHERS = {"+": r"\+", " ": r"\s+"}
_PLURALS = {"labels", "tags", "genres", "classes", "categories", "topics", "targets", "ids", "codes"}


class Joined(NamedTuple):
    separator: str
    pattern: str
    is_plain: bool  # or else only possible


def joined_labels(*sides: Values) -> Joined | None:
    cells = {cell for side in sides if side.column.is_text for cell in side.cells if cell}
    if marks := Counter(re.findall(USUAL, "".join(cells))):
        if (
            all(side.numbers is not None and "," in marks for side in sides)
            and all(side.has_fractions for side in sides)
            and _are_decimals(cells)
        ):
            return None
        return _judged(cells, marks.most_common(1)[0][0], USUAL, sides)
    return next(
        filter(None, (_judged(cells, mark, pattern, sides) for mark, pattern in _OTHERS.items())), None
    )


def _are_decimals(cells: set[str]) -> bool:
    """`3,25` is a number unless its parts are whole cells too."""
    return 2 * len({part for cell in cells if "," in cell for part in cell.split(",")} - cells) > 1


def _judged(cells: set[str], separator: str, pattern: str, sides: tuple[Values, ...]) -> Joined | None:
    lists = [tuple(filter(None, map(str.strip, re.split(pattern, cell)))) for cell in cells]
    several = [each for each in lists if len(each) > 1]
    if not several or 10 * sum(len(set(each)) < len(each) for each in several) > len(several):
        return None
    # The labels of a set turn up in other sets, in any place. `Food, drink` and `Sport|Golf` keep their parts.
    uses = Counter(part for each in set(lists) for part in set(each))
    parts = {part for each in several for part in each}
    recurring = sum(uses[part] > 1 for part in parts) / len(parts)
    moves = len({each[0] for each in several} & {part for each in several for part in each[1:]}) > 0
    stand_alone = sum((part,) in lists for part in parts) / len(parts) if len(parts) < 500 else 0
    is_mixed = len(set(map(len, lists))) > 1
    is_plural = any(_PLURALS & {*words_of(side.name)} for side in sides)
    if any(len(part.split()) > 5 for part in parts) or not (is_mixed or moves):
        return None
    if separator == " ":
        # Words recur in sentences too, but there they are many.
        if not (moves and recurring > 0.8 and len(uses) < len(set(lists))) and not (
            is_plural and recurring >= 0.5
        ):
            return None
        return Joined(separator, pattern, is_plural or all(part.isdigit() for part in parts))
    if recurring >= 0.6 and (moves or is_plural or stand_alone >= 0.6):
        return Joined(separator, pattern, True)
    return (
        Joined(separator, pattern, is_plural)
        if recurring > 0.5 or (is_plural and is_mixed and recurring > 0.2)
        else None
    )
