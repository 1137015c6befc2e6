"""A trace as a transcript, alone or beside a trial of the same task that came out the other way."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby, pairwise, takewhile, zip_longest
from typing import NamedTuple

from rapidfuzz.distance import LCSseq
from rich.text import Text

from workbench.core import turn_notes
from workbench.core.display import palette
from workbench.core.display.detail import cause_lines
from workbench.core.display.figure import Block, Figure, side_by_side
from workbench.core.display.lines import clipped, labelled, named, quiet, styled
from workbench.core.display.numbers import counted
from workbench.core.display.transcript import Entry, Turn, Turns
from workbench.core.example import Example
from workbench.core.text.excerpts import hidden_whole
from workbench.core.text.masking import ExampleText
from workbench.readers.conversations import Step
from workbench.redaction import Redactor, SafeText, one_line, trusted
from workbench.redaction.spans import overlapping
from workbench.tasks.generation.chats.actions import (
    Difference,
    is_action,
    key_of,
    other_arguments,
    shared_calls,
)
from workbench.tasks.generation.chats.traces import GAP
from workbench.tasks.generation.fields.showing import shown_change

_OURS, _THEIRS = "transcript", "other transcript"
_MOST_DIFFERENCES = 6
_LISTED = 2000  # characters of the opening message, which is far more than a list shows
Places = tuple[int | None, int | None]


class Counterpart(NamedTuple):
    id: SafeText
    steps: Sequence[Step]
    difference: Difference
    redactor: Redactor  # Revealing one example does not reveal another.


def _together(example: Example, redactor: Redactor, **traces: Sequence[Step]) -> ExampleText:
    """As one text, so that a name which a tool returns is hidden in every turn, and a question cues its answer."""
    joined = {name: GAP.join(step.text for step in steps) for name, steps in traces.items()}
    return ExampleText({**example.text.raw, **joined}, redactor, example.text.context)


def _is_masked(redactor: Redactor) -> bool:
    """A conversation repeats its input and its output."""
    return any(map(redactor.masks, ("messages", "transcript", "text", "hypothesis")))


def _turns(steps: Sequence[Step], text: ExampleText, name: str) -> list[Turn]:
    redactor, whole, start, turns = text.placeholders.redactor, text.raw[name], 0, []
    for step in steps:
        end, pieces = start + len(step.text), list[str]()
        for span in overlapping(text.spans[name], (start, end)) if step.text else ():
            pieces += whole[start : span.start], text.placeholders.of(whole, span)
            start = span.end
        said = redactor.harmless("".join(pieces) + whole[start:end])
        said = hidden_whole(text, step.text) if _is_masked(redactor) else said
        turns.append(Turn(step.turn, step.kind, one_line(redactor.name(step.tool)), said))
        start = end + len(GAP)
    return turns


def turns_of(steps: Sequence[Step], example: Example) -> list[Turn]:
    return _turns(steps, _together(example, example.text.placeholders.redactor, **{_OURS: steps}), _OURS)


def in_brief(steps: Sequence[Step], example: Example, tools: Sequence[str]) -> Mapping[str, SafeText]:
    """Only the calls that change something, if the run has such tools."""
    if tools:
        name, has_actions = example.text.placeholders.redactor.name, any(map(is_action, tools))
        calls = (each for each in steps if each.kind == "call" and (is_action(each.tool) or not has_actions))
        runs = groupby(name(each.tool) + "!" * each.has_failed for each in calls)
        said = (tool if (count := len(list(run))) == 1 else f"{tool}×{count}" for tool, run in runs)
        return {
            f"{'actions' if has_actions else 'calls'} (! for an error)": trusted(" ".join(said) or "none")
        }
    opening = [each._replace(text=each.text[:_LISTED]) for each in steps if each.kind == "user"][:1]
    return {"opening": turns_of(opening, example)[0].text if opening else trusted("")}


def _block(entries: Sequence[Entry], example: Example) -> Turns:
    last = {entry.sides[0].number: at for at, entry in enumerate(entries) if entry.sides[0]}
    remarks = turn_notes.by_turn(example.note)
    return Turns(
        entries, {last[turn]: [*map(trusted, each)] for turn, each in remarks.items() if turn in last}
    )


def _verdict(is_error: bool) -> Text:
    return Text("✗ failed", palette.WORST) if is_error else Text("✓ passed", palette.GOOD)


def figure(steps: Sequence[Step], example: Example, passes: tuple[int, int]) -> Figure:
    grade, (passed, trials) = example.scores.get("grade"), passes
    facts = [] if grade is None else [_verdict(example.is_error)]
    facts += [named("grade", f"{grade:g}")] if grade not in (None, 0, 1) else []
    facts += [quiet(f"its task passes {passed} of {trials} trials")] if trials > 1 else []
    facts += (
        [
            Text.assemble(
                ("b", palette.KEY), quiet(f" beside one that {'passed' if example.is_error else 'failed'}")
            )
        ]
        if 0 < passed < trials
        else []
    )
    targets = [
        partial(labelled, "target", styled(each), indent=7)
        for name, each in example.texts.items()
        if name.startswith("reference") and each.strip()
    ]
    entries = [Entry([turn]) for turn in turns_of(steps, example)]
    return Figure(
        [side_by_side(*facts), *targets, partial(cause_lines, example.evidence), _block(entries, example)]
    )


def beside_figure(steps: Sequence[Step], example: Example, other: Counterpart | None) -> Figure:
    if other is None:
        outcome = "passed" if example.is_error else "failed"
        return Figure(
            [side_by_side(Text(f"No trial of this task {outcome}, so there is none to set beside it."))]
        )
    both = _together(example, other.redactor, **{_OURS: steps, _THEIRS: other.steps})
    is_revealed = example.text.placeholders.redactor.raw != other.redactor.raw
    sides = (
        turns_of(steps, example) if is_revealed else _turns(steps, both, _OURS),
        _turns(other.steps, both, _THEIRS),
    )
    starts, shared = _parting(steps, other.steps)
    entries = [
        Entry([None if at is None else side[at] for side, at in zip(sides, places, strict=True)], differs)
        for places, differs in _aligned(steps, other.steps, starts)
    ]
    lines = [*_differences(other.difference, both)]
    blocks: list[Block] = [partial(_clipped_lines, lines[:_MOST_DIFFERENCES], len(lines))]
    return Figure([*blocks, partial(_titles, example, other.id, shared), _block(entries, example)])


def _calls(steps: Sequence[Step]) -> list[int]:
    return [at for at, step in enumerate(steps) if step.kind == "call"]


def _parting(*sides: Sequence[Step]) -> tuple[list[int], str]:
    """Where each goes its own way: at the first turn that differs, after the calls that both begin with."""
    calls = shared_calls(*sides)
    starts = [_past_result(steps, _calls(steps)[calls - 1]) if calls else 0 for steps in sides]
    rests = ([each._replace(turn=0) for each in steps[at:]] for steps, at in zip(sides, starts, strict=True))
    alike = len([*takewhile(lambda pair: pair[0] == pair[1], zip(*rests, strict=False))])
    shared = counted(calls, "shared call") if calls else counted(alike, "shared turn")
    # The last turn that they share is kept, as it is what both respond to.
    return [at + max(0, alike - 1) for at in starts], f"after {shared}" if calls or alike else ""


def _past_result(steps: Sequence[Step], call: int) -> int:
    rest = (at for at in range(call + 1, len(steps)) if steps[at].kind not in ("result", "error"))
    return next(rest, len(steps))


def _aligned(
    ours: Sequence[Step], theirs: Sequence[Step], starts: Sequence[int]
) -> Iterator[tuple[Places, bool]]:
    """The places of steps that face each other, and whether they are calls that differ. Calls of one tool line up."""
    left, right = (
        [at for at in _calls(steps) if at >= start]
        for steps, start in zip((ours, theirs), starts, strict=True)
    )
    blocks = LCSseq.editops(
        [ours[at].tool for at in left], [theirs[at].tool for at in right]
    ).as_matching_blocks()
    anchors = [(left[each.a + i], right[each.b + i]) for each in blocks for i in range(each.size)]
    tools = {each.tool for each in (*ours, *theirs) if each.kind == "call"}
    tools = set(filter(is_action, tools)) or tools  # Look-ups differ often, and seldom matter.
    for (a, b), (a_end, b_end) in pairwise([(starts[0], starts[1]), *anchors, (len(ours), len(theirs))]):
        for i, j in zip_longest(range(a, a_end), range(b, b_end)):
            steps = (None if at is None else side[at] for side, at in ((ours, i), (theirs, j)))
            first, second = (
                key_of(each) if each and each.kind == "call" and each.tool in tools else None
                for each in steps
            )
            yield (i, j), first != second


def _differences(found: Difference, text: ExampleText) -> Iterator[tuple[str, SafeText]]:
    name = text.placeholders.redactor.name
    for label, calls, whose in (("lacks", found.missing, "the other's turn"), ("adds", found.extra, "turn")):
        yield from ((label, trusted(f"{name(call.tool)}, at {whose} {call.turn}")) for call in calls)
    for theirs, ours in found.changed:
        yield "differs", trusted(f"{name(ours.tool)}, at turn {ours.turn}")
        for change in () if _is_masked(text.placeholders.redactor) else other_arguments(theirs, ours):
            _, field, wanted, given = shown_change(change, text)
            yield "", trusted(f"{field}: {given or 'none'}, and the other has {wanted or 'none'}")


def _clipped_lines(lines: Sequence[tuple[str, SafeText]], count: int, width: int) -> list[Text]:
    shown = [
        line
        for label, said in lines
        for line in labelled(label, styled(clipped(said, 2 * width - 30), palette.WARNING), width, 8)
    ]
    return shown + ([quiet(f"        and {count - len(lines)} more")] if count > len(lines) else [])


def _titles(example: Example, other: SafeText, shared: str, width: int) -> list[Text]:
    ours = Text.assemble(_verdict(example.is_error), quiet(f" {shared}"))
    ours.truncate((width - 3) // 2, overflow="ellipsis", pad=True)
    return [
        Text.assemble(
            ours, quiet(" │ "), _verdict(not example.is_error), " ", styled(clipped(other, width // 3))
        )
    ]
