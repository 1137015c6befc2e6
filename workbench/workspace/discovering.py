"""Searching a selection for the slices where errors, or the gap between two runs, concentrate."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.analysis.discovery import Slice, discover
from workbench.analysis.slicing import Source
from workbench.arrays import Floats, Ints, Mask, defined
from workbench.errors import Message
from workbench.metrics import edits
from workbench.privacy import Door
from workbench.progress import Progress
from workbench.query.fields import Labels
from workbench.runs.names import plain
from workbench.tasks.generation import Generated
from workbench.workspace import slices
from workbench.workspace.links import Result
from workbench.workspace.phrases import shown_phrases
from workbench.workspace.selection import Selection

EXPLORATORY = Message(
    "Exploratory: these slices were found on a test split. Find them on validation, save them, and confirm them here."
)
# A column that a model or a grader wrote defines the errors, and so cannot explain them.
_OF_THE_OUTPUT = re.compile(
    r"(^|_)(meta|pred\w*|prob\w*|logits?|scores?|conf|confidence|correct|errors?|wrong|loss|margin|entropy|grade"
    r"|acc|accuracy|match|[wc]er|bleu|output|hyp\w*|explanation|filtered|resps?)(_|$)"
)


@dataclass(frozen=True)
class Burden:
    """What each example adds to the score that is to be explained."""

    unit: str
    values: Floats | Ints | Mask
    weights: Floats | Ints | None = None
    size_unit: str = "examples"  # what the weights count


def burden_of(selection: Selection) -> Burden:
    """Nearly every output has some edit, so a generator's are counted."""
    outcome = selection.outcome
    if isinstance(outcome, Generated) and outcome.task.grades is None and not selection.state.rule.error_when:
        if not outcome.task.is_parallel:
            counts = outcome.counts("logprobs")
            return Burden("nats", counts[:, 0], counts[:, 1], "tokens")
        return Burden(
            "edits",
            outcome.score("edits"),
            outcome.counts("words")[:, : edits.INSERTIONS].sum(axis=1),
            "words",
        )
    return Burden("errors", selection.errors)


def _sources(selection: Selection, door: Door) -> dict[str, Source]:
    fields, scope = selection.workspace.fields, selection.scope
    sources: dict[str, Source] = {
        name: column
        for name, column in fields.metadata.items()
        if not _OF_THE_OUTPUT.search(plain(name)) and not column.is_list and not fields.is_hidden(name, door)
    }
    if isinstance(gold := scope.field("gold"), Labels):
        sources["gold"] = gold
    for name in {"gold", "length"} - set(sources):
        if scope.resolve(name) == name and (values := scope.numbers(name)) is not None:
            sources[name] = values
    return dict(sorted(sources.items()))


def search(
    selection: Selection,
    burden: Burden,
    door: Door,
    names: Sequence[str],
    progress: Progress,
    level: float = 0.05,
) -> tuple[list[Result], list[Message]]:
    """The slices, the largest excess first, and what to say of them."""
    workspace = selection.workspace
    texts = {
        name: column
        for name, column in workspace.task.texts.items()
        if name in ("text", "reference") and not door.masks(name)
    }
    found = discover(
        burden.values,
        _sources(selection, door),
        texts,
        progress,
        rows=selection.rows,
        weights=burden.weights,
        groups=workspace.groups,
        level=level,
    ).slices
    shown = [each for each in found if _can_be_shown(selection, each, door)]
    results = [
        slices.scored(
            selection,
            (slices.shown_query(each.conditions, door), np.isin(np.arange(len(workspace.run)), each.rows)),
            door,
            names,
            200,
            progress,
        )
        | {
            "unit": burden.unit,
            "size_unit": burden.size_unit,
            "excess": each.excess,
            "share": defined(each.share),
            "size_share": each.weight_share,
            "p": each.p,
        }
        for each in shown
    ]
    hidden = Message(
        "{count:,} slice(s) (is|are) about a word that redaction hides. --raw shows (it|them).",
        count=len(found) - len(shown),
    )
    remarks = [hidden] * (len(shown) < len(found))
    if results and workspace.test_log.applies:
        workspace.test_log.record_once("slices", f"{len(results)} found by search")
        remarks.append(EXPLORATORY)
    return results, remarks


def _can_be_shown(selection: Selection, found: Slice, door: Door) -> bool:
    words = [(each.value, found.rows) for each in found.conditions if each.operator == "~"]
    return None not in shown_phrases(selection.workspace, door, words)
