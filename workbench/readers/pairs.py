"""A column that could be gold beside one that could be the prediction, and how likely that is."""

from dataclasses import dataclass
from functools import cached_property

from workbench.core import column_names
from workbench.core.column import Column
from workbench.core.run import Columns
from workbench.core.task.evidence import Given
from workbench.readers import values
from workbench.readers.cells import decoded_sample
from workbench.readers.hints import (
    FAIR,
    STRONG,
    Hints,
    hints,
)
from workbench.readers.paths import find_column
from workbench.readers.values import FEW_VALUES, Values

SIDES = {"gold": ("gold", "reference"), "pred": ("pred", "hypothesis")}
_PLAIN_TEXT_NAMES = ("text", "sentence", "utterance")


@dataclass(frozen=True, eq=False)
class Candidate:
    place: int  # among all the columns
    column: Column
    path: str = ""
    side: str = ""  # the one that its name has given it
    inside: str = ""  # the side of the column that the path leads into

    @property
    def name(self) -> str:
        """What `--col` calls it. A join renames a column whose name is taken."""
        return self.path or next(iter(self.column.sources), self.column.name)

    @cached_property
    def values(self) -> Values:
        return decoded_sample(self.column)

    def within(self, columns: Columns) -> Column:
        column = columns.all[self.place]
        return (find_column([column], self.path) if self.path else None) or column


@dataclass(frozen=True)
class Pair:
    gold: Candidate
    pred: Candidate | None  # None where scores may stand in for it
    hints: Hints
    is_alike: bool = False

    @property
    def changes(self) -> dict[str, Candidate]:
        sides = (("gold", self.gold), ("pred", self.pred))
        return {side: each for side, each in sides if each is not None and each.side != side}

    @property
    def places(self) -> tuple[int, int | None]:
        return self.gold.place, self.pred.place if self.pred else None

    @property
    def has_path(self) -> bool:
        return bool(self.gold.path or (self.pred and self.pred.path))

    @property
    def is_hinted(self) -> bool:
        return all(self.hints)

    @property
    def rank(self) -> tuple[bool, int, int, bool]:
        """Names that agree count most. Then a label comes before scores, and all scores before one of them."""
        form = 1 if self.pred is None else 0 if is_score(self.gold.values, self.pred.values) else 2
        return self.is_hinted, form, sum(self.hints), self.is_alike

    @property
    def is_borne_out(self) -> bool:
        """Whether the values are enough to take a column whose name says nothing."""
        if self.pred is None or not any(self.hints):
            return any(self.hints)
        if self.is_hinted or not self.is_alike:
            return self.is_alike or self.hints.are_plain
        gold, pred = self.gold.values, self.pred.values
        if names := {column_names.plain(each.name.rpartition(".")[2]) for each in (gold, pred)} & {
            *column_names.names_for("text")
        }:
            # A transcript is that close to its `text`, and a summary is not. An input is never the answer.
            return names <= {*_PLAIN_TEXT_NAMES} and values.word_overlap(gold, pred) > 0.5
        return not self.is_by_chance

    @property
    def is_by_chance(self) -> bool:
        """Any two flags share 0 and 1."""
        sides = [each.values for each in (self.gold, self.pred) if each]
        return len(sides) == 2 and all(map(do_recur, sides)) and not values.beats_chance(*sides)

    def rivals(self, best: "Pair") -> bool:
        """Whether this pair is about as likely as the best, as another model or another target is."""
        is_related = self.gold is best.gold or self.pred is best.pred or self.hints.pred < STRONG
        if self.rank[:2] != best.rank[:2] or (self.is_alike < best.is_alike and is_related):
            return False
        if (
            self.pred is best.pred
            and not hints(self.gold.name).gold
            and self.is_by_chance
            and not best.is_by_chance
        ):
            return False
        is_other_output = self.pred is not best.pred and self.hints.pred >= max(STRONG, best.hints.pred)
        is_named = best.pred is not None and bool(best.pred.side) and self.gold is best.gold
        return sum(self.hints) == sum(best.hints) or (
            is_other_output and self.hints.gold >= FAIR and not is_named
        )

    def says_the_same(self, other: "Pair") -> bool:
        """Whether two pairs differ only in their words, as class numbers beside class names do."""
        ours, theirs = (
            [side.values.keys for side in (each.gold, each.pred) if side] for each in (self, other)
        )
        if len(ours) != len(theirs) or not any(self.hints):
            return False
        return ours == theirs or (
            all(2 * len(set(each)) <= len(each) for each in ours) and _is_renaming(ours, theirs)
        )

    def applied(self, columns: Columns, given: Given) -> Columns:
        moved = {side: each.within(columns) for side, each in self.changes.items()}
        for side, column in moved.items():
            role = next((role for role in SIDES[side] if role in given.files), side)
            columns = columns.demoted(*SIDES[side]).assigned(role, column)
        return columns


def named(columns: Columns, side: str) -> Column | None:
    return columns.get(SIDES[side][0]) or columns.get(SIDES[side][1])


def are_alike(gold: Values, pred: Values) -> bool:
    if gold.distinct == 1 and len(gold.column) > 3:
        return False
    if gold.numbers is not None and pred.numbers is not None:
        if gold.has_fractions and pred.distinct <= 2:
            return False
        if not (do_recur(gold) and do_recur(pred)) or gold.has_fractions or pred.has_fractions:
            return values.miss_ratio(gold, pred) < 0.6
    elif gold.numbers is not None or pred.numbers is not None:
        return values.agreement(gold, pred) > 0.3
    is_shared = min(values.shared(gold, pred), values.shared(pred, gold)) >= 0.5
    return is_shared or (gold.numbers is None and values.word_overlap(gold, pred) > 0.3)


def do_recur(sample: Values) -> bool:
    return 1 < sample.distinct <= FEW_VALUES and not sample.are_one_of_a_kind


def is_score(gold: Values, pred: Values) -> bool:
    return pred.are_probabilities and not gold.has_fractions


def _is_renaming(ours: list[list[str]], theirs: list[list[str]]) -> bool:
    links = {link for a, b in zip(ours, theirs, strict=True) for link in zip(a, b, strict=True)}
    return len(links) == len(dict(links)) == len(set(dict(links).values()))
