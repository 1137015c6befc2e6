"""Why a trace fails: by what a trial that passed did otherwise, or else by its own calls."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.arrays import Ints, Mask
from workbench.core.example import Example
from workbench.core.task.diagnosis import GENERAL_CAUSES, Explanation
from workbench.redaction import Redactor, one_line
from workbench.tasks.generation.chats.actions import Actions, Difference, key_of, other_arguments
from workbench.tasks.generation.chats.traces import TURNS, Traces
from workbench.tasks.generation.fields.diff import name_of

_BESIDE = "Open one, and press b to see it beside the pass."
CAUSES = {
    "cut-off": Explanation(
        "Stopped at a limit",
        "The log says so, or they end at the same greatest number of turns.",
        "Raise the limit, or find what takes the turns.",
    ),
    "missing-action": Explanation(
        "Leaves out an action",
        "A trial that passed made a call that these never made with success.",
        f"{_BESIDE} See why it stops short: it gives up, or the user leaves.",
    ),
    "extra-action": Explanation(
        "Takes an action too many",
        "These made a call that a trial which passed did not.",
        f"{_BESIDE} If a rule forbids it, have the tool enforce the rule.",
    ),
    "wrong-arguments": Explanation(
        "Other arguments",
        "These call the same tools as a trial that passed, with other arguments.",
        f"{_BESIDE} Find the turn that the value comes from.",
    ),
    "other-action": Explanation(
        "Another action",
        "These lack a call of a trial that passed, and make one that it did not.",
        f"{_BESIDE} Say in the prompt when each tool is the right one.",
    ),
    "same-actions": Explanation(
        "Same actions as a pass",
        "These changed the same things as a trial that passed, so the fault is in what was said, or in the grader.",
        f"{_BESIDE} Compare their last replies.",
    ),
    "tool-loop": Explanation(
        "Repeats a call",
        "These make the very same call three times or more.",
        "Make the tool's result say what to change, and stop a call that is repeated.",
    ),
    "tool-error": Explanation(
        "Never gets past a tool error",
        "The last call of a tool ended in an error.",
        "Read the errors, to which . jumps. Make their messages say what would work.",
    ),
    "never-passes": Explanation(
        "Its task fails in every trial",
        "No trial passed, so there is none to compare with. The fault is unlikely to be chance.",
        "Read one trial of each, and check the task and its grader. is:flaky leaves these out.",
    ),
    **GENERAL_CAUSES,
}
_NAMED, _REPEATS, _FEWEST_TURNS = 3, 3, 20
Found = tuple[str, Sequence[str]]  # a kind, and the tools or arguments that it is about


def at_the_turn_limit(traces: Traces, passed: Mask) -> Mask:
    """Where no log says so: several traces are the longest, far past the usual length, and all of them fail."""
    turns = traces.count(TURNS)
    longest = turns == turns.max()
    is_limit = longest.sum() >= 3 and turns.max() >= max(_FEWEST_TURNS, 1.5 * np.median(turns))
    return np.asarray(longest & (is_limit and not passed[longest].any()))


def cause_of(
    row: int, traces: Traces, actions: Actions | None, is_stopped: bool, never_passes: bool
) -> Found:
    if is_stopped:
        return "cut-off", ()
    if actions and actions.tools and (other := actions.counterpart(row)) is not None:
        return _of_difference(actions.difference(row, other))
    calls = traces.calls(row)
    counts = Counter(map(key_of, calls))
    if repeated := [call.tool for call in calls if counts[key_of(call)] >= _REPEATS]:
        return "tool-loop", repeated[:1]
    if failing := [tool for tool, call in {call.tool: call for call in calls}.items() if call.has_failed]:
        return "tool-error", failing
    return "never-passes" if never_passes else "", ()


def _of_difference(found: Difference) -> Found:
    tools = [*dict.fromkeys(call.tool for call in (*found.missing, *found.extra))]
    if tools:
        return (
            "other-action"
            if found.missing and found.extra
            else "extra-action"
            if found.extra
            else "missing-action",
            tools,
        )
    places = (
        f"{ours.tool}.{name}" if name else ours.tool
        for theirs, ours in found.changed
        for name in [name_of(each.path) for each in other_arguments(theirs, ours)] or [""]
    )
    return ("wrong-arguments", [*dict.fromkeys(places)]) if found.changed else ("same-actions", ())


@dataclass(eq=False, repr=False)
class TraceCause:
    kind: str
    fits: Mask
    found: Sequence[Found]  # of each unit

    def explain(self, units: Ints, redactor: Redactor) -> Explanation:
        said = CAUSES[self.kind]
        counts = Counter(name for unit in units.tolist() for name in self.found[unit][1]).most_common()
        if not counts:
            return said
        names = [one_line(redactor.name(name)) for name, _ in counts]
        listed = ", ".join(
            f"{name} {count:,}" for name, (_, count) in zip(names[:_NAMED], counts, strict=False)
        )
        title = f"{said.title}: {names[0]}{', …' if names[1:] else ''}"
        return said._replace(title=title, reason=f"{said.reason[:-1]}: {listed}.")

    def evidence(self, units: Ints, example: Example) -> str:
        return ", ".join(map(example.text.placeholders.redactor.name, self.found[units[0]][1]))
