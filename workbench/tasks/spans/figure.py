"""An example's words, with the gold and predicted spans drawn under them."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import pairwise

from rich.cells import cell_len
from rich.text import Text

from workbench.core.display import palette
from workbench.core.display.detail import Nearby, cause_lines, metadata_lines, review_lines
from workbench.core.display.figure import Block, Figure, Stop, side_by_side
from workbench.core.display.lines import clipped, labelled, styled
from workbench.core.display.strips import BLANK, Cell, Strip
from workbench.core.example import Example, Part
from workbench.core.text.masking import Stretch
from workbench.redaction import one_line
from workbench.tasks.spans.causes import NEVER_SEEN, SEEN_OTHERWISE
from workbench.tasks.spans.describing import WORDS, Placed, is_asked_for, placed
from workbench.tasks.spans.matching import CORRECT
from workbench.tasks.spans.tagger import SpanDecisions

_MARKS = ("", "type", "boundary", "type+boundary", "missed", "spurious")
_MOST_LANES, _LONGEST_TYPE = 6, 24

Lane = list[tuple[range, Placed]]  # spans that do not overlap, each with its columns


def detail(scored: SpanDecisions, example: Example, nearby: Nearby | None) -> Figure:
    sides = {side: placed(scored, example, side) for side in ("gold", "pred")}
    rows = {
        "gold": sides["gold"].values(),
        "pred" if example.compared is None else "a": sides["pred"].values(),
    }
    if example.compared is not None and _has_same_words(scored, example):
        rows["b"] = placed(example.compared, example, "pred").values()
    places, words = _words(scored, example, [span for each in rows.values() for span in each])

    def columns_of(span: Placed) -> range:
        first = min(bisect_right(places, span.start, key=lambda each: each[1]), len(places) - 1)
        return range(first, max(first + 1, bisect_left(places, span.end, key=lambda each: each[0])))

    lanes = [
        (name, lane)
        for name, each in rows.items()
        for lane in _lanes((columns_of(span), span) for span in each)
    ]
    errors, stops, marks = scored.outcomes.errors, [], dict[int, str]()
    for unit in errors.of_row(example.row):
        pair = [columns_of(span) for side in sides if (span := sides[side].get(getattr(errors, side)[unit]))]
        stops.append(Stop(range(min(each.start for each in pair), max(each.stop for each in pair))))
        marks[stops[-1].columns.start] = " ".join(
            filter(None, [marks.get(stops[-1].columns.start), _MARKS[errors.kinds[unit]]])
        )
    is_marked = not scored.task.is_by_token and "b" not in rows
    strip = _strip(
        words, lanes, marks if is_marked else None, scored.task.has_scores, scored.task.is_by_token
    )
    asked = (
        stop
        for unit, stop in zip(errors.of_row(example.row), stops, strict=True)
        if is_asked_for(scored, example, unit)
    )
    refined = [
        each
        for each in example.evidence
        if each.kind in (NEVER_SEEN, SEEN_OTHERWISE) or "review" in each.text[-6:]
    ]
    after: list[Block] = [
        partial(cause_lines, refined),
        partial(metadata_lines, example),
        *(nearby.blocks if nearby else ()),
    ]
    if "text" in example.texts and not scored.task.corpus.has_words:
        after.insert(0, partial(labelled, "text", styled(example.texts["text"])))
    if sum(len(lane) for _, lane in lanes) < sum(map(len, rows.values())):
        after.insert(
            0, side_by_side(Text(f"Spans that lie over {_MOST_LANES} deep are not drawn.", palette.WARNING))
        )
    return Figure(
        [partial(review_lines, example), strip, *after],
        _merged(stops),
        summary=_summary(scored, example) if "b" not in rows else _both(scored, example),
        start=next(asked, stops[0]).columns if stops else range(0),
        part=(lambda at: Part("text", places[at.start][0], places[at.stop - 1][1]))
        if scored.task.corpus.has_words
        else None,
    )


def _has_same_words(scored: SpanDecisions, example: Example) -> bool:
    return bool(
        example.compared.task.corpus.sentences.text(example.row)
        == scored.task.corpus.sentences.text(example.row)
    )


def _counts(scored: SpanDecisions, example: Example) -> Counter[int]:
    outcomes, gold = scored.outcomes, scored.task.corpus.gold.of_row(example.row)
    counts = Counter(outcomes.errors.kinds[outcomes.errors.of_row(example.row)].tolist())
    return counts + Counter({CORRECT: int(outcomes.is_found[gold].sum())})


def _summary(scored: SpanDecisions, example: Example) -> str:
    said = ", ".join(f"{count:,} {WORDS[kind]}" for kind, count in sorted(_counts(scored, example).items()))
    return (said.replace("wrong type", "wrong") if scored.task.is_by_token else said) or "no spans"


def _both(scored: SpanDecisions, example: Example) -> str:
    wrong = (
        (counts := _counts(each, example)).total() - counts[CORRECT] for each in (scored, example.compared)
    )
    return "errors: {:,} in a, {:,} in b".format(*wrong)


def _words(
    scored: SpanDecisions, example: Example, spans: Sequence[Placed]
) -> tuple[list[Stretch], list[str]]:
    """The columns: the tokens, or the words of the text cut wherever a span starts or ends."""
    sentences, edges = scored.task.corpus.sentences, {at for span in spans for at in span[:2]}
    if not scored.task.corpus.has_words:
        cuts = sorted({0, *edges})
        return list(pairwise(cuts)), [f"{a + 1}" if b == a + 1 else f"{a + 1}-{b}" for a, b in pairwise(cuts)]
    text = example.text.raw["text"]
    if sentences.tokens is not None:
        places = sentences.token_places(example.row)
    else:
        cuts = sorted({*edges, *(at for word in re.finditer(r"\S+", text) for at in word.span())})
        places = [(a, b) for a, b in pairwise(cuts) if text[a:b].strip()] or [(0, len(text))]
    return places, [one_line(example.text.part("text", *each)) for each in places]


def _lanes(spans: Iterable[tuple[range, Placed]]) -> list[Lane]:
    lanes: list[Lane] = [[]]
    for columns, span in spans:
        lane = next((each for each in lanes if not each or each[-1][0].stop <= columns.start), None)
        if lane is None and len(lanes) < _MOST_LANES:
            lanes.append(lane := [])
        if lane is not None:
            lane.append((columns, span))
    return lanes


def _strip(
    words: Sequence[str],
    lanes: Sequence[tuple[str, Lane]],
    marks: dict[int, str] | None,
    with_scores: bool,
    is_by_token: bool,
) -> Strip:
    """Each column holds the space after it, so that a span's line can run on to the next word."""

    def title(name: str, span: Placed) -> str:
        score = (
            f" {span.score:.2f}".replace(" 0.", " .")
            if with_scores and name != "gold" and span.score is not None
            else ""
        )
        wrong = "✗" if span.outcome != CORRECT and name != "gold" and marks is None else ""
        return wrong + clipped(span.type, _LONGEST_TYPE) + score

    sizes = [max(1, cell_len(word)) for word in words]
    titled = [(columns.start, title(name, span)) for name, lane in lanes for columns, span in lane]
    for at, text in (*titled, *(marks or {}).items()):
        sizes[at] = max(sizes[at], cell_len(text))
    cells = [
        [Cell(word + " " * (size + 1 - cell_len(word))), *[BLANK] * len(lanes)]
        for word, size in zip(words, sizes, strict=True)
    ]
    for row, (name, lane) in enumerate(lanes, 1):
        for columns, span in lane:
            style = (
                palette.PLAIN
                if name == "gold"
                else palette.GOOD
                if span.outcome == CORRECT
                else palette.WORST
            )
            for at in columns:
                lead, room = (
                    title(name, span) if at == columns.start else "",
                    sizes[at] + (at < columns.stop - 1),
                )
                cells[at][row] = Cell(lead + ("" if is_by_token else "─" * (room - cell_len(lead))), style)
    for at, column in enumerate(cells if marks is not None else ()):
        column.append(Cell((marks or {}).get(at, ""), palette.WARNING))
    return Strip(
        ["", *(name for name, _ in lanes), *([""] if marks is not None else [])], cells, spaced=False
    )


def _merged(stops: Sequence[Stop]) -> list[Stop]:
    """Errors that start at one word are one stop."""
    merged: list[Stop] = []
    for stop in sorted(stops, key=lambda each: each.columns.start):
        if merged and merged[-1].columns.start == stop.columns.start:
            last = merged.pop()
            stop = Stop(max(last.columns, stop.columns, key=len), last.errors + 1)
        merged.append(stop)
    return merged
