"""A selection whose scores are sorted, so that a step of its threshold is a search and no pass over the rows."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from workbench.arrays import Floats, Ints, Mask
from workbench.core import query
from workbench.core.listing import Listing
from workbench.core.query.fields import Field
from workbench.core.query.syntax import QueryError
from workbench.core.selection import Selection
from workbench.core.state import State
from workbench.core.task.capabilities import SORTING
from workbench.core.task.scored import Scored
from workbench.core.task.subset import Subset
from workbench.core.task.tally import Cut, SortedScores
from workbench.progress import Progress

_CUT_STATES = {"error", "correct"}


class SortedSelection:
    """What the selections of one filter share, whichever value one threshold has."""

    def __init__(self, base: Selection, scores: SortedScores) -> None:
        self.base, self.scores = base, scores
        self.intervals: dict[str, list[float] | None] = {}  # of the metrics that the threshold leaves alone
        self._split: tuple[Ints, SortedScores] | None = None

    @classmethod
    def of(cls, selection: Selection, label: int | None, progress: Progress) -> "SortedSelection | None":
        """None where the task cannot sort its scores, or the threshold would change what a query picks."""
        state, sort = selection.state, selection.task.get(SORTING)
        if sort is None or state.settings.error_when:
            return None
        base = Selection(selection.workspace, State(state.settings, state.filter))
        base.mask = selection.mask
        if (scores := sort(base, label, progress)) is None:
            return None
        if state.filter.strip():
            scope, (names, states) = selection.scope, query.names_in(query.parse(state.filter))
            fixed = {*scope.file_fields, *scope.scored.class_fields, *scores.fixed_fields}
            if states or scope.reads_review or not fixed.issuperset(map(scope.resolve, names)):
                return None
        return cls(base, scores)

    def at(self, state: State) -> Selection | None:
        """The selection of a state that differs by no more than the threshold and what is listed."""
        cut = self.scores.cut(state.settings) if state.filter == self.base.state.filter else None
        return None if cut is None else CutSelection(self, state, cut)

    def split_by(self, groups: Ints) -> SortedScores:
        if (split := self._split) is None or split[0] is not groups:
            split = self._split = groups, self.scores.split_by(groups)
        return split[1]


class CutSelection(Selection):
    """It gives the same answers as a plain selection. What does not follow from counts is found as that does."""

    def __init__(self, source: SortedSelection, state: State, cut: Cut) -> None:
        super().__init__(source.base.workspace, state)
        self._source, self._cut, self._tally = source, cut, cut.tally
        self.mask, self.n, self.weight = source.base.mask, source.base.n, source.base.weight
        self.error_count = self._count(cut.tally.scored.errors)
        self.in_review = self._count(cut.tally.scored.in_band)

    def _count(self, sets: Mask | None) -> int:
        return 0 if sets is None else int(self._tally.repeats[sets & self._tally.scored.errors].sum())

    def _with(self, state: State) -> Selection:
        return CutSelection(self._source, state, self._cut)

    @property
    def compact(self) -> Subset[Scored]:
        return self._tally

    def compact_by(self, groups: Ints) -> tuple[Subset[Scored], Ints]:
        cut = self._source.split_by(groups).cut(self.state.settings)
        assert cut is not None
        return cut.tally, cut.groups

    def _holder(self, family: str) -> Subset[Scored]:
        return self._tally if self._source.scores.moves(family) else self._source.base

    def totals(self, family: str) -> Floats:
        return self._holder(family).totals(family)

    def counts(self, family: str) -> Floats:
        return self._holder(family).counts(family)

    def _moving(self, names: Sequence[str]) -> dict[str, str]:
        """The metrics that the threshold changes, each with its family."""
        families = {name: self.definition(name).statistics for name in names}
        return {name: family for name, family in families.items() if self._source.scores.moves(family)}

    def _are_counted(self, families: Iterable[str]) -> bool:
        """Weights and groups make the examples of a set differ, and then their intervals need the rows."""
        sets, scored = len(self._tally.repeats), self._tally.scored
        is_plain = self.weights is None and self._source.base.group_codes is None
        return is_plain and all(sets <= scored.statistics(family).most_units() for family in set(families))

    def has_quick_intervals(self, names: Sequence[str]) -> bool:
        moving = self._moving(names)
        return set(names) <= {*moving, *self._source.intervals} and self._are_counted(moving.values())

    def intervals(self, names: Sequence[str], resamples: int, progress: Progress) -> dict[str, list[float]]:
        source, moving = self._source, self._moving(names)
        if not resamples:
            return super().intervals(names, resamples, progress)
        if missing := [name for name in names if name not in (*moving, *source.intervals)]:
            found = source.base.intervals(missing, resamples, progress)
            source.intervals |= {name: found.get(name) for name in missing}
        find = self._tally.intervals if self._are_counted(moving.values()) else super().intervals
        found = find(list(moving), resamples, progress)
        return {name: ends for name in names if (ends := found.get(name) or source.intervals.get(name))}

    @cached_property
    def listing(self) -> Listing:
        sets = (
            np.ones(len(self._tally.repeats), bool) if not self.state.opened.strip() else self._opened_sets()
        )
        if self.state.sort or sets is None:
            return super().listing
        return Listing([self._cut.part(number) for number in np.flatnonzero(sets).tolist()])

    def _opened_sets(self) -> Mask | None:
        """The sets that the opened query picks, if it picks only whole ones."""
        node, sets = query.parse(self.state.opened), _Sets(self._tally.scored)
        names, states = query.names_in(node)
        is_of_sets = names <= set(self._source.scores.cut_fields) and states <= _CUT_STATES
        try:
            return query.evaluate(node, sets) if is_of_sets else None
        except QueryError:
            return None  # It searches the texts, or has a mistake that the plain way reports.


class _Sets:
    """What the names in a query mean for the sets of a tally."""

    def __init__(self, scored: Scored) -> None:
        self._scored, self.size = scored, len(scored.errors)

    def field_names(self) -> Sequence[str]:
        return ()

    def field(self, name: str) -> Field:
        return self._scored.fields[name]()

    def state_names(self) -> Sequence[str]:
        return list(_CUT_STATES)

    def state(self, name: str) -> Mask:
        return self._scored.errors if name == "error" else ~self._scored.errors

    def texts(self) -> Sequence[Field]:
        return ()
