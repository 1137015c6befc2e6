"""A run's conversations, with the counts of their turns, tool calls and tool errors."""

from functools import cached_property

import numpy as np
import pyarrow as pa

from workbench.arrays import Floats, Ints, Mask, factorize, mask_at, ratio
from workbench.core.column import Column
from workbench.core.metrics.metric import UNBOUNDED, Card, Metric
from workbench.readers.conversations import Step, conversations

FAMILY = "traces"
TURNS, CALLS, ERRORS, COUNT = range(4)
GAP = "\n\n"  # between two steps, in a transcript as one text


def _mean(name: str, title: str, place: int, card: Card) -> Metric:
    def compute(totals: Floats) -> Floats:
        return ratio(totals[..., place], totals[..., COUNT])

    return Metric(name, title, FAMILY, compute, card, False, "amount", UNBOUNDED)


METRICS = (
    _mean(
        "tool_errors",
        "mean tool errors",
        ERRORS,
        Card(
            "Making calls that the tools accept.",
            "An error may be how an agent finds something out, and a wrong call may succeed.",
        ),
    ),
    _mean(
        "tool_calls",
        "mean tool calls",
        CALLS,
        Card("Needing few calls.", "An agent that gives up at once makes none."),
    ),
    _mean(
        "turns",
        "mean turns",
        TURNS,
        Card(
            "Short conversations. Every message is a turn: the system's, the user's, the model's and a tool's.",
            "A conversation that is broken off is short too.",
        ),
    ),
)


class Traces:
    def __init__(self, messages: Column, replies: Column | None) -> None:
        self._column, self.steps = messages, list(conversations(messages))
        for steps, reply in zip(self.steps, replies.strings.to_pylist() if replies else (), strict=False):
            # The messages may be only those that were sent.
            if reply.strip() and not any(
                reply.strip() in each.text for each in steps[-3:] if each.kind != "user"
            ):
                steps.append(Step(steps[-1].turn + 1 if steps else 1, "assistant", reply))
        size = len(self.steps)
        calls = [(row, step) for row, steps in enumerate(self.steps) for step in steps if step.kind == "call"]
        self.call_rows = np.array([row for row, _ in calls], np.int64)
        self.call_tools, names = factorize(np.array([step.tool for _, step in calls], object))
        self.tools: list[str] = names.tolist()
        self.has_failed = np.array([step.has_failed for _, step in calls], bool)
        self.statistics: Floats = np.column_stack(
            [
                [steps[-1].turn if steps else 0 for steps in self.steps],
                np.bincount(self.call_rows, minlength=size),
                [sum(step.kind == "error" for step in steps) for steps in self.steps],
                np.ones(size),
            ]
        )

    def calls(self, row: int) -> list[Step]:
        return [step for step in self.steps[row] if step.kind == "call"]

    def count(self, place: int) -> Ints:
        return self.statistics[:, place].astype(np.int64)

    def calling(self, must_fail: bool, tool: int) -> Mask:
        return mask_at(
            self.call_rows[(self.call_tools == tool) & (self.has_failed | (not must_fail))], len(self.steps)
        )

    @cached_property
    def transcripts(self) -> Column:
        texts = [GAP.join(f"{step.tool} {step.text}".strip() for step in steps) for steps in self.steps]
        return self._column.holding(pa.array(texts, pa.large_string()))
