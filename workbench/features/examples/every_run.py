"""What every run made of one example."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import TypedDict

import numpy as np
from rich.text import Text

from workbench.core.display import palette
from workbench.core.display.lines import clipped, labelled, styled
from workbench.core.example import Example
from workbench.core.selection import Selection
from workbench.features.compare.pairing import agreement_of, compared_runs
from workbench.features.examples.records import examples
from workbench.redaction import SafeText, one_line, trusted

_LONGEST = 600


class RunOutput(TypedDict):
    run: SafeText
    output: SafeText
    is_error: bool


def every_output(selection: Selection, example: Example) -> list[RunOutput]:
    """Of the runs that have it, where there are three or more. Two are already shown side by side."""
    others, redactor = compared_runs(selection), example.text.placeholders.redactor
    if len(others.runs) < 2:
        return []
    found, sides = list[RunOutput](), [selection, *agreement_of(selection).others]
    is_there = [True, *(each.present[example.row] for each in others.runs)]
    for name, side in (
        (name, side) for name, side, there in zip(others.names, sides, is_there, strict=True) if there
    ):
        theirs = example
        if side is not selection:
            # What this run's texts show to be sensitive is hidden in the others' too.
            context = "\n".join([example.text.context, *example.text.raw.values()])
            (theirs,) = examples(side, np.array([example.row]), redactor, every_score=False, context=context)
        output = side.task.answer_of(side.scored, theirs)
        found.append({"run": redactor.text(name), "output": output, "is_error": theirs.is_error})
    return found


def output_lines(outputs: Sequence[RunOutput], width: int) -> list[Text]:
    """Runs that answer alike share a line, and the commonest answer is first."""
    alike = defaultdict(list)
    for each in outputs:
        alike[one_line(trusted(each["output"].strip())), each["is_error"]].append(one_line(each["run"]))
    wrong = sum(each["is_error"] for each in outputs)
    lines = [Text(f"{wrong} of {len(outputs)} runs {'is' if wrong == 1 else 'are'} wrong", palette.QUIET)]
    for (output, is_error), names in sorted(alike.items(), key=lambda item: -len(item[1])):
        said = styled(
            clipped(output, _LONGEST) or trusted("(empty)"), palette.BAD if is_error else palette.GOOD
        )
        runs = ", ".join(_short(names, [each["run"] for each in outputs]))
        lines += labelled(
            f"{'✗' if is_error else '✓'} {len(names)}",
            Text.assemble(said, (f"  {runs}", palette.QUIET)),
            width,
            5,
        )
    return lines


def _short(names: Sequence[str], every: Sequence[str]) -> list[str]:
    """Without the start and the end that all the runs' names share, up to a mark between words."""
    shared = (os.path.commonprefix(each) for each in (every, [name[::-1] for name in every]))  # noqa: RUF071 (text)
    start, end = (len(re.sub(r"[^\W_]*$", "", each)) for each in shared)
    return [name[start : len(name) - end] or name for name in names]
