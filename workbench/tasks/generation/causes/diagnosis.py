"""A run's word edits as a `Diagnosis`, and what is said of each kind in this run."""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from workbench.arrays import Ints, Mask
from workbench.core.example import Example
from workbench.core.task.diagnosis import UNEXPLAINED, Diagnosis, Explanation
from workbench.core.text.phrases import HIDDEN
from workbench.redaction import Redactor, SafeText, one_line, trusted
from workbench.redaction.redactor import PLACEHOLDER
from workbench.tasks.generation.causes import kinds
from workbench.tasks.generation.causes.mending import totals_if_mended
from workbench.tasks.generation.causes.quoting import evidence_line, quoted_edit, with_quotes
from workbench.tasks.generation.causes.remedies import is_same_value, remedy
from workbench.tasks.generation.causes.units import EditUnits
from workbench.tasks.generation.causes.vocabulary import Vocabulary
from workbench.tasks.generation.lenses.texts import scored_text
from workbench.tasks.generation.scored import Generated
from workbench.tasks.generation.word_errors.results import largest, safe_phrases

_CANDIDATES, _SAMPLE = 6, 400


def diagnosis(scored: Generated, found: EditUnits, errors: Mask) -> Diagnosis:
    rows = found.rows
    chosen = np.flatnonzero(errors[rows])
    causes = [
        EditCause(kind, found.kinds[chosen] == code, scored, found, chosen)
        for code, kind in enumerate(kinds.KINDS)
        if kind != UNEXPLAINED
    ]
    return Diagnosis(
        "edits",
        rows[chosen],
        causes,
        lambda subset, family, units: totals_if_mended(subset, family, found, chosen[units]),
        _notes(found.vocabulary, scored),
    )


def _notes(vocabulary: Vocabulary, scored: Generated) -> list[str]:
    notes = []
    if not vocabulary.is_english:
        notes.append(
            "The references do not look English, so fillers, function words, inflection and numbers in words "
            "were not looked for."
        )
    if not vocabulary.has_name_capitals:
        notes.append("Names were not looked for, since capitals do not mark them out in these references.")
    elif {"lower", "english"} & set(scored.settings.normalize):
        notes.append("Names are known by their capitals, which this normalisation removes.")
    elif not vocabulary.has_capitals:
        notes.append("Names are known by their capitals, and the references have none.")
    return notes


@dataclass(eq=False, repr=False)
class EditCause:
    kind: str
    fits: Mask
    scored: Generated
    found: EditUnits
    chosen: Ints  # the place in `found` of each unit of the diagnosis

    def explain(self, units: Ints, redactor: Redactor) -> Explanation:
        found, general = self.found, kinds.CAUSES[self.kind]
        edits = found.edits[self.chosen[units]]
        reason = with_quotes(general.reason, self._commonest(self._to_quote(edits), redactor))
        sample = found.codes[edits[np.linspace(0, len(edits) - 1, min(len(edits), _SAMPLE)).astype(int)]]
        counts = Counter(map(found.phrases, sample.tolist()))
        steps, is_english = self.scored.settings.normalize, found.vocabulary.is_english
        return Explanation(general.title, reason, remedy(self.kind, counts, steps, is_english))

    def _to_quote(self, edits: Ints) -> Ints:
        """Each edit once. A moved phrase is quoted where it left, and not again where it arrived."""
        found, edits = self.found, np.unique(edits)
        if self.kind != kinds.REORDERING:
            return edits
        leaves = found.has_ref[np.searchsorted(found.edits, edits)]
        return edits[leaves | ~np.isin(found.edit_rows[edits], found.edit_rows[edits[leaves]])]

    def _commonest(self, edits: Ints, redactor: Redactor) -> list[str]:
        """The commonest of these edits that can be shown, with how often each occurs."""
        if any(map(redactor.masks, [*self.scored.task.references, "hypothesis"])):
            return []  # `safe_phrases` would let a phrase without letters through
        found, codes = self.found, self.found.codes[edits]
        counts = np.bincount(codes)
        # The same phrases may have been judged in several ways, and so have several codes.
        alike: dict[tuple[str, str], list[int]] = {}
        for code in largest(counts, _SAMPLE).tolist():
            alike.setdefault(found.phrases(code), []).append(code)
        ranked = sorted(alike, key=lambda pair: -counts[alike[pair]].sum())[:_CANDIDATES]
        holders = {pair: found.edit_rows[edits[np.isin(codes, alike[pair])]] for pair in ranked}
        asked = [(side, np.unique(rows)) for pair, rows in holders.items() for side in pair if side]
        safe = iter(safe_phrases(self.scored, redactor, *zip(*asked, strict=True)))
        quoted = []
        for pair, rows in holders.items():
            ref, hyp = (next(safe) if side else "" for side in pair)
            # Either side tells too much of the other, so they are shown together or not at all.
            if ref is not None and hyp is not None:
                quoted.append(f"{quoted_edit(self.kind, ref, hyp)} ({len(rows):,})")
        return quoted

    def evidence(self, units: Ints, example: Example) -> str:
        found, names = self.found, (self.scored.closest_reference(example.row), "hypothesis")
        words = [scored_text(self.scored, example, name).split() for name in names]
        shown = [example.text.tokens(name, each) for name, each in zip(names, words, strict=True)]
        harmless, said = example.text.placeholders.redactor.harmless, Counter[str]()
        for at in self._to_quote(found.edits[self.chosen[units]]).tolist():
            starts = found.ref_starts[at], found.hyp_starts[at]
            places = [slice(i, i + side.lengths[at]) for i, side in zip(starts, found.sides, strict=True)]
            sides = [each[place] for each, place in zip(shown, places, strict=True)]
            is_open = [s == [*map(harmless, w[p])] for s, w, p in zip(sides, words, places, strict=True)]
            ref, hyp = (
                HIDDEN if side and is_bare and not all(is_open) else _joined(side)
                for side, is_bare in zip(sides, is_open, strict=True)
            )
            is_same = self.kind == kinds.NUMBER and all(is_open)
            is_same = is_same and is_same_value(*found.phrases(found.codes[at]), found.vocabulary.is_english)
            said[quoted_edit(self.kind, ref, hyp) + (" (same value)" if is_same else "")] += 1
        return evidence_line(said)


def _joined(words: list[SafeText]) -> str:
    """A hidden value of several words has its placeholder once."""
    kept = (
        each for word, same in groupby(words) for each in ([word] if PLACEHOLDER.fullmatch(word) else same)
    )
    return one_line(trusted(" ".join(kept)))
