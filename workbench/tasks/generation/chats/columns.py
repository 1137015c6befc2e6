"""Finding the conversation among a table's columns, and then its grade and its task."""

import numpy as np
import pyarrow.compute as pc

from workbench.core.column import Column
from workbench.core.column_names import plain
from workbench.core.run import Columns
from workbench.core.task.evidence import Given
from workbench.errors import Notices
from workbench.readers.conversations import messages_in, steps_of
from workbench.readers.grades import with_numeric_grades
from workbench.readers.hints import words_of
from workbench.tasks.generation.trials import TASK_COLUMN

_GRADES = ("reward", "success", "passed", "pass", "resolved", "correct", "verdict", "score", "rating")
_SAMPLE = 30


def with_conversation(columns: Columns, given: Given) -> Columns:
    if "messages" not in columns and "messages" not in given.stated:
        found = [each for each in columns.metadata if _is_conversation(each, columns)]
        if not found:
            return columns
        columns = columns.assigned("messages", max(found, key=lambda each: each.values.nbytes))
    if "messages" not in columns:
        return columns
    if "grade" not in columns and "grade" not in given.stated:
        columns = _with_grade(columns, given)
    if "group" not in columns and "group" not in given.stated:
        named = (each for each in columns.metadata if TASK_COLUMN.fullmatch(plain(each.name)))
        # A column that is only named `task` is more often the benchmark's name.
        named = (each for each in named if plain(each.name) != "task")
        if repeated := [each for each in named if 1 < pc.count_distinct(each.strings).as_py() < given.size]:
            columns = columns.assigned("group", repeated[0])
    return columns


def _with_grade(columns: Columns, given: Given) -> Columns:
    """The first column that is named for one and runs from 0 to 1. Without any, a warning says what is lost."""
    named = [each for word in _GRADES for each in columns.metadata if word in words_of(each.name)]
    tried = (with_numeric_grades(columns.assigned("grade", each), False, Notices()) for each in named)
    if (graded := next((each for each in tried if "grade" in each), None)) is None:
        if named:
            text = "Some values of {name} are not from 0 to 1, so it is no grade. To judge by it, use --error-when."
            given.notices.warn(text, name=named[0].name)
        return columns
    return graded


def _sample(column: Column) -> list[str]:
    rows = np.unique(np.linspace(0, len(column) - 1, _SAMPLE).astype(np.int64))
    return list(column.take(rows).strings.to_pylist())


def _is_conversation(column: Column, columns: Columns) -> bool:
    """Beside a reference, messages may be just the prompt, with or without examples. Tool calls are more."""
    if column.is_numeric or not (cells := [each for each in _sample(column) if each.strip()]):
        return False
    if messages_in(cells[0]) is None or sum(messages_in(each) is None for each in cells) > len(cells) / 2:
        return False
    found = [steps_of(messages_in(each) or []) for each in cells]
    if any(step.kind == "call" for steps in found for step in steps):
        return "reference" not in columns or "grade" in columns or "hypothesis" in columns
    has_reply = "hypothesis" in columns or any(step.kind == "assistant" for steps in found for step in steps)
    return has_reply and "reference" not in columns and "logprobs" not in columns
