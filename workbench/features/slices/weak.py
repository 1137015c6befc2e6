"""Searching a selection for the slices where errors, or the gap between two runs, concentrate."""

import re
from collections.abc import Container, Sequence
from contextlib import AbstractContextManager
from typing import cast

import numpy as np

from workbench.arrays import Ints, defined, mask_at
from workbench.core.column import Column, encode
from workbench.core.column_names import plain
from workbench.core.metrics.intervals import RESAMPLES
from workbench.core.query.fields import Labels
from workbench.core.selection import Selection
from workbench.core.task.capabilities import INPUT_TEXT
from workbench.core.task.scored import Units
from workbench.core.text.phrases import shown_phrases
from workbench.core.text.words import SplitTexts
from workbench.errors import Message
from workbench.features.embeddings.vectors import Embeddings
from workbench.features.slices.by_field import SliceScores, slice_scores
from workbench.features.slices.dates import Dates
from workbench.features.slices.discovery import Fields, discover
from workbench.features.slices.found import FoundSlice
from workbench.features.slices.grouping import Keyword
from workbench.features.slices.partition import Source
from workbench.features.slices.topics.nearest import NEAREST
from workbench.features.slices.topics.topic import TopicSource
from workbench.progress import Progress, meanwhile
from workbench.redaction import Redactor, SafeText

__all__ = [
    "EXPLORATORY",
    "FoundSlice",
    "WeakSlice",
    "fields_of",
    "find_slices",
    "reading_words",
    "weak_slices",
]

_LARGE = 50_000  # examples
EXPLORATORY = Message(
    "Exploratory: these slices were found on a test split. Find them on validation, save them, and confirm them here."
)
# A column that a model or a grader wrote defines the errors, and so cannot explain them.
_OF_THE_OUTPUT = re.compile(
    r"(^|_)(meta|pred\w*|prob\w*|logits?|scores?|conf|confidence|correct|errors?|wrong|loss|margin|entropy|grade"
    r"|acc|accuracy|match|[wc]er|bleu|output|hyp\w*|explanation|filtered|resps?)(_|$)"
)


class WeakSlice(SliceScores):
    title: SafeText
    unit: str
    size_unit: str
    excess: float
    share: float | None
    size_share: float
    p: float


def _repeats(column: Column, gold: Labels) -> bool:
    """Whether this is gold under other names, which would pass a failing class off as a kind of input."""

    def is_paired(rows: Ints) -> bool:
        codes, labels = encode(column.take(rows).strings)[0].astype(np.int64), gold.codes[rows]
        pairs = len(np.unique(codes * (len(gold.names) + 1) + labels))
        return pairs == len(np.unique(codes)) == len(np.unique(labels))

    return is_paired(np.arange(0, len(column), len(column) // 1000 + 1)) and is_paired(np.arange(len(column)))


def _sources(selection: Selection, redactor: Redactor) -> dict[str, Source]:
    fields, scope = selection.workspace.fields, selection.scope
    sources: dict[str, Source] = {
        name: column
        for name, column in fields.metadata.items()
        if not _OF_THE_OUTPUT.search(plain(name))
        and column is not selection.workspace.run.columns.get("grade")
        and not column.is_list
        and not fields.is_hidden(name, redactor)
    }
    if isinstance(gold := scope.field("gold"), Labels):
        sources = {name: each for name, each in sources.items() if not _repeats(fields.metadata[name], gold)}
        sources["gold"] = gold
    dates = selection.workspace.extension(Dates)
    for name in [name for name in sources if (days := dates.days(name)) and not days.is_iso]:
        del sources[name]
        field, by_day = dates.field_of(name, "day")
        sources[field] = by_day.column
    for name in {"gold", "length"} - set(sources):
        if scope.resolve(name) == name and (values := scope.numbers(name)) is not None:
            sources[name] = values
    return dict(sorted(sources.items()))


def _topic_source(
    selection: Selection, texts: Container[str], redactor: Redactor, progress: Progress
) -> TopicSource:
    task, embeddings = selection.task, selection.workspace.extension(Embeddings)
    gold, text = selection.scope.field("gold"), task.get(INPUT_TEXT) or ""
    # A column of that name would take the place of the field that such a topic's query needs.
    has_embeddings = embeddings.is_on and not selection.scope.resolve(NEAREST)

    def can_show(keyword: Keyword) -> bool:
        return None not in shown_phrases(task.texts, redactor, [(keyword.word, keyword.rows)], task.rewritten)

    return TopicSource(
        text if text in texts else "",
        gold if isinstance(gold, Labels) else None,
        embeddings.of_run(progress) if has_embeddings else None,
        can_show,
    )


def _texts(selection: Selection, redactor: Redactor) -> dict[str, SplitTexts]:
    workspace = selection.workspace
    return {
        name: split
        for name, split in workspace.fields.split.items()
        if name in workspace.task.sliced_texts and not redactor.masks(name)
    }


def reading_words(selection: Selection, redactor: Redactor) -> AbstractContextManager[None]:
    """For a command that has other work to do before it searches a large run."""
    texts = _texts(selection, redactor).values() if selection.n >= _LARGE else ()
    if texts:
        import scipy.sparse  # noqa: F401  Two threads that import SciPy at once can see it half made.
    return meanwhile([each.held for each in texts])


def fields_of(selection: Selection, redactor: Redactor, progress: Progress) -> Fields:
    texts = _texts(selection, redactor)
    return Fields(_sources(selection, redactor), texts, _topic_source(selection, texts, redactor, progress))


def find_slices(
    selection: Selection, units: Units, progress: Progress, level: float = 0.05
) -> list[FoundSlice]:
    """The slices that the workspace's redactor can show, the most pressing first. No look is logged."""
    redactor = selection.workspace.redactor
    found = _search(selection, units, fields_of(selection, redactor, progress), progress, level)
    return [each for each in found if each.can_be_shown(redactor)]


def _search(
    selection: Selection, units: Units, fields: Fields, progress: Progress, level: float
) -> list[FoundSlice]:
    workspace = selection.workspace
    found = discover(
        units.values,
        fields,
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
    fields: Fields | None = None,
) -> tuple[list[WeakSlice], list[Message]]:
    """The slices, the most pressing first, and what to say of them. Searches that share `fields` read them once."""
    workspace = selection.workspace
    found = _search(selection, units, fields or fields_of(selection, redactor, progress), progress, level)
    shown = [each for each in found if each.can_be_shown(redactor)]
    results: list[WeakSlice] = []
    for each in shown:
        part = each.query(redactor).raw, mask_at(each.rows, len(workspace.run))
        scores = slice_scores(selection, part, redactor, names, RESAMPLES, progress)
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
