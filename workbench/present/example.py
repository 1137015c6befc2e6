"""One example in full."""

from collections.abc import Callable

from rich.cells import cell_len
from rich.text import Text

from workbench.present import palette
from workbench.present.alignment import bleu_matches, word_alignment
from workbench.present.lines import bar, flowed, labelled, padded, shortened, styled, wrapped
from workbench.present.numbers import metric_value
from workbench.privacy import Cleared, one_line, own
from workbench.tasks.generation import Generated
from workbench.tasks.labelled import Labelled
from workbench.workspace import Selection, details
from workbench.workspace.examples import Example, Scalar

Lens = Callable[[Generated, Example, int], list[Text]]

_SHORT_VALUE = 40
_LEADING_LINES = 5
_FOLDED_LINES = 4


def _answer(outcome: Generated, example: Example, width: int, folded: bool = False) -> list[Text]:
    """A graded output, with the short parts first, since a prompt or an output may run to pages."""
    texts, grade = example.texts, example.scores.get("grade")
    verdict = Text("✗ failed", palette.WORST) if example.is_error else Text("✓ passed", palette.GOOD)
    lines = [] if grade is None else flowed([verdict, _named("grade", Text(f"{grade:g}"))], width)
    parts = [("target", texts[name]) for name in outcome.task.references if texts[name].strip()]
    parts += [("output", texts["hypothesis"])] if "hypothesis" in texts else []
    parts += (
        [("why", explanation)] if (explanation := written(example.metadata.get(own("explanation")))) else []
    )
    parts += [("prompt" if parts else "text", texts["text"])] if "text" in texts else []
    for label, text in parts:
        part = labelled(
            label, styled(own(text.strip())) if text.strip() else Text("(empty)", palette.QUIET), width, 7
        )
        if folded and len(part) > _FOLDED_LINES:
            # The end of an output usually holds its answer, and the end of a prompt its question.
            gap = Text(f"       ⋮ {len(part) - 2:,} more lines; enter unfolds", palette.QUIET)
            part = [part[0], gap, part[-1]]
        lines += part
    return lines


LENSES: dict[str, Lens] = {
    "answer": _answer,
    "WER": lambda outcome, example, width: word_alignment(
        example, details.alignment(outcome, example), width
    ),
    "BLEU": lambda outcome, example, width: bleu_matches(
        example, details.bleu_trace(outcome, example), width
    ),
}


def lenses_for(selection: Selection, first: str = "") -> list[str]:
    """The lenses that suit the run, starting from `first`."""
    if not isinstance(outcome := selection.outcome, Generated):
        return []
    task = outcome.task
    names = ["answer"] * (task.grades is not None or not task.is_parallel) + [
        "WER",
        "BLEU",
    ] * task.is_parallel
    at = names.index(first) if first in names else 0
    return names[at:] + names[:at]


def example_lines(
    selection: Selection, example: Example, width: int, lens: str = "", folded: bool = False
) -> list[Text]:
    """A generator's example starts with `lens`, and the other lenses follow."""
    outcome = selection.outcome
    if not isinstance(outcome, Generated):
        text = wrapped(styled(example.texts["text"]), width) if "text" in example.texts else []
        verdict, top = _verdict(example, width), _top_scores(selection, example, width)
        metadata = _metadata(example, width)
        rest = [
            *verdict,
            *_review(example, width),
            *(metadata + top if len(metadata) <= 3 else top + metadata),
        ]
        # A prompt of several pages would push the verdict out of sight.
        return [*text, *rest] if len(text) <= _LEADING_LINES else [*rest, Text(), *text]
    names = lenses_for(selection, lens)
    if names[0] == "answer":
        return [
            *_review(example, width),
            *_answer(outcome, example, width, folded),
            *_metadata(example, width, "explanation"),
        ]
    source = labelled("src", styled(example.texts["text"]), width) if "text" in example.texts else []
    first, *others = (LENSES[name](outcome, example, width) for name in names if name != "answer")
    rest = [line for lines in others for line in (Text(), *lines)]
    return [*_review(example, width), *first, *source, *_metadata(example, width), *rest]


def _named(name: str, value: Text) -> Text:
    return Text.assemble((f"{name} ", palette.QUIET), value)


def _verdict(example: Example, width: int) -> list[Text]:
    styles = {"gold": palette.GOOD, "pred": palette.BAD if example.is_error else palette.GOOD}
    items = [_named(side, styled(one_line(label), styles[side])) for side, label in example.labels.items()]
    items += [
        _named(name, Text(f"{example.scores[name]:.6g}"))
        for name in ("gold", "pred", "residual")
        if name in example.scores
    ]
    items.append(Text("✗ wrong", palette.WORST) if example.is_error else Text("✓ right", palette.GOOD))
    if "confidence" in example.scores:
        items.append(_named("confidence", Text(metric_value("confidence", example.scores["confidence"]))))
    return flowed(items, width)


def _top_scores(selection: Selection, example: Example, width: int) -> list[Text]:
    top = [
        (shortened(label, max(8, width - 32)), label, score)
        for label, score in details.top_scores(selection, example)
    ]
    task = selection.workspace.task
    room = max((cell_len(short) for short, _, _ in top), default=0)
    lines = []
    for short, label, score in top:
        sides = [
            side for side, each in example.labels.items() if label in example.label_sets.get(side, [each])
        ]
        style = palette.GOOD if "gold" in sides else palette.BAD if sides else palette.QUIET
        length = bar(score or 0, 12) + " " if isinstance(task, Labelled) and task.are_probabilities else ""
        value = metric_value("score", score)
        lines.append(
            Text.assemble(f"{value:>5} ", (length, style), padded(short, room + 1), (", ".join(sides), style))
        )
    return lines


def _review(example: Example, width: int) -> list[Text]:
    tags = (
        labelled("tags", styled(own("; ".join(example.tags)), palette.TAG), width, 5) if example.tags else []
    )
    if example.is_stale:
        tags += wrapped(Text("! This example has changed since it was tagged.", palette.WARNING), width)
    return tags + (labelled("note", styled(example.note, palette.TAG), width, 5) if example.note else [])


def written(value: Scalar) -> Cleared:
    return own("" if value is None else str(value))


def _metadata(example: Example, width: int, but: str = "") -> list[Text]:
    values = {
        one_line(name): written(value)
        for name, value in example.metadata.items()
        if written(value) and name != but
    }
    short = [
        _named(name, styled(one_line(value))) for name, value in values.items() if len(value) <= _SHORT_VALUE
    ]
    long = (
        labelled(shortened(name, 16), styled(value), width)
        for name, value in values.items()
        if len(value) > _SHORT_VALUE
    )
    return [*flowed(short, width), *(line for lines in long for line in lines)]
