"""The edits that lie in a part of an example, and the score with just those put right."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from workbench.arrays import Floats
from workbench.core.example import Part
from workbench.core.tagged_parts import text_at
from workbench.core.task.subset import Subset
from workbench.core.text.alignment import Step, align
from workbench.core.text.masking import Stretch, locate
from workbench.tasks.generation.parallel import FAMILIES
from workbench.tasks.generation.scored import Generated


def origins(items: Sequence[str], raw: str) -> list[Stretch]:
    """Where each word or character of a scored text is in the text as its file has it."""
    located, places = iter(locate([each for each in items if each.strip()], raw)), list[Stretch]()
    for each in items:
        end = places[-1][1] if places else 0
        places.append(next(located) if each.strip() else (min(end, len(raw) - 1), min(end + 1, len(raw))))
    return places


def part_under(steps: Sequence[Step], sides: Mapping[str, Sequence[Stretch]]) -> Part:
    """The part that these steps stand for. `sides` has the reference and then the output, by name.

    It is of the output, unless the steps start or end with something that the output lacks.
    """
    (reference, in_reference), (output, in_output) = sides.items()
    refs = [each.ref for each in steps if each.ref is not None]
    hyps = [each.hyp for each in steps if each.hyp is not None]
    edges = steps[0], steps[-1]
    if not hyps or (any(each.hyp is None for each in edges) and all(each.ref is not None for each in edges)):
        return Part(reference, in_reference[refs[0]][0], in_reference[refs[-1]][1])
    return Part(output, in_output[hyps[0]][0], in_output[hyps[-1]][1])


def _mended(scored: Generated, row: int, parts: Sequence[Part]) -> tuple[str, int]:
    """The output as it is scored, without the edits in these parts, and how many those were."""
    task, names = scored.task, (scored.closest_reference(row), "hypothesis")
    raw = [text_at(task.texts[name], row) for name in names]
    # Each word keeps the space before it, since CER and ROUGE-Lsum see line breaks.
    pattern = r"(?s)()(.)" if task.by_character else r"(\s*)(\S+)"
    spaced = [re.findall(pattern, scored.rewritten(each).strip()) for each in raw]
    words = [[word for _, word in each] for each in spaced]
    steps, covered = align(*words), set[int]()
    for field, start, end in (each for each in parts if each.field in names):
        side = names.index(field)
        places = origins(words[side], raw[side])
        inside = [
            i
            for i, step in enumerate(steps)
            if (at := (step.ref, step.hyp)[side]) is not None
            and places[at][0] < end
            and start < places[at][1]
        ]
        covered.update(range(inside[0], inside[-1] + 1) if inside else ())
    written, gap = [], "" if task.by_character else " "
    for i, step in enumerate(steps):
        side, at = (0, step.ref) if i in covered else (1, step.hyp)
        if at is not None:
            written.append((spaced[side][at][0] or gap) + words[side][at])
    return "".join(written).strip(), sum(steps[i].op != "match" for i in covered)


class EditMending:
    def covered(self, scored: Generated, row: int, parts: Sequence[Part]) -> int:
        return _mended(scored, row, parts)[1]

    def totals(self, subset: Subset[Generated], family: str, parts: Mapping[int, Sequence[Part]]) -> Floats:
        scored = subset.scored
        mended = (
            {row: _mended(scored, row, each) for row, each in parts.items()} if family in FAMILIES else {}
        )
        outputs = {row: text for row, (text, count) in mended.items() if count}
        return totals_with(subset, family, outputs) if outputs else subset.totals(family)


def totals_with(subset: Subset[Generated], family: str, outputs: Mapping[int, str]) -> Floats:
    """The subset's totals, with these outputs in place of some of its own."""
    texts, rows = subset.scored.parallel, np.array(list(outputs), np.int64)
    written = list(outputs.values())
    if FAMILIES[family].needs_whole_run:
        whole = np.array(texts.hypothesis.to_pylist(), object)
        whole[rows] = written
        after = replace(texts, hypothesis=pa.chunked_array([whole.tolist()], pa.large_string())).scored(
            family
        )[rows]
    else:
        after = replace(texts.take(rows), hypothesis=pa.chunked_array([written], pa.large_string())).scored(
            family
        )
    return subset.totals_with(family, rows, after)
