"""Searching a selection for the slices where errors, or the gap between two runs, concentrate."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from workbench.arrays import defined, mask_at
from workbench.core.column_names import plain
from workbench.core.query.fields import Labels
from workbench.core.query.links import Link
from workbench.core.selection import Selection
from workbench.core.task.scored import Units
from workbench.core.text.phrases import shown_phrases
from workbench.core.workspace import Workspace
from workbench.errors import Message
from workbench.features.slices.by_field import SliceScores, shown_conditions, slice_scores
from workbench.features.slices.discovery import Slice, discover
from workbench.features.slices.partition import Condition, Source, query_of
from workbench.features.slices.titles import title_of
from workbench.progress import Progress
from workbench.redaction import Redactor, SafeText, trusted

EXPLORATORY = Message(
    "Exploratory: these slices were found on a test split. Find them on validation, save them, and confirm them here."
)
_HIDDEN = trusted("[HIDDEN]")
# A column that a model or a grader wrote defines the errors, and so cannot explain them.
_OF_THE_OUTPUT = re.compile(
    r"(^|_)(meta|pred\w*|prob\w*|logits?|scores?|conf|confidence|correct|errors?|wrong|loss|margin|entropy|grade"
    r"|acc|accuracy|match|[wc]er|bleu|output|hyp\w*|explanation|filtered|resps?)(_|$)"
)


@dataclass(frozen=True)
class FoundSlice(Slice):
    """A slice of a run, which can say what it is. Its `rows` count within the whole run."""

    workspace: Workspace

    def title(self, redactor: Redactor) -> SafeText:
        words = {word: shown or _HIDDEN for word, shown in self._words(redactor).items()}
        is_column = "length" in map(str.casefold, self.workspace.fields.metadata)
        counted = "" if is_column else next(iter(self.workspace.task.texts), "")
        return title_of(shown_conditions(self.conditions, redactor), words, counted, redactor)

    def query(self, redactor: Redactor) -> Link:
        """It selects just these rows, among those searched."""
        conditions, words = shown_conditions(self.conditions, redactor), self._words(redactor)
        shown = (
            Condition(each.field, "~", _HIDDEN) if each.operator == "~" and not words[each.value] else each
            for each in conditions
        )
        link = Link(query_of(shown), redactor)
        link.raw = query_of(conditions)
        return link

    def can_be_shown(self, redactor: Redactor) -> bool:
        return all(self._words(redactor).values())

    def _words(self, redactor: Redactor) -> dict[str, SafeText | None]:
        task, words = self.workspace.task, [each for each in self.conditions if each.operator == "~"]
        shown = shown_phrases(task.texts, redactor, [(w.value, self.rows) for w in words], task.rewritten)
        return {
            w.value: None if redactor.masks(w.field) else each for w, each in zip(words, shown, strict=True)
        }


class WeakSlice(SliceScores):
    title: SafeText
    unit: str
    size_unit: str
    excess: float
    share: float | None
    size_share: float
    p: float


def _sources(selection: Selection, redactor: Redactor) -> dict[str, Source]:
    fields, scope = selection.workspace.fields, selection.scope
    sources: dict[str, Source] = {
        name: column
        for name, column in fields.metadata.items()
        if not _OF_THE_OUTPUT.search(plain(name))
        and not column.is_list
        and not fields.is_hidden(name, redactor)
    }
    if isinstance(gold := scope.field("gold"), Labels):
        sources["gold"] = gold
    for name in {"gold", "length"} - set(sources):
        if scope.resolve(name) == name and (values := scope.numbers(name)) is not None:
            sources[name] = values
    return dict(sorted(sources.items()))


def find_slices(
    selection: Selection, units: Units, progress: Progress, level: float = 0.05
) -> list[FoundSlice]:
    """The slices that the workspace's redactor can show, the most pressing first. No look is logged."""
    redactor = selection.workspace.redactor
    return [
        each for each in _search(selection, units, redactor, progress, level) if each.can_be_shown(redactor)
    ]


def _search(
    selection: Selection, units: Units, redactor: Redactor, progress: Progress, level: float
) -> list[FoundSlice]:
    workspace = selection.workspace
    texts = {
        name: column
        for name, column in workspace.task.texts.items()
        if name in ("text", "reference") and not redactor.masks(name)
    }
    found = discover(
        units.values,
        _sources(selection, redactor),
        texts,
        progress,
        rows=selection.rows,
        weights=units.weights,
        groups=workspace.groups,
        level=level,
    )
    return [FoundSlice(**vars(each), workspace=workspace) for each in found.slices]


def weak_slices(
    selection: Selection,
    units: Units,
    redactor: Redactor,
    names: Sequence[str],
    progress: Progress,
    level: float = 0.05,
) -> tuple[list[WeakSlice], list[Message]]:
    """The slices, the most pressing first, and what to say of them."""
    workspace = selection.workspace
    found = _search(selection, units, redactor, progress, level)
    shown = [each for each in found if each.can_be_shown(redactor)]
    results: list[WeakSlice] = []
    for each in shown:
        part = each.query(redactor).raw, mask_at(each.rows, len(workspace.run))
        scores = slice_scores(selection, part, redactor, names, 200, progress)
        shares = {"share": defined(each.share), "size_share": each.weight_share, "excess": each.excess}
        named = {"unit": units.name, "size_unit": units.size_unit}
        results.append(
            cast(WeakSlice, {"title": each.title(redactor), **scores, **named, **shares, "p": each.p})
        )
    hidden = Message(
        "{count:,} slice(s) (is|are) about a word that redaction hides. --raw shows (it|them).",
        count=len(found) - len(shown),
    )
    remarks = [hidden] if len(shown) < len(found) else []
    if results and workspace.test_log.applies:
        workspace.test_log.record_once("slices", f"{len(results)} found by search")
        remarks.append(EXPLORATORY)
    return results, remarks
