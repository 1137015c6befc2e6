"""Whether cells hold several labels with a separator between them, or labels that merely contain one."""

import re
from collections import Counter
from typing import NamedTuple

from workbench.readers.hints import words_of
from workbench.readers.values import Values, word_count

USUAL = "[,;|]"
_OTHERS = {"+": r"\+", ":": ":", " ": r"\s+"}
_LONGEST = 200  # characters of a cell, on average
_PLURALS = {"labels", "tags", "genres", "classes", "categories", "topics", "ids", "codes"}


class Joined(NamedTuple):
    separator: str
    pattern: str
    is_plain: bool  # or else only possible


def joined_labels(*sides: Values) -> Joined | None:
    cells = {cell for side in sides if side.column.is_text for cell in side.cells if cell}
    if all(side.has_fractions for side in sides) and _are_decimals(cells):
        return None
    if sum(map(len, cells)) > _LONGEST * len(cells):
        return None
    marks = Counter(re.findall(USUAL, "".join(cells)))
    patterns = {marks.most_common(1)[0][0]: USUAL} if marks else _OTHERS
    is_plural = any(_PLURALS & {*words_of(side.name)} for side in sides)
    for separator, pattern in patterns.items():
        lists = {tuple(filter(None, map(str.strip, re.split(pattern, cell)))) for cell in cells}
        if (is_plain := _are_sets(lists, separator, is_plural)) is not None:
            return Joined(separator, pattern, is_plain)
    return None


def _are_decimals(cells: set[str]) -> bool:
    """`3,25` is a number, unless its parts are whole cells too."""
    return bool({part for cell in cells for part in cell.split(",")} - cells) or "," not in "".join(cells)


def _are_sets(lists: set[tuple[str, ...]], separator: str, is_plural: bool) -> bool | None:
    """True if they plainly are, False if they may be, and None if they are not."""
    several = [each for each in lists if len(each) > 1]
    parts = {part for each in several for part in each}
    have_repeats = 10 * sum(len(set(each)) < len(each) for each in several) > len(several)
    if not several or have_repeats or sum(map(word_count, parts)) > 3 * len(parts):
        return None
    # The labels of a set turn up in other sets, in any place. `Food, drink` and `Sport|Golf` keep their parts.
    uses = Counter(part for each in lists for part in set(each))
    recurring = sum(uses[part] > 1 for part in parts) / len(parts)
    do_move = not {each[0] for each in several}.isdisjoint(part for each in several for part in each[1:])
    if not do_move and len(set(map(len, lists))) == 1:
        return None
    if separator == " ":
        # Words recur in sentences too, but there they are many.
        is_closed = do_move and recurring > 0.8 and len(uses) < len(lists)
        return (is_plural or all(part.isdigit() for part in parts)) if is_closed else None
    stand_alone = sum((part,) in lists for part in parts) / len(parts)
    if recurring >= 0.6 and (do_move or stand_alone >= 0.6 or (recurring == 1 and len(parts) > 2)):
        return True
    return is_plural if recurring > (0.2 if is_plural and do_move else 0.5) else None
