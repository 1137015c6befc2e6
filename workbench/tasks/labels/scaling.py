"""Whether scores are probabilities. None is squashed into 0 to 1 unless it is declared a logit."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.arrays import Floats
from workbench.core.run import Run
from workbench.errors import WorkbenchError
from workbench.readers.probabilities import ScoreTable, read_scores

ROUNDING = 1e-3


def score_table(run: Run, roles: Sequence[str]) -> ScoreTable | None:
    """The scores of the first of these roles. Those that nobody asked for never keep predicted labels from opening."""
    if (role := next((role for role in roles if role in run.columns), None)) is None:
        return None
    try:
        table = read_scores(run.columns.roles[role])
    except WorkbenchError as fault:
        if "pred" not in run.columns or role in run.stated:
            raise
        run.notices.warn_unused("The scores are not used. {why}", why=fault.message)
        return None
    return _usable(table, run)


def _usable(table: ScoreTable, run: Run) -> ScoreTable | None:
    """The table, unless a score is missing. Predicted labels can then stand alone."""
    # A logit of minus infinity is a probability of 0, and is sound.
    if table.values.max() < np.inf:
        return table
    missing = np.isnan(table.values) | np.isposinf(table.values)
    rows = np.flatnonzero(missing.any(axis=1))
    if "pred" in run.columns and run.columns["pred"].blank[rows].all() and len(rows) < len(run):
        # An example with no prediction has no scores either. It stays unanswered at any threshold.
        return replace(table, values=np.where(missing, 0, table.values))
    if "pred" not in run.columns:
        raise table.column.fault(
            int(rows[0]),
            "A score is missing or infinite, in {count:,} row(s), and there is no predicted label to use instead.",
            "Fill in or remove those rows.",
            count=len(rows),
        )
    run.notices.warn_unused(
        "The scores are not used, as {count:,} row(s) (lacks|lack) one: {ids}.",
        count=len(rows),
        ids=run.columns["id"].strings.take(rows[:5]).to_pylist(),
    )
    return None


def as_probabilities(table: ScoreTable, run: Run, each_alone: bool = False) -> tuple[Floats, bool]:
    """The scores, and whether they are probabilities."""
    values, name = table.values, table.column.name
    if "logits" in run.columns and "probs" not in run.columns:
        from scipy.special import expit, softmax

        is_single = each_alone or values.shape[1] == 1
        run.notices.warn(
            "{name} holds logits, so {how} was applied.", name=name, how="sigmoid" if is_single else "softmax"
        )
        probs = expit(values) if is_single else softmax(np.maximum(values, -1e300), axis=1)
        return np.asfortranarray(probs), True
    low, high = float(values.min()), float(values.max())
    if low >= -ROUNDING and high <= 1 + ROUNDING:
        return values, True
    run.notices.warn(
        "{name} is not a probability: it runs from {low:g} to {high:g}. It is used as it is, for ranking only. "
        "If it holds logits, pass --col logits={name}.",
        name=name,
        low=low,
        high=high,
    )
    return values, False


def complement(probabilities: Floats) -> Floats:
    """1 - p, but 0.1 for 0.9, where floating point would give a hair less and miss a threshold of 0.1."""
    rest = 1 - probabilities
    rounded = np.round(rest, 6)
    return np.where((np.abs(rest - rounded) < 2e-16) & (rounded > 0), rounded, rest)
