"""The character alignment that CER counts."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, pairwise

from rapidfuzz.distance import Levenshtein

from workbench.arrays import defined, ratio
from workbench.core.display import palette
from workbench.core.display.figure import Figure, side_by_side, stops_at
from workbench.core.display.lines import quiet
from workbench.core.display.numbers import counted
from workbench.core.display.strips import BLANK, Cell, Column, Strip
from workbench.core.display.word_alignment import EDIT_MARKS, Alignment, Pair
from workbench.core.example import Example, Part
from workbench.core.text.alignment import OPS, Op, Step, aligned_by, continues
from workbench.core.text.phrases import HIDDEN
from workbench.redaction import SafeText
from workbench.tasks.generation.lenses.parts import edit_counts, position_among, reference_label, title
from workbench.tasks.generation.lenses.texts import masks, references_of, safe, scored_text
from workbench.tasks.generation.metrics.edits import NARROW_BAND
from workbench.tasks.generation.scored import Generated
from workbench.tasks.generation.tagged_edits import origins, part_under
from workbench.tasks.generation.word_counts import SPACE

_GAP = Cell("·", palette.QUIET)
_SPACE = re.compile(r"[^\S\n]")
_SPELT_OUT = 3
_LONGEST_RUN = 12


@dataclass(frozen=True)
class Stretch:
    """A few matching characters, or one that differs. A letter with its marks, or a masked value, stays whole."""

    ref: SafeText
    hyp: SafeText
    edits: list[Op]


@dataclass(frozen=True)
class CharacterAlignment:
    reference: str
    reference_length: int
    stretches: list[Stretch]


def character_alignment(scored: Generated, example: Example) -> CharacterAlignment:
    return _with_bounds(scored, example)[0]


def _with_bounds(scored: Generated, example: Example) -> tuple[CharacterAlignment, list[tuple[int, int]]]:
    """The alignment, and where in the two texts each of its stretches starts and the last one ends."""
    hyp = scored_text(scored, example, "hypothesis")
    texts = {name: scored_text(scored, example, name) for name in references_of(scored, example)}
    edits = {
        name: aligned_by(Levenshtein.editops, text, hyp, score_hint=NARROW_BAND)
        for name, text in texts.items()
    }
    name = min(edits, key=lambda each: len(edits[each]))
    ref = texts[name]
    ref_masks, hyp_masks = masks(example.text, name, ref), masks(example.text, "hypothesis", hyp)
    ref_joins, hyp_joins = _joins(ref, ref_masks), _joins(hyp, hyp_masks)

    stretches, start, ops, bounds = [], (0, 0), [], [(0, 0)]
    for op, i, j, ends_run in _steps(edits[name].as_opcodes().as_list(), ref, hyp):
        ops += [op] if op != "match" else []
        if (ends_run or ops or i - start[0] >= _LONGEST_RUN) and i not in ref_joins and j not in hyp_joins:
            in_ref = safe(example.text, ref, ref_masks, range(start[0], i))
            in_hyp = safe(example.text, hyp, hyp_masks, range(start[1], j))
            # The order of the edits would tell where in a masked value they fall.
            stretches.append(Stretch(in_ref, in_hyp, sorted(ops, reverse=True)))
            start, ops = (i, j), []
            bounds.append(start)
    return CharacterAlignment(name, len(ref), stretches), bounds


def _part(
    scored: Generated, example: Example, reference: str, bounds: list[tuple[int, int]], columns: range
) -> Part:
    steps = [
        Step("sub", *(start[side] + i if start[side] + i < end[side] else None for side in (0, 1)))
        for start, end in pairwise(bounds[columns.start : columns.stop + 1])
        for i in range(max(end[0] - start[0], end[1] - start[1]))
    ]
    names = reference, "hypothesis"
    return part_under(
        steps, {name: origins(scored_text(scored, example, name), example.text.raw[name]) for name in names}
    )


def _joins(text: str, hidden: dict[int, SafeText]) -> set[int]:
    """The positions before which the text may not be cut."""
    attached = () if text.isascii() else (at for at in range(len(text)) if continues(text, at))
    return {*attached, *(at for at, mark in hidden.items() if hidden.get(at - 1) == mark)}


def _steps(
    blocks: list[tuple[str, int, int, int, int]], ref: str, hyp: str
) -> Iterator[tuple[Op, int, int, bool]]:
    """Each step, the positions after it, and whether a run of matches should end there."""
    for tag, i, ref_end, j, hyp_end in blocks:
        op, size = OPS[tag], max(ref_end - i, hyp_end - j)
        for left in reversed(range(size)):
            i, j = i + (op != "ins"), j + (op != "del")
            # The last letter of a run is set apart if a mark on it is what differs next.
            before_marked = left == 1 and (continues(ref, i + 1) or continues(hyp, j + 1))
            yield op, i, j, op != "match" or not left or before_marked or ref[i - 1].isspace()


def figure(scored: Generated, example: Example) -> Figure:
    aligned, bounds = _with_bounds(scored, example)
    ops = [op for stretch in aligned.stretches for op in stretch.edits]
    heading = side_by_side(
        title("CER", "cer", defined(ratio(len(ops), aligned.reference_length))),
        edit_counts(ops, counted(aligned.reference_length, "character")),
        quiet("· gap  ␣ space"),
    )
    labels = reference_label(aligned.reference, example), "hyp", "edit"
    strip = Strip(labels, [_column(stretch) for stretch in aligned.stretches], spaced=False, cursor_row=2)
    stops = stops_at([len(stretch.edits) for stretch in aligned.stretches])
    part = partial(_part, scored, example, aligned.reference, bounds)
    if not scored.task.by_character:
        return Figure([heading, strip], stops, part=part)
    position = position_among([len(stretch.ref) for stretch in aligned.stretches], "character")
    return Figure(
        [heading, strip], stops, find=partial(_find, _as_pairs(aligned)), position=position, part=part
    )


def alignment(scored: Generated, example: Example) -> Alignment:
    return _as_pairs(character_alignment(scored, example))


def _as_pairs(aligned: CharacterAlignment) -> Alignment:
    def pair(each: Stretch) -> Pair:
        op: Op = "sub" if each.ref and each.hyp else "del" if each.ref else "ins"
        return Pair(op if each.edits else "match", each.ref or None, each.hyp or None)

    return Alignment(aligned.reference, [*map(pair, aligned.stretches)])


def _find(aligned: Alignment, reference: str | None, hypothesis: str | None) -> list[range]:
    """As `Alignment.find`, where a phrase that holds a Latin word may start or end inside a column of matches."""
    if reference is None or hypothesis is None or HIDDEN in (reference, hypothesis):
        return aligned.find(reference, hypothesis)
    pairs, side = aligned.pairs, int(not reference)
    own, other = (_marked(each) for each in ((hypothesis, reference) if side else (reference, hypothesis)))
    ours, theirs = ([_marked((pair.ref, pair.hyp)[i] or "") for pair in pairs] for i in (side, 1 - side))
    edges, found = [0, *accumulate(map(len, ours))], []
    for match in re.finditer(f"(?=({re.escape(own)}))", "".join(ours)):
        start, stop = bisect_right(edges, match.start(1)) - 1, bisect_left(edges, match.end(1))
        while start and pairs[start - 1].op != "match":
            start -= 1
        while stop < len(pairs) and pairs[stop].op != "match":
            stop += 1
        edited = [at for at in range(start, stop) if pairs[at].op != "match"]
        whole, facing = ("".join(each[start:stop]) for each in (ours, theirs))
        is_partly = len(edited) < stop - start and other and other in facing
        if edited and ((whole, facing) == (own, other) or is_partly):
            found.append(range(edited[0], edited[-1] + 1))
    return list(dict.fromkeys(found))


def _marked(text: str) -> str:
    return re.sub(r"\s", SPACE, text)


def _column(stretch: Stretch) -> Column:
    edits, space = stretch.edits, SPACE if stretch.edits else " "
    ref, hyp = (_SPACE.sub(space, text).replace("\n", "↵") for text in (stretch.ref, stretch.hyp))
    if not edits:
        return Cell(ref), Cell(hyp), BLANK
    style, marks = palette.EDITS[edits[0]], "".join(EDIT_MARKS[op].text for op in edits)
    if len(edits) > _SPELT_OUT:
        marks = "".join(f"{marks.count(mark)}{mark} " for mark in dict.fromkeys(marks))
    return Cell(ref, style) if ref else _GAP, Cell(hyp, style) if hyp else _GAP, Cell(marks, style)
