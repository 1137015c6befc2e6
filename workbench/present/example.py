"""One example in full."""

from functools import partial

from rich.cells import cell_len
from rich.text import Text

from workbench.present import palette, training
from workbench.present.figure import Block, Figure, Page
from workbench.present.lenses import LENSES, lenses_for
from workbench.present.lines import bar, flowed, labelled, padded, shortened, styled, wrapped
from workbench.present.numbers import metric_value
from workbench.privacy import Cleared, one_line, own
from workbench.tasks.generation import Generated
from workbench.tasks.labelled import Labelled
from workbench.workspace import Selection, details
from workbench.workspace.details.training import Beside, beside
from workbench.workspace.examples import Example, Scalar
from workbench.workspace.masking import OTHER_OUTPUT

_SHORT_VALUE = 40
_LEADING_LINES = 5


def example_figure(selection: Selection, example: Example, lens: str = "") -> Figure:
    """A generator's example is seen through `lens`, or through its first. Slow for some lenses."""
    outcome = selection.outcome
    near = beside(selection, example)
    if not isinstance(outcome, Generated):
        return Figure(
            [
                partial(_classified, selection, example, near),
                *training.blocks(near, example),
                partial(_top_scores, selection, example) if near else lambda width: [],
            ]
        )
    name = lenses_for(selection, lens)[0]
    after: list[Block] = [partial(_metadata, example, but="explanation" * (name == "answer"))]
    if name == "answer" and OTHER_OUTPUT in example.texts:
        after.insert(
            0,
            partial(
                labelled, f"b ({example.other['change']})", styled(example.texts[OTHER_OUTPUT]), indent=7
            ),
        )
    # Without an output, the text is what perplexity shows token by token.
    if name != "answer" and "text" in example.texts and "hypothesis" in example.texts:
        after.insert(0, partial(labelled, "src", styled(example.texts["text"])))
    return (
        LENSES[name]
        .figure(outcome, example)
        .between([partial(_review, example)], [*after, *training.blocks(near, example)])
    )


def example_lines(selection: Selection, example: Example, width: int) -> list[Text]:
    """Through every lens in turn, except that a graded answer is not aligned with its target."""
    lines = list(Page(example_figure(selection, example).blocks, width))
    if isinstance(outcome := selection.outcome, Generated):
        first, *others = lenses_for(selection)
        for name in others:
            if first != "answer" or name in ("BERTScore", "perplexity"):
                lines += [Text(), *Page(LENSES[name].figure(outcome, example).blocks, width)]
    return lines


def _classified(selection: Selection, example: Example, near: Beside | None, width: int) -> list[Text]:
    """With training examples to show, the top scores come after those."""
    marked = styled(example.texts.get("text", own("")))
    for span in near.unseen_spans if near else ():
        marked.stylize(palette.UNSEEN, *span)
    text = wrapped(marked, width) if "text" in example.texts else []
    verdict, top = _verdict(example, width), [] if near else _top_scores(selection, example, width)
    metadata = _metadata(example, width)
    verdict += _review(example, width)
    if len(text) <= _LEADING_LINES:
        return [*text, *verdict, *(metadata + top if len(metadata) <= 3 else top + metadata)]
    # A prompt of several pages would push the verdict out of sight.
    return [*verdict, *top, Text(), *text, Text(), *metadata]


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
    if (other := example.other.get("b.pred")) is not None:
        written_as = ", ".join(other) if isinstance(other, list) else written(other)
        items += [
            _named("b", styled(one_line(own(written_as)), palette.ACCENT)),
            Text(str(example.other["change"]), palette.ACCENT),
        ]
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
    tags += flowed(
        (
            _named(name.replace("_", " "), styled(one_line(text), palette.TAG))
            for name, text in example.judged.items()
            if text
        ),
        width,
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
