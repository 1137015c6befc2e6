"""Other columns that could be gold and the prediction: names put them on trial, and values must bear them out."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, permutations

import numpy as np

from workbench.core import column_names
from workbench.core.column import Column
from workbench.core.run import ROW_NUMBER, Columns
from workbench.core.task.evidence import Given
from workbench.readers import values
from workbench.readers.cells import decoded_sample
from workbench.readers.hints import (
    FAIR,
    STRONG,
    Hints,
    hints,
    is_derived,
    names_key,
    predicted_name,
    words_of,
)
from workbench.readers.paths import find_column, paths_in
from workbench.readers.values import FEW_VALUES, Values

SIDES = {"gold": ("gold", "reference"), "pred": ("pred", "hypothesis")}
_MOVABLE = (*SIDES["gold"], *SIDES["pred"], "score", "confidence", "text")
_PLAIN_TEXT_NAMES = ("text", "sentence", "utterance")
_MOST_UNHINTED = 40
_VERDICTS = {"0", "1", "yes", "no", "y", "n", "correct", "incorrect", "wrong", "✓", "✗", "✅", "❌"}


@dataclass(frozen=True, eq=False)
class Candidate:
    place: int  # among all the columns
    column: Column
    path: str = ""
    side: str = ""  # the one that its name has given it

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
        form = 1 if self.pred is None else 0 if _is_score(self.gold.values, self.pred.values) else 2
        return self.is_hinted, form, sum(self.hints), self.is_alike

    @property
    def is_borne_out(self) -> bool:
        """Whether the values are enough to take a column whose name says nothing."""
        if self.pred is None or not any(self.hints):
            return any(self.hints)
        if self.is_hinted or not self.is_alike:
            return self.is_alike or (max(self.hints) >= STRONG and self.hints.pred >= FAIR and self.is_hinted)
        gold, pred = self.gold.values, self.pred.values
        if names := {column_names.plain(each.name) for each in (gold, pred)} & {
            *column_names.names_for("text")
        }:
            # A transcript is that close to its `text`, and a summary is not. An input is never the answer.
            return names <= {*_PLAIN_TEXT_NAMES} and values.word_overlap(gold, pred) > 0.5
        # Any two flags share 0 and 1.
        return not (_recur(gold) and _recur(pred)) or values.beats_chance(gold, pred)

    def rivals(self, best: "Pair") -> bool:
        """Whether this pair is about as likely as the best, as another model or another target is."""
        is_related = self.gold is best.gold or self.pred is best.pred or self.hints.pred < STRONG
        if self.rank[:2] != best.rank[:2] or (self.is_alike < best.is_alike and is_related):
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


def is_firm(columns: Columns, side: str, given: Given) -> bool:
    """Whether an option or a usual name gave this side its column, and not an everyday word."""
    if (column := named(columns, side)) is None:
        return False
    usual = {name for role in SIDES[side] for name in column_names.USUAL[role]} - {"output"}
    return bool(given.stated & {*SIDES[side]}) or column_names.plain(column.name) in usual


def pairs_in(sample: Columns, given: Given, predicted: str, needs_hints: bool) -> list[Pair]:
    """The likeliest first. `predicted` names a column whose values have shown it to be the prediction."""
    everything = list(_candidates(sample, given))
    golds, preds = (
        {each: _hint(each, side, sample, given) for each in everything if _may_fill(each, side, given)}
        for side in SIDES
    )
    golds = {each: hint for each, hint in golds.items() if hint >= 0 and each.name != predicted}
    preds = {each: STRONG if each.name == predicted else hint for each, hint in preds.items() if hint >= 0}
    found: list[Pair | None] = []
    # Of many columns whose names say nothing, only those with a namesake can go together.
    names = Counter(words_of(each.name) for each in everything)
    hinted_preds = [each for each, hint in preds.items() if hint or names[words_of(each.name)] > 1]
    for gold, pred in ((a, b) for a in golds for b in (preds if golds[a] else hinted_preds)):
        hinted = Hints(golds[gold] + _kinship(gold.name, pred.name, golds[gold]), preds[pred])
        is_apart = gold.place != pred.place or (gold.path and pred.path and gold.path != pred.path)
        # A name gives up its side only to a name that says more.
        is_turned = (pred.side == "gold" and not hinted.gold and pred.name != predicted) or (
            gold.side == "pred" and not hinted.pred
        )
        if is_apart and not is_turned and (all if needs_hints else any)(hinted):
            found.append(_tried(gold, pred, hinted))
    # Where each prediction is named after its own target, no other goes with it.
    matched = {
        each.pred for each in found if each and each.pred and _kinship(each.gold.name, each.pred.name, 1)
    }
    found = [
        each
        for each in filter(None, found)
        if each.pred not in matched
        or each.is_alike
        or (each.pred and _kinship(each.gold.name, each.pred.name, 1))
    ]
    has_hints = any(each.side for each in everything)
    if not needs_hints and not has_hints and not any(found) and len(everything) <= _MOST_UNHINTED:
        bare = [each for each in golds if golds[each] == 0 == preds.get(each)]
        found += (_tried(gold, pred, Hints()) for gold, pred in permutations(bare, 2))
    if not needs_hints and named(sample, "pred") is None and not {*SIDES["pred"]} & {*given.files}:
        labels = [each for each in golds if golds[each]] or [
            each for each in islice(golds, _MOST_UNHINTED) if _recur(each.values)
        ]
        found += (Pair(gold, None, Hints(golds[gold], FAIR)) for gold in labels[:8])
    return sorted(filter(None, found), key=lambda pair: pair.rank, reverse=True)


def _kinship(gold: str, pred: str, hint: int) -> int:
    """What it adds that two names are of one thing: `price` and `predicted_price`, or one name in two files."""
    if words_of(gold) in (predicted_name(pred), words_of(pred)):
        return FAIR
    return int(hint > 0 and set() < {*predicted_name(pred)} <= {*words_of(gold)})


def _candidates(sample: Columns, given: Given) -> Iterator[Candidate]:
    sides = {id(column): side for side in SIDES if (column := named(sample, side)) is not None}
    fixed = {
        id(column)
        for role, columns in sample.roles.items()
        for column in columns
        if role not in _MOVABLE or role in given.stated
    }
    for place, column in enumerate(sample.all):
        side = sides.get(id(column), "")
        if side or not (
            id(column) in fixed or column.index or column.name == ROW_NUMBER or column.blank.all()
        ):
            yield Candidate(place, column, side=side)
            for path in paths_in(column):
                if inner := find_column([column], path):
                    yield Candidate(place, inner, path)


def _may_fill(candidate: Candidate, side: str, given: Given) -> bool:
    if file := next((given.files[role] for role in SIDES[side] if role in given.files), None):
        return candidate.column.file == file
    if given.stated & {*SIDES[side]}:
        return candidate.side == side
    if side == "pred" and candidate.column.file == given.files.get("gold"):
        return False
    other = {"gold": "pred", "pred": "gold"}[side]
    return not (candidate.side == other and given.stated & {*SIDES[other]})


def _hint(candidate: Candidate, side: str, sample: Columns, given: Given) -> int:
    """From 0, for a name that says nothing. It is -1 for a name that speaks of something else."""
    if candidate.side == side and given.stated & {*SIDES[side]}:
        return STRONG
    both = hints(candidate.name)
    # `correct` is a verdict if it holds 0 and 1, and otherwise the right answer.
    if words_of(candidate.name) == ("correct",) and not candidate.values.counts.keys() <= _VERDICTS:
        both = Hints(gold=FAIR)
    own: int = getattr(both, side)
    if {*SIDES[side]} & {*given.files}:
        # The option has said that the column is in this file.
        return -1 if is_derived(candidate.name) or (names_key(candidate.name) and not own) else own + 1
    if candidate.side == side:
        return max(own, FAIR)
    # Where gold has a file of its own, the run's `label` or `target` is what the model said.
    if side == "pred" and any(both) and _file_of_gold(sample, given) not in (None, candidate.column.file):
        return max(own, FAIR)
    return own if own or not (any(both) or is_derived(candidate.name) or names_key(candidate.name)) else -1


def _file_of_gold(sample: Columns, given: Given) -> str | None:
    return sample["gold"].file if "gold" in given.stated & {*sample.roles} else given.files.get("gold")


def _tried(gold: Candidate, pred: Candidate, hinted: Hints) -> Pair | None:
    ours, theirs = gold.values, pred.values
    is_alike = _are_alike(ours, theirs)
    if min(hinted) > 0 and max(hinted) >= STRONG and hinted.pred >= FAIR:
        return Pair(gold, pred, hinted, is_alike) if is_alike or theirs.distinct > 1 else None
    # Only a name can tell a perfect model from a copy of gold.
    is_copy = is_alike and hinted.pred < FAIR and len(ours.keys) > 1 and ours.keys == theirs.keys
    is_possible = is_alike or (any(hinted) and _share_a_scale(ours, theirs))
    return Pair(gold, pred, hinted, is_alike) if is_possible and not is_copy else None


def _share_a_scale(gold: Values, pred: Values) -> bool:
    """Whether one could be a poor forecast of the other."""
    if gold.numbers is None or pred.numbers is None or gold.distinct < 8 or pred.distinct < 2:
        return False
    return values.miss_ratio(gold, pred) < 1.5 and bool(
        np.nanmin(gold.numbers) <= np.nanmedian(pred.numbers) <= np.nanmax(gold.numbers)
    )


def is_at_chance(sample: Columns) -> bool:
    """Whether the columns that are named as gold and prediction have no more to do with each other than any two."""
    sides = [decoded_sample(column) for side in SIDES if (column := named(sample, side)) is not None]
    if len(sides) < 2 or sides[0].column.is_list or _is_score(*sides) or values.is_prose(*sides):
        return False
    return not _are_alike(*sides) or (
        len(sample) >= 20 and all(map(_recur, sides)) and not values.beats_chance(*sides)
    )


def _are_alike(gold: Values, pred: Values) -> bool:
    if gold.numbers is not None and pred.numbers is not None:
        if gold.has_fractions and pred.distinct <= 2:
            return False
        if not (_recur(gold) and _recur(pred)) or gold.has_fractions or pred.has_fractions:
            return values.miss_ratio(gold, pred) < 0.6
    elif gold.numbers is not None or pred.numbers is not None:
        return values.agreement(gold, pred) > 0.3
    is_shared = min(values.shared(gold, pred), values.shared(pred, gold)) >= 0.5
    return is_shared or (gold.numbers is None and values.word_overlap(gold, pred) > 0.3)


def _recur(sample: Values) -> bool:
    return 1 < sample.distinct <= FEW_VALUES and not sample.are_one_of_a_kind


def _is_score(gold: Values, pred: Values) -> bool:
    return pred.are_probabilities and not gold.has_fractions


def _is_renaming(ours: list[list[str]], theirs: list[list[str]]) -> bool:
    links = {link for a, b in zip(ours, theirs, strict=True) for link in zip(a, b, strict=True)}
    return len(links) == len(dict(links)) == len(set(dict(links).values()))
