"""A graded output, with the short parts first, since a prompt or an output may run to pages."""

from functools import partial

from rich.text import Text

from workbench.core.display import palette
from workbench.core.display.figure import Figure
from workbench.core.display.lines import flowed, labelled, named, quiet, styled
from workbench.core.example import Example
from workbench.redaction import trusted
from workbench.tasks.generation.scored import Generated

_FOLDED_LINES = 4


def figure(scored: Generated, example: Example) -> Figure:
    return Figure([partial(_lines, scored, example, False)], folded=[partial(_lines, scored, example, True)])


def _lines(scored: Generated, example: Example, folded: bool, width: int) -> list[Text]:
    texts, grade = example.texts, example.scores.get("grade")
    verdict = Text("✗ failed", palette.WORST) if example.is_error else Text("✓ passed", palette.GOOD)
    lines = [] if grade is None else flowed([verdict, named("grade", f"{grade:g}")], width)
    parts = [("target", texts[name]) for name in scored.task.references if texts[name].strip()]
    parts += [("output", texts["hypothesis"])] if "hypothesis" in texts else []
    if (explanation := example.metadata.get(trusted("explanation"))) not in (None, ""):
        parts.append(("why", trusted(str(explanation))))
    parts += [("prompt" if parts else "text", texts["text"])] if "text" in texts else []
    for label, text in parts:
        part = labelled(label, styled(trusted(text.strip())) if text.strip() else quiet("(empty)"), width, 7)
        if folded and len(part) > _FOLDED_LINES:
            # The end of an output usually holds its answer, and the end of a prompt its question.
            part = [part[0], quiet(f"       ⋮ {len(part) - 2:,} more lines; enter unfolds"), part[-1]]
        lines += part
    return lines
