"""The outputs with some of their edits put right, and what they would then score."""

import re

import numpy as np
import pyarrow.compute as pc

from workbench.arrays import Floats, Ints, mask_at
from workbench.core.column import to_mask
from workbench.core.task.subset import Subset
from workbench.core.text.tokens import Tokens, spread
from workbench.tasks.generation.causes.units import EditUnits
from workbench.tasks.generation.metrics.edits import closest_reference
from workbench.tasks.generation.parallel import FAMILIES
from workbench.tasks.generation.scored import Generated
from workbench.tasks.generation.tagged_edits import totals_with
from workbench.tasks.generation.word_counts import joined


def totals_if_mended(subset: Subset[Generated], family: str, found: EditUnits, units: Ints) -> Floats:
    scored, texts = subset.scored, subset.scored.parallel
    if subset.mask is not None:
        units = units[subset.mask[found.edit_rows[found.edits[units]]]]
    if not len(units) or family not in FAMILIES:
        return subset.totals(family)
    rows, owners = np.unique(found.edit_rows[found.edits[units]], return_inverse=True)
    mended, origins = _mended(scored, found, units, rows, owners)
    if family != "words":
        outputs = _written(scored, rows, mended, origins, np.bincount(owners))
        return totals_with(subset, family, dict(zip(rows.tolist(), outputs, strict=True)))
    references = [each.take(rows) for each in texts.words.columns[:-1]]
    after = closest_reference(references, texts.present[:, rows], mended)[0]
    return subset.totals_with(family, rows, after)


def _mended(
    scored: Generated, found: EditUnits, units: Ints, rows: Ints, owners: Ints
) -> tuple[Tokens, Ints]:
    """These rows' words, and for each the place that it had in its output, or -1 if it was put back."""
    reference, outputs = scored.words.sides[0], scored.words.sides[1].take(rows)
    has_ref, has_hyp = found.has_ref[units], found.has_hyp[units]
    wanted = reference.offsets[rows[owners]] + found.ref_starts[found.edits[units]] + found.places[units]
    at = outputs.offsets[owners] + found.hyp_places[units]
    codes, is_kept = outputs.codes.copy(), ~mask_at(at[~has_ref], len(outputs.codes))
    codes[at[has_ref & has_hyp]] = reference.codes[wanted[has_ref & has_hyp]]
    origins = spread(np.zeros_like(outputs.lengths), outputs.lengths)
    gaps = at[~has_hyp]
    is_kept = np.insert(is_kept, gaps, True)
    codes = np.insert(codes, gaps, reference.codes[wanted[~has_hyp]])[is_kept]
    growth = np.bincount(owners, has_ref.astype(int) - has_hyp, len(rows)).astype(np.int64)
    offsets = np.append(0, np.cumsum(outputs.lengths + growth))
    return Tokens(codes, offsets), np.insert(origins, gaps, -1)[is_kept]


def _written(scored: Generated, rows: Ints, mended: Tokens, origins: Ints, counts: Ints) -> list[str]:
    """The mended outputs as texts. Line breaks and other white space stay, since CER and ROUGE-Lsum see them."""
    texts = scored.parallel
    outputs: list[str] = joined(
        mended.codes, mended.offsets[:-1], mended.lengths, texts.words.vocabulary
    ).to_pylist()
    old = pc.utf8_trim_whitespace(texts.hypothesis.take(rows))
    for i in np.flatnonzero(to_mask(pc.match_substring_regex(old, r"  |[^\S ]|[^\PZ ]"))).tolist():
        spaces = dict(enumerate(re.findall(r"\s+", old[i].as_py()), 1))
        places = origins[mended.offsets[i] : mended.offsets[i + 1]].tolist()
        words = zip(places, outputs[i].split(), strict=False)
        outputs[i] = "".join(spaces.get(place, " ") + word for place, word in words).lstrip()
    whole = np.flatnonzero(counts == scored.words.edit_totals[rows])
    for which, column in enumerate(texts.references):
        chosen = whole[texts.closest[1][rows[whole]] == which]
        for i, text in zip(chosen.tolist(), column.take(rows[chosen]).to_pylist(), strict=True):
            outputs[i] = text
    return outputs
