"""Other columns that could be gold and the prediction: names put them on trial, and values must bear them out."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice, permutations

import numpy as np

from workbench.core import column_names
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
from workbench.readers.pairs import SIDES, Candidate, Pair, are_alike, do_recur, is_score, named
from workbench.readers.paths import find_column, paths_in
from workbench.readers.values import Values

_MOVABLE = (*SIDES["gold"], *SIDES["pred"], "score", "confidence", "text")
_MOST_UNHINTED = 40
_VERDICTS = {"0", "1", "yes", "no", "y", "n", "correct", "incorrect", "wrong", "✓", "✗", "✅", "❌"}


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
    kin = [each for each in found if each and each.pred and _kinship(each.gold.name, each.pred.name, 1)]
    own_golds, own_preds = {each.gold for each in kin}, {each.pred for each in kin}
    found = [
        each
        for each in filter(None, found)
        if each in kin or each.pred not in own_preds or (each.is_alike and each.gold not in own_golds)
    ]
    has_hints = any(each.side for each in everything)
    if not needs_hints and not has_hints and not any(found) and len(everything) <= _MOST_UNHINTED:
        bare = [each for each in golds if golds[each] == 0 == preds.get(each)]
        found += (_tried(gold, pred, Hints()) for gold, pred in permutations(bare, 2))
    if not needs_hints and named(sample, "pred") is None and not {*SIDES["pred"]} & {*given.files}:
        labels = [each for each in golds if golds[each]] or [
            each for each in islice(golds, _MOST_UNHINTED) if do_recur(each.values)
        ]
        found += (Pair(gold, None, Hints(golds[gold], FAIR)) for gold in labels[:8])
    return sorted(filter(None, found), key=lambda pair: pair.rank, reverse=True)


def _kinship(gold: str, pred: str, hint: int) -> int:
    """What it adds that two names are of one thing: `price` and `predicted_price`, or one name in two files."""
    if words_of(gold) in (predicted_name(pred), predicted_name(pred.rpartition(".")[2]), words_of(pred)):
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
                    yield Candidate(place, inner, path, inside=side)


def _may_fill(candidate: Candidate, side: str, given: Given) -> bool:
    if file := next((given.files[role] for role in SIDES[side] if role in given.files), None):
        return candidate.column.file == file
    if given.stated & {*SIDES[side]}:
        return side in (candidate.side, candidate.inside)
    if side == "pred" and candidate.column.file == given.files.get("gold"):
        return False
    other = {"gold": "pred", "pred": "gold"}[side]
    return not (other in (candidate.side, candidate.inside) and given.stated & {*SIDES[other]})


def _hint(candidate: Candidate, side: str, sample: Columns, given: Given) -> int:
    """From 0, for a name that says nothing. It is -1 for a name that speaks of something else."""
    if side in (candidate.side, candidate.inside) and given.stated & {*SIDES[side]}:
        return STRONG
    both = hints(candidate.name)
    # `correct` is a verdict if it holds 0 and 1, and otherwise the right answer.
    if words_of(candidate.name) == ("correct",) and not candidate.values.counts.keys() <= _VERDICTS:
        both = Hints(gold=FAIR)
    own: int = getattr(both, side)
    # An `index` with a few values that recur is a class's, and not a row's.
    is_key = names_key(candidate.name) and not do_recur(candidate.values)
    if {*SIDES[side]} & {*given.files}:
        # The option has said that the column is in this file.
        return -1 if is_derived(candidate.name) or (is_key and not own) else own + 1
    if candidate.side == side:
        return max(own, FAIR)
    # Where gold has a file of its own, the run's `label` or `target` is what the model said.
    if side == "pred" and any(both) and _file_of_gold(sample, given) not in (None, candidate.column.file):
        return max(own, FAIR)
    return own if own or not (any(both) or is_derived(candidate.name) or is_key) else -1


def _file_of_gold(sample: Columns, given: Given) -> str | None:
    return sample["gold"].file if "gold" in given.stated & {*sample.roles} else given.files.get("gold")


def _tried(gold: Candidate, pred: Candidate, hinted: Hints) -> Pair | None:
    ours, theirs = gold.values, pred.values
    is_alike = are_alike(ours, theirs)
    if hinted.are_plain:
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
    if len(sides) < 2 or sides[0].column.is_list or is_score(*sides) or values.is_prose(*sides):
        return False
    return not are_alike(*sides) or (
        len(sample) >= 20 and all(map(do_recur, sides)) and not values.beats_chance(*sides)
    )
