"""One example in full, and the parts that a task's own detail can be made of."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from rich.text import Text

from workbench.core.display import palette
from workbench.core.display.figure import Block, Figure, Prose
from workbench.core.display.lines import clipped, flowed, labelled, shortened, styled, wrapped
from workbench.core.display.numbers import metric_value
from workbench.core.example import Evidence, Example, Scalar, ShownPart
from workbench.redaction import SafeText, one_line, trusted

_SHORT_VALUE = 40
_LEADING_LINES = 5


class Nearby(NamedTuple):
    """What the training data says about an example."""

    blocks: Sequence[Block]
    unseen_spans: Sequence[tuple[int, int]]  # in the text as it is shown


def plain_detail(example: Example, nearby: Nearby | None, scores: Prose = lambda width: []) -> Figure:
    """The text, the verdict and the metadata. With training examples to show, `scores` come after those."""
    if scores(_SHORT_VALUE):  # They have the confidence.
        example = replace(
            example, scores={name: x for name, x in example.scores.items() if name != "confidence"}
        )
    if nearby is None:
        return Figure([partial(_summary, example, (), scores)])
    return Figure([partial(_summary, example, nearby.unseen_spans, lambda width: []), *nearby.blocks, scores])


def _titled(name: str, value: Text) -> Text:
    return Text.assemble((f"{name} ", palette.QUIET), value)


def _summary(example: Example, unseen: Sequence[tuple[int, int]], scores: Prose, width: int) -> list[Text]:
    marked = styled(example.texts.get("text", trusted("")))
    for span in unseen:
        marked.stylize(palette.UNSEEN, *span)
    text = wrapped(marked, width) if "text" in example.texts else []
    verdict, top = _verdict(example, width), list(scores(width))
    metadata = metadata_lines(example, width)
    verdict += cause_lines(example.evidence, width) + review_lines(example, width)
    if len(text) <= _LEADING_LINES:
        return [*text, *verdict, *(metadata + top if len(metadata) <= 3 else top + metadata)]
    # A prompt of several pages would push the verdict out of sight.
    return [*verdict, *top, Text(), *text, Text(), *metadata]


def right_or_wrong(example: Example) -> Text:
    whose = " in a" if example.other.get("change") else ""
    return (
        Text(f"✗ wrong{whose}", palette.WORST) if example.is_error else Text(f"✓ right{whose}", palette.GOOD)
    )


def _verdict(example: Example, width: int) -> list[Text]:
    styles = {"gold": palette.GOOD, "pred": palette.BAD if example.is_error else palette.GOOD}
    items = [_titled(side, styled(one_line(label), styles[side])) for side, label in example.labels.items()]
    items += [
        _titled(name, Text(f"{example.scores[name]:.6g}"))
        for name in ("gold", "pred", "residual")
        if name in example.scores
    ]
    items.append(right_or_wrong(example))
    if "confidence" in example.scores:
        items.append(_titled("confidence", Text(metric_value("confidence", example.scores["confidence"]))))
    if (other := example.other.get("b.pred")) is not None:
        written_as = ", ".join(other) if isinstance(other, list) else written(other)
        items += [
            _titled("b", styled(one_line(trusted(written_as)), palette.ACCENT)),
            Text(str(example.other["change"]), palette.ACCENT),
        ]
    return flowed(items, width)


def cause_lines(evidence: Sequence[Evidence], width: int) -> list[Text]:
    lines: list[Text] = []
    for each in evidence:
        count = f" ×{each.units:,}" if each.units > 1 else ""
        said = Text.assemble(
            (each.kind + count, palette.ACCENT), ": " if each.text else "", styled(one_line(each.text))
        )
        lines += labelled("" if lines else "cause", said, width)
    return lines


def written_part(part: ShownPart) -> SafeText:
    if part.place is None:
        return trusted(f"{part.tag} ({part.severity}, on a text that has changed)")
    where = "" if part.place.field in ("hypothesis", "text") else f" in the {part.place.field}"
    return trusted(f"{part.tag} ({part.severity}) “{clipped(part.words, _SHORT_VALUE)}”{where}")


def review_lines(example: Example, width: int) -> list[Text]:
    on_parts = {each.tag for each in example.parts or ()}
    said = [*(tag for tag in example.tags if tag not in on_parts), *map(written_part, example.parts or ())]
    tags = labelled("tags", styled(trusted("; ".join(said)), palette.TAG), width, 5) if said else []
    judged = ((name.replace("_", " "), one_line(text)) for name, text in example.judged.items() if text)
    tags += flowed((_titled(name, styled(text, palette.TAG)) for name, text in judged), width)
    if example.is_stale:
        tags += wrapped(Text("! This example has changed since it was tagged.", palette.WARNING), width)
    return tags + (labelled("note", styled(example.note, palette.TAG), width, 5) if example.note else [])


def written(value: Scalar) -> SafeText:
    return trusted("" if value is None else str(value))


def metadata_lines(example: Example, width: int, but: str = "") -> list[Text]:
    values = {
        one_line(name): written(value)
        for name, value in example.metadata.items()
        if written(value) and name != but
    }
    short = [
        _titled(name, styled(one_line(value))) for name, value in values.items() if len(value) <= _SHORT_VALUE
    ]
    long = (
        labelled(shortened(name, 16), styled(value), width)
        for name, value in values.items()
        if len(value) > _SHORT_VALUE
    )
    return [*flowed(short, width), *(line for lines in long for line in lines)]
