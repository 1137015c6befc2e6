"""The calls that change something, and how those of a failed trial differ from those of one that passed."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

import numpy as np

from workbench.arrays import Ints, Mask
from workbench.readers.conversations import Step
from workbench.readers.hints import words_of
from workbench.tasks.generation.chats.traces import Traces
from workbench.tasks.generation.fields.diff import Change, changes, frozen
from workbench.tasks.generation.fields.parsing import document

# A tool with one of these words first or last in its name only looks or thinks, or takes free text.
_NO_ACTIONS = frozenset(
    """get list search find read lookup look query fetch view show check describe browse browser open grep ls retrieve
    think plan calculate calculator compute bash shell python exec execute run sql submit answer finish""".split()  # noqa: SIM905
)
_MOST_TRIED = 20  # of a task's other trials


class Difference(NamedTuple):
    missing: list[Step]  # the other trial's
    extra: list[Step]
    changed: list[tuple[Step, Step]]  # the other's call, and this one's of the same tool

    @property
    def size(self) -> int:
        return 2 * (len(self.missing) + len(self.extra)) + len(self.changed)


def is_action(tool: str) -> bool:
    return _NO_ACTIONS.isdisjoint([*words_of(tool)[:1], *words_of(tool)[-1:]])


def shared_calls(ours: Sequence[Step], theirs: Sequence[Step]) -> int:
    """How many calls both begin with."""
    keys = ((key_of(each) for each in steps if each.kind == "call") for steps in (ours, theirs))
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(*keys, strict=False)))


def key_of(call: Step) -> Hashable:
    """Equal for the same call, however its arguments are spaced and ordered."""
    arguments = document(call.text)
    return call.tool, call.text if arguments is None else frozen(arguments)


def other_arguments(theirs: Step, ours: Step) -> list[Change]:
    sides = document(theirs.text), document(ours.text)
    return [] if None in sides else [each for each in changes(*sides) if not each.is_right]


class Actions:
    def __init__(self, traces: Traces, tasks: Ints, passed: Mask) -> None:
        self._traces, self._passed = traces, passed
        order = np.argsort(tasks, kind="stable")
        groups = np.split(order, np.flatnonzero(np.diff(tasks[order])) + 1)
        self._trials = {row: group for group in groups for row in group.tolist()}
        self.tools = set(filter(is_action, traces.tools))
        # A tool whose calls mostly differ between two trials that both passed cannot be why another failed.
        used, differing = Counter[str](), Counter[str]()
        for first, second in (pair for group in groups for pair in pairwise(group[passed[group]].tolist())):
            missing, extra, changed = self.difference(first, second)
            used.update({call.tool for row in (first, second) for call in self._of(row)})
            differing.update({call.tool for call in (*missing, *extra, *(pair[0] for pair in changed))})
        self.tools -= {name for name, count in differing.items() if count > max(1, used[name] / 2)}

    def _of(self, row: int) -> list[Step]:
        return [call for call in self._traces.calls(row) if call.tool in self.tools and not call.has_failed]

    def difference(self, row: int, other: int) -> Difference:
        missing, extra, changed = self._of(other), [], []
        keys = [key_of(call) for call in missing]
        for call in self._of(row):
            if (key := key_of(call)) in keys:
                del missing[keys.index(key)], keys[keys.index(key)]
            else:
                extra.append(call)
        for call in list(extra):
            if alike := [each for each in missing if each.tool == call.tool]:
                changed.append((min(alike, key=lambda each: len(other_arguments(each, call))), call))
                missing.remove(changed[-1][0])
                extra.remove(call)
        return Difference(missing, extra, changed)

    def counterpart(self, row: int) -> int | None:
        """Of the task's trials with the other outcome, the one whose actions are most like this one's."""
        trials = self._trials[row]
        others: list[int] = trials[self._passed[trials] != self._passed[row]][:_MOST_TRIED].tolist()
        steps = self._traces.steps

        def distance(other: int) -> tuple[int, int]:
            return self.difference(row, other).size, -shared_calls(steps[row], steps[other])

        return min(others, key=distance, default=None)
