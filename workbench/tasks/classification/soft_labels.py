"""Gold that is a distribution over the classes."""

from dataclasses import replace

import numpy as np

from workbench.core.run import Run
from workbench.readers.probabilities import read_scores
from workbench.tasks.classification.outputs import Outputs
from workbench.tasks.classification.probability import totals_of


def with_soft_labels(outputs: Outputs, run: Run) -> Outputs:
    if "gold_probs" not in run.columns:
        return outputs
    table, classes = read_scores(run.columns.roles["gold_probs"]), outputs.classes
    values = table.values
    if table.labels is not None:
        positions = [classes.find(label) for label in table.labels]
    elif values.shape[1] == 1 and outputs.positive is not None:
        positions = [outputs.positive]
    else:
        positions = list(range(values.shape[1])) if values.shape[1] == len(classes.labels) else [None]
    if None in positions or len(set(positions)) < len(positions):
        run.notices.warn_unused(
            "{name} is not used: its entries are not this run's classes.", name=table.column.name
        )
        return outputs
    soft = np.zeros((len(outputs), len(classes.labels)), order="F")
    soft[:, np.array(positions)] = values
    if len(positions) == 1 and len(classes.labels) == 2:
        soft[:, 1 - (positions[0] or 0)] = 1 - values[:, 0]
    if unfit := int((np.isnan(totals_of(soft)) | (soft.min(axis=1) < -1e-3)).sum()):
        soft[soft.min(axis=1) < -1e-3] = np.nan
        run.notices.warn(
            "In {count:,} row(s), {name} is not a distribution, so KL is undefined for any selection that holds one.",
            count=unfit,
            name=table.column.name,
        )
    return replace(outputs, gold_probs=soft)
