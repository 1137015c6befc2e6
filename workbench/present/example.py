"""One example in full."""

from collections.abc import Callable

from rich.cells import cell_len
from rich.text import Text

from workbench.present import palette
from workbench.present.alignment import bleu_matches, word_alignment
from workbench.present.lines import bar, flowed, labelled, padded, shortened, styled, wrapped
from workbench.present.numbers import metric_value
from workbench.privacy import Cleared, one_line, own
from workbench.tasks.generation import Generation
from workbench.workspace import Selection, details
from workbench.workspace.examples import Example, Scalar

Lens = Callable[[Generation, Example, int], list[Text]]

LENSES: dict[str, Lens] = {
    "WER": lambda task, example, width: word_alignment(example, details.alignment(task, example), width),
    "BLEU": lambda task, example, width: bleu_matches(example, details.bleu_trace(task, example), width),
}
_SHORT_VALUE = 40


def example_lines(selection: Selection, example: Example, width: int, lens: str = "WER") -> list[Text]:
    """A generator's example starts with `lens`, and the other lenses follow."""
    task = selection.workspace.task
    if not isinstance(task, Generation):
        text = wrapped(styled(example.texts["text"]), width) if "text" in example.texts else []
        verdict, top = _verdict(example, width), _top_scores(selection, example, width)
        return [*text, *verdict, *_review(example, width), *_metadata(example, width), *top]
    source = labelled("src", styled(example.texts["text"]), width) if "text" in example.texts else []
    first, *others = (
        LENSES[name](task, example, width) for name in sorted(LENSES, key=lambda name: name != lens)
    )
    rest = [line for lines in others for line in (Text(), *lines)]
    return [*_review(example, width), *first, *source, *_metadata(example, width), *rest]


def _named(name: str, value: Text) -> Text:
    return Text.assemble((f"{name} ", palette.QUIET), value)


def _verdict(example: Example, width: int) -> list[Text]:
    styles = {"gold": palette.GOOD, "pred": palette.BAD if example.is_error else palette.GOOD}
    items = [_named(side, styled(one_line(label), styles[side])) for side, label in example.labels.items()]
    items.append(Text("✗ wrong", palette.WORST) if example.is_error else Text("✓ right", palette.GOOD))
    if "confidence" in example.scores:
        items.append(_named("confidence", Text(metric_value("confidence", example.scores["confidence"]))))
    return flowed(items, width)


def _top_scores(selection: Selection, example: Example, width: int) -> list[Text]:
    top = [
        (shortened(label, max(8, width - 32)), label, score)
        for label, score in details.top_scores(selection, example)
    ]
    room = max((cell_len(short) for short, _, _ in top), default=0)
    lines = []
    for short, label, score in top:
        sides = [side for side, each in example.labels.items() if each == label]
        style = palette.GOOD if "gold" in sides else palette.BAD if sides else palette.QUIET
        length = bar(score or 0, 12) + " " if "confidence" in example.scores else ""
        value = metric_value("score", score)
        lines.append(
            Text.assemble(f"{value:>5} ", (length, style), padded(short, room + 1), (", ".join(sides), style))
        )
    return lines


def _review(example: Example, width: int) -> list[Text]:
    tags = (
        labelled("tags", styled(own("; ".join(example.tags)), palette.TAG), width, 5) if example.tags else []
    )
    return tags + (labelled("note", styled(example.note, palette.TAG), width, 5) if example.note else [])


def written(value: Scalar) -> Cleared:
    return own("" if value is None else str(value))


def _metadata(example: Example, width: int) -> list[Text]:
    values = {one_line(name): written(value) for name, value in example.metadata.items() if written(value)}
    short = [
        _named(name, styled(one_line(value))) for name, value in values.items() if len(value) <= _SHORT_VALUE
    ]
    long = (
        labelled(shortened(name, 16), styled(value), width)
        for name, value in values.items()
        if len(value) > _SHORT_VALUE
    )
    return [*flowed(short, width), *(line for lines in long for line in lines)]
