"""From options to a run."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from workbench.arrays import Ints
from workbench.config import policy_for
from workbench.core.run import ROW_NUMBER, Columns, Run, stamp_of
from workbench.core.run_paths import with_runs
from workbench.core.task.evidence import Given
from workbench.core.task.registry import Registry
from workbench.core.task.task import Task
from workbench.errors import Listed, Notices, WorkbenchError
from workbench.options import Options
from workbench.progress import Progress
from workbench.readers import manifest
from workbench.readers.assembly import join
from workbench.readers.detection import settle_task
from workbench.readers.earlier import as_named
from workbench.readers.embeddings import placed
from workbench.readers.encoding import as_utf8
from workbench.readers.formats import check_size, conll, frame, read_sheet, segments
from workbench.readers.formats.lines import split_lines
from workbench.readers.formats.timed import pairing
from workbench.readers.grades import with_numeric_grades
from workbench.readers.keys import with_ids
from workbench.readers.questions import showing
from workbench.readers.roles import assign_roles, declared_roles, describe, warn_of_namesakes
from workbench.readers.sheet import Reading, Sheet, Side
from workbench.readers.side_files import SIDE_FORMATS, read_side_files, side_files
from workbench.readers.source import STDIN, read_source
from workbench.readers.token_rows import by_sentence
from workbench.readers.training import read_training
from workbench.readers.weights import note_unused_weights

if TYPE_CHECKING:
    import pandas as pd


def load_run(given: Options, tasks: Registry, progress: Progress, data: "pd.DataFrame | None" = None) -> Run:
    notices = Notices()

    # The policy is widened before each file is read, since an error may quote one.
    progress.turn_to(policy_for(Options(redact=given.redact)))
    options, manifest_path = manifest.resolve(given, tasks, notices)
    options = with_runs(options) if options.against or options.seeds else options
    progress.turn_to(policy := policy_for(options))
    if (
        isinstance(options.labels, Path)
        and "," in options.labels.name
        and not os.path.lexists(options.labels)
    ):
        options = replace(options, labels=tuple(options.labels.name.split(",")))
    kinds = {name: kind.under(options) for name, kind in tasks.load().items()}
    named = [
        options.run,
        manifest_path,
        options.labels,
        options.train,
        options.embeddings,
        *options.against,
        *(options.given.get(name) for name in ("equivalents", "keywords")),
        *(side for _, side in side_files(options)),
    ]
    inputs = tuple(each for each in named if isinstance(each, Path))
    stamp = stamp_of(inputs)  # before the read, so that a write during it is noticed

    if options.task is not None and options.task not in kinds:
        raise WorkbenchError(
            "There is no task {name}.", "--task takes: {known}.", name=options.task, known=Listed(list(kinds))
        )
    asked, implied = (kinds.get(name or "", Task) for name in (options.task, tasks.picked_by(options)))
    reading = Reading(
        options, notices, progress, wants_label_sets=asked.takes_label_sets, wants_tags=implied.takes_tags
    )
    table, sides = _read_sheets(reading, data)
    progress.step("Checking the columns")
    joined = join(table, sides, reading)
    sheets = [each for each in (table, *(side for _, side in sides)) if each is not None]
    labels = _declared_labels(reading)
    given_roles = _stated_roles(options, sheets) - set(joined.undecided)
    with showing(joined.columns.demoted("row")):
        columns = with_numeric_grades(joined.columns, "grade" in given_roles, notices)
        evident = Given(given_roles, joined.undecided, size=len(columns), labels=labels, notices=notices)
        task, settled = settle_task(
            columns,
            kinds,
            tasks.picked_by(options) or _task_of_format(options, sheets),
            evident,
            sheets[0].file,
        )
        warn_of_namesakes(settled, given_roles, notices)
        kept = _scorable_rows(settled, kinds[task], notices)
        scorable = settled if len(kept) == len(settled) else settled.take(kept)
        scorable = with_ids(scorable, "id" in given_roles, notices)
    notices.guesses.insert(0, describe(scorable))
    note_unused_weights(scorable, given_roles, notices)
    gold = scorable.get("gold")
    path = options.hyp or options.pred or options.probs or options.logprobs or options.run or options.gold
    run = Run(
        name=_name(path, manifest_path),
        task=task,
        columns=scorable,
        options=options,
        notices=notices,
        has_ids=scorable["id"].name != ROW_NUMBER,
        split=joined.split,
        path=None if path == STDIN else path,
        inputs=(*inputs, *(part for sheet in sheets for part in sheet.parts)),
        given=given,
        stamp=stamp,
        can_be_read_again=data is None and all(each.is_file() or each.is_dir() for each in inputs),
        labels=labels or (gold.classes if gold else ()),
        unlabelled=len(settled) - len(scorable),
        card=_card(sheets, options, joined.split),
        train=joined.train,
        other_texts=joined.other_texts,
        manifest=manifest_path,
        formats=frozenset(sheet.format for sheet in sheets),
        stated=given_roles,
        policy=policy,
        as_named=partial(as_named, columns, [kinds[task], *kinds.values()], kept, scorable["id"]),
    )
    if options.embeddings:
        run = placed(run, joined, kept)
    if options.train:
        return replace(run, train=read_training(options.train, run, kinds[task], progress))
    return run if run.train is None else replace(run, train=kinds[task].as_training(run.train, run))


def _read_sheets(reading: Reading, data: "pd.DataFrame | None") -> tuple[Sheet | None, list[Side]]:
    options = reading.options
    table: Sheet | None = None
    if data is not None:
        check_size(table := frame.read(data))
        table = by_sentence(table, reading)
    elif options.run is not None:
        only_for_sides = options.format in SIDE_FORMATS and side_files(options)
        table = read_sheet(options.run, reading, None if only_for_sides else options.format)
    elif not side_files(options):
        raise WorkbenchError(
            "No run was named.", "Give a file of predictions, or --ref and --hyp, or --gold and --pred."
        )
    sides = conll.reconcile(table, read_side_files(reading), reading)
    base = assign_roles(table, declared_roles(options.col)) if table and sides else None
    return table, segments.reconcile(pairing.reconcile(sides, reading, base), reading, base)


def _stated_roles(options: Options, sheets: Sequence[Sheet]) -> frozenset[str]:
    """The roles that an option or a format settles, which no evidence overrules."""
    pairs = [
        *declared_roles(options.col),
        *side_files(options),
        *(pair for sheet in sheets for pair in sheet.roles),
    ]
    return frozenset(role for role, _ in pairs if role)


def _task_of_format(options: Options, sheets: Sequence[Sheet]) -> str | None:
    has_own_gold = {"gold", "reference"} & set(dict(declared_roles(options.col)))
    return None if has_own_gold else next((sheet.task for sheet in sheets if sheet.task), None)


def _scorable_rows(columns: Columns, kind: type[Task], notices: Notices) -> Ints:
    """The rows that have a gold label, a reference or a grade."""
    role, lacking = kind.unscorable(columns)
    if lacking.all():
        raise WorkbenchError(
            "Column {name} is empty, so there is nothing to score against.",
            "Name the gold labels with --col gold=COLUMN or --gold FILE.",
            file=columns[role].file,
            name=columns[role].name,
        )
    if len(rows := np.flatnonzero(lacking)):
        notices.warn(
            "{count:,} row(s) (has|have) no {what} and (is|are) left out of the scores: {ids}.",
            count=len(rows),
            what="gold label" if role == "gold" else role,
            ids=columns["id"].strings.take(rows[:5]).to_pylist(),
        )
    return np.flatnonzero(~lacking)


def _card(sheets: Sequence[Sheet], options: Options, split: str | None) -> dict[str, str | None]:
    """The run card, with None for what should be stated and is not."""
    stated = {key: text for sheet in sheets for key, text in sheet.card.items()} | dict(options.card)
    stated |= {"split": split} if split else {}
    return {
        key: stated.get(key) or None
        for key, expected in manifest.CARD_KEYS.items()
        if expected or stated.get(key)
    }


def _declared_labels(reading: Reading) -> tuple[str, ...]:
    labels = reading.options.labels or ()
    if isinstance(labels, Path):
        source = as_utf8(read_source(labels, reading.progress), reading.notices, reading.options.encoding)
        labels = tuple("\n".join(split_lines(source).to_pylist()).rstrip().split("\n"))
    labels = tuple(label.strip() for label in labels)
    if "" in labels or len(set(labels)) < len(labels):
        raise WorkbenchError(
            "The list of labels has a blank or repeated entry.",
            "Give each class once, one a line, in the order of its number.",
            file=reading.options.labels if isinstance(reading.options.labels, Path) else None,
        )
    return labels


def _name(path: Path | None, manifest_path: Path | None) -> str:
    if manifest_path is not None:
        return manifest_path.resolve().parent.name
    return (
        frame.NAME
        if path is None
        else "standard input"
        if path == STDIN
        else path.name or path.resolve().name
    )
