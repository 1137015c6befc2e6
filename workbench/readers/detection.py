"""Settling the task and the columns by evidence. No task is the default: where it is not plain, the user is asked."""

from collections.abc import Sequence
from itertools import groupby

from workbench.core import column_names
from workbench.core.run import Columns
from workbench.core.task.evidence import Fit, Given
from workbench.readers.candidates import is_at_chance, is_firm, pairs_in
from workbench.readers.hints import FAIR, STRONG, hints
from workbench.readers.pairs import SIDES, Pair, named
from workbench.readers.questions import question_about
from workbench.readers.trials import Tasks, Trial, Trials, try_tasks
from workbench.readers.values import sample_rows

_MOST_PAIRS = 24
Other = tuple[Pair, Trials]


def settle_task(
    columns: Columns, tasks: Tasks, wanted: str | None, given: Given, file: str
) -> tuple[str, Columns]:
    """The task, and the columns as it knows them. A task that is `wanted` is scored in spite of doubts."""
    tasks = {wanted: tasks[wanted]} if wanted else tasks
    sample = columns.take(sample_rows(len(columns)))
    as_named = try_tasks(sample, tasks, given)
    is_poor = _is_poor(sample, as_named, given)
    others = _other_readings(sample, tasks, given, as_named, is_poor)
    chosen = _chosen(as_named, others, given, is_poor)
    trial = chosen.winner if chosen else as_named.ranked[0] if wanted and as_named.ranked else None
    if trial is None:
        raise question_about(columns, file, as_named, [trials for _, trials in others])
    if chosen and chosen.pair:
        columns = chosen.pair.applied(columns, given)
        _tell(chosen.pair, given)
    if chosen:
        _warn_of_rival(chosen.pair, others, given, is_poor)
    if trial.evidence.sign and (trial.evidence.fit != Fit.DOUBTFUL or trial.evidence.predicted):
        given.notices.warnings.append(trial.evidence.sign)
    settled = trial.kind.interpreted(trial.kind.arranged(columns), given)
    if trial.kind.missing_roles(settled) or (not wanted and _shape(settled) != _shape(trial.columns)):
        # The rows outside the sample are of another kind.
        if (trial := (whole := try_tasks(columns, tasks, given)).winner) is None:
            raise question_about(columns, file, whole, [])
        settled = trial.columns
    return trial.task, settled


def _shape(columns: Columns) -> list[bool | None]:
    return [None if column is None else column.is_list for column in (named(columns, side) for side in SIDES)]


def _is_poor(sample: Columns, as_named: Trials, given: Given) -> bool:
    """Whether a gold column that only a loose name has chosen does no better than chance."""
    gold = named(sample, "gold")
    is_loose = gold is not None and hints(gold.name).gold < STRONG and not given.stated & {*SIDES["gold"]}
    return is_loose and as_named.winner is not None and bool(sample.metadata) and is_at_chance(sample)


def _does_better(pair: Pair) -> bool:
    return [*pair.changes] == ["gold"] and pair.is_alike and pair.is_borne_out


def _other_readings(
    sample: Columns, tasks: Tasks, given: Given, as_named: Trials, is_poor: bool
) -> list[Other]:
    """The other choices of columns that some task could score, the likeliest first, where the names leave room."""
    winner = as_named.winner
    open_sides = [side for side in SIDES if side not in given.stated]
    has_rivals = any(getattr(hints(c.name), side) >= FAIR for side in open_sides for c in sample.metadata)
    if winner and (winner.evidence.needs_no_pair or (winner.is_complete and not has_rivals and not is_poor)):
        return []
    predicted = next((each.evidence.predicted for each in as_named.ranked if each.evidence.predicted), "")
    # Beside a sound reading by name, a column whose name says nothing is no candidate.
    pairs = [
        pair
        for pair in pairs_in(sample, given, predicted, needs_hints=bool(winner) and not is_poor)
        if pair.changes and (not winner or _outranks(pair, winner) or (is_poor and _does_better(pair)))
    ]
    found: list[Other] = []
    # Of class numbers and class names that say the same, the names are kept.
    for _, equals in groupby(pairs[:_MOST_PAIRS], lambda pair: pair.rank):
        for pair in sorted(
            equals, key=lambda pair: (pair.has_path, pair.is_by_chance, pair.gold.values.numbers is not None)
        ):
            if pair.has_path and any(
                each.winner and other.places == pair.places and not other.has_path for other, each in found
            ):
                continue  # The objects open as they are.
            trials = try_tasks(sample, tasks, given, pair)
            is_telling = (
                pair.is_hinted
                and pair.pred
                and any(each.evidence.sign or each.fault for each in trials.ranked)
            )
            if (trials.is_possible or is_telling) and not any(
                pair.says_the_same(other) or trials.taken == each.taken for other, each in found
            ):
                found.append((pair, trials))
    return found


def _outranks(pair: Pair, winner: Trial) -> bool:
    """Whether each new column's name speaks for it more than that of the one which has the role, if one has."""
    held = {side: named(winner.columns, side) for side in pair.changes}
    return all(
        getattr(hints(pair.changes[side].name), side) > getattr(hints(column.name), side)
        if column
        else getattr(pair.hints, side) >= FAIR
        for side, column in held.items()
    )


def _chosen(as_named: Trials, others: Sequence[Other], given: Given, is_poor: bool) -> Trials | None:
    # Scores that are in use are not given up for one of their own columns.
    sound = [
        (pair, each)
        for pair, each in others
        if each.winner and (each.winner.is_complete or not as_named.winner)
    ]
    pair, best = sound[0] if sound else (None, as_named)
    is_alone = pair is not None and not any(other.rivals(pair) for other, _ in sound[1:])
    if winner := as_named.winner:
        if is_poor and pair and not pair.is_hinted and not is_firm(winner.columns, "gold", given):
            return None
        if pair is None or not is_alone or any(is_firm(winner.columns, side, given) for side in pair.changes):
            return as_named
        return best if pair.is_alike or not winner.is_complete else as_named
    if pair is None or not is_alone or not pair.is_borne_out:
        return None
    # A likelier pair that fits no task plainly is a question, and so is a guess against a name that may hold.
    likeliest = others[0][0]
    is_passed_over = likeliest.rank > pair.rank and likeliest.is_alike
    return None if is_passed_over or (as_named.is_possible and not pair.is_hinted) else best


def _tell(pair: Pair, given: Given) -> None:
    """A column that was taken with little help from its name earns a warning."""
    for side, candidate in pair.changes.items():
        if getattr(pair.hints, side) < FAIR or candidate.side:
            given.notices.warn(
                "{name} was read as {what}, going by its values (--col {side}=COLUMN if not).",
                name=candidate.name,
                what="the right answer" if side == "gold" else "the prediction",
                side=side,
            )


def _warn_of_rival(chosen: Pair | None, others: Sequence[Other], given: Given, is_poor: bool) -> None:
    """Name the likeliest column that was passed over, though it fits too."""
    for pair in (pair for pair, trials in others if trials.winner and pair.is_alike and pair is not chosen):
        if chosen is None and [*pair.changes] == ["gold"] and (pair.hints.gold >= STRONG or is_poor):
            # A usual name has a warning of its own.
            if column_names.plain(name := pair.gold.name) not in column_names.USUAL["gold"]:
                given.notices.warn(
                    "{name} may be the right answer. For that, pass --col gold={name}.", name=name
                )
            return
        is_other_model = (
            chosen and "pred" in chosen.changes and pair.gold is chosen.gold and pair.is_borne_out
        )
        if is_other_model and pair.pred and not pair.pred.values.has_fractions:
            given.notices.warn(
                "{name} may be a prediction too. For that, pass --col pred={name}.", name=pair.pred.name
            )
            return
