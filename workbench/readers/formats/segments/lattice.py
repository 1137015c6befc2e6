"""A reference with alternatives, and the path through it that is closest to a hypothesis."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from workbench.arrays import Ints, Mask
from workbench.errors import WorkbenchError
from workbench.readers import limits

# No phrase starts with a space, so none can be mistaken for these.
OPEN, OR, CLOSE = " {", " /", " }"
# `{breath}` is how several corpora write a noise, and is one word.
_TOKEN = re.compile(r"\{[^\s{}/@]+\}|[{}]|[^\s{}]+")
# Fewest edits first. Among equals, fewest substitutions, which sclite charges more for.
_EDIT = 2**32
_SUBSTITUTION = _EDIT + 1
_SMALL = 2**24


class Malformed(ValueError):
    """Its message is the program's own, with nothing of the line in it."""


class _Row(NamedTuple):
    """For each prefix of the hypothesis: the least cost so far, and the last choice on the way there."""

    cost: Ints
    trail: Ints


def parse(text: str) -> list[str]:
    """Phrases and marks in order, without `@`. Flat, so that deep nesting needs no recursion."""
    tokens: list[str] = []
    groups: list[int] = []  # where each open brace is
    divided: set[int] = set()
    slashed: set[int] = set()
    for token in _TOKEN.findall(text):
        if token == "{":
            groups.append(len(tokens))
            tokens.append(OPEN)
        elif token == "}":
            if not groups:
                raise Malformed("A brace is closed that was never opened.")
            if (group := groups.pop()) in slashed and group not in divided:
                raise Malformed("A slash between alternatives needs a space on each side.")
            tokens.append(CLOSE)
        elif token == "/" and groups:
            divided.add(groups[-1])
            tokens.append(OR)
        elif token != "@":
            if groups and "/" in token:
                slashed.add(groups[-1])
            tokens.append(token)
    if groups:
        raise Malformed("A brace is never closed.")
    # Neighbouring words are normalised together, as `twenty one` may become `21`.
    runs = groupby(tokens, key=(OPEN, OR, CLOSE).__contains__)
    return [token for are_marks, run in runs for token in (run if are_marks else [" ".join(run)])]


def parse_line(text: str, file: str, line: int | None) -> list[str]:
    try:
        return parse(text)
    except Malformed as error:
        remedy, shape = "Alternatives are written as {shape}.", "{ a / b c / @ }"
        raise WorkbenchError("{why}", remedy, file=file, line=line, why=str(error), shape=shape) from None


def closest_path(
    tokens: Sequence[str], hypothesis: Sequence[str], compared: Callable[[str], list[str]], file: str
) -> list[str]:
    """The phrases of the path with the fewest edits. `compared` gives the words that a phrase counts as.

    This is the edit-distance table a row at a time. Every branch starts from the row before its brace, and
    the row after it is their minimum, so the time is that of one alignment of all the words written.
    """
    width = len(hypothesis) + 1
    if (needed := 16 * width * (tokens.count(OPEN) + tokens.count(OR))) > _SMALL:
        limits.check_memory(2 * needed, file)
    codes: dict[str, int] = {}
    heard = np.array([codes.setdefault(word, len(codes)) for word in hypothesis], np.int64)
    places = np.arange(width)
    row = _Row(places * _EDIT, np.full(width, -1))
    groups: list[tuple[int, _Row, list[_Row]]] = []  # the brace, the row before it, its finished branches
    choices: list[tuple[int, Ints, Ints]] = []  # the brace; by prefix, its best branch and that one's trail
    for position, token in enumerate(tokens):
        if token == OPEN:
            groups.append((position, row, []))
        elif token == OR:
            groups[-1][2].append(row)
            row = groups[-1][1]
        elif token == CLOSE:
            brace, _, branches = groups.pop()
            costs, trails = (np.stack(each) for each in zip(*branches, row, strict=True))
            best = costs.argmin(axis=0)
            row = _Row(costs[best, places], len(choices) * width + places)
            choices.append((brace, best, trails[best, places]))
        else:
            for word in compared(token):
                row = _advanced(row, heard != codes.get(word, -1), places)
    chosen, trail = {}, int(row.trail[-1])
    while trail >= 0:
        brace, best, earlier = choices[trail // width]
        chosen[brace], trail = int(best[trail % width]), int(earlier[trail % width])
    return _words(tokens, chosen)


def _advanced(row: _Row, differs: Mask, places: Ints) -> _Row:
    """The row after one more word of the reference."""
    cost, trail = row.cost + _EDIT, row.trail.copy()
    diagonal = row.cost[:-1] + differs * _SUBSTITUTION
    better = diagonal <= cost[1:]
    np.copyto(cost[1:], diagonal, where=better)
    np.copyto(trail[1:], row.trail[:-1], where=better)
    # With the slope of insertions taken out, the best run of them is a running minimum.
    slope = places * _EDIT
    level = cost - slope
    least = np.minimum.accumulate(level)
    return _Row(least + slope, trail[np.maximum.accumulate(places * (level == least))])


def _words(tokens: Sequence[str], chosen: dict[int, int]) -> list[str]:
    words = []
    ahead: list[int] = []  # for each open brace, how many branches remain before the chosen one
    for position, token in enumerate(tokens):
        if token == OPEN:
            ahead.append(chosen.get(position, -1))  # A brace off the path has no chosen branch.
        elif token == OR:
            ahead[-1] -= 1
        elif token == CLOSE:
            ahead.pop()
        elif not ahead or ahead[-1] == 0:
            words.append(token)
    return words
