"""A folder of lm-evaluation-harness or Inspect logs as one run, with one log for each task."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from workbench.core.column_names import natural_key
from workbench.core.run import files_in
from workbench.errors import Message, NotARun, Notices, WorkbenchError
from workbench.options import SUFFIXES, flag_name
from workbench.readers.formats.logs.grades import NotInLog
from workbench.readers.formats.logs.identity import Log, identified, is_log
from workbench.readers.formats.logs.union import union
from workbench.readers.sheet import Reading, Sheet

ReadFile = Callable[[Path, Reading], Sheet]
_DEEPEST = 3  # as in OUTPUT/TASK/MODEL/samples.jsonl
_COMPANION = re.compile(r"(results.*|.*_\d{4}-\d\d-\d\dT.*|logs|listing|eval-set)\.json(\.\w+)?")


class _Task(NamedTuple):
    log: Log
    sheet: Sheet
    notices: Notices
    lacking: Sequence[NotInLog]  # what the options ask for and this log does not have


def log_files(folder: Path) -> list[Path]:
    """The folder's logs, if it holds more of them than of other tables."""
    tables = [path for path in files_in(folder, _DEEPEST) if SUFFIXES & set(map(str.lower, path.suffixes))]
    logs = list(filter(is_log, tables))
    others = [path for path in set(tables) - set(logs) if not _COMPANION.fullmatch(path.name)]
    return logs if len(logs) > len(others) else []


def read(folder: Path, paths: Sequence[Path], reading: Reading, read_file: ReadFile) -> Sheet:
    notices = reading.notices
    faults: list[WorkbenchError] = []
    by_task = defaultdict(list)
    for path in paths:
        try:
            log = identified(path, replace(reading, notices=Notices()))
            by_task[log.task].append(log)
        except WorkbenchError as error:
            faults.append(error)
    model = _only_model(folder, [log for logs in by_task.values() for log in logs])
    best = {
        name: _best(by_task[name], reading, read_file, faults) for name in sorted(by_task, key=natural_key)
    }
    tasks = {name: task for name, task in best.items() if task is not None}
    if not tasks:
        raise NotARun("None of its logs can be read. {why}", file=folder, why=faults[0].message)
    for fault in faults:
        notices.unfinished("A log was left out. {why}", why=fault.message)
    tasks = _graded(tasks, notices)
    unnamed = [name for name, task in tasks.items() if task.log.model is None]
    if unnamed and len({task.log.time for task in tasks.values()}) > 1:
        notices.warn(
            "No results file names the model of {tasks}, so these logs may not all be of one model.",
            tasks=unnamed,
        )
    _check_options(tasks, notices)
    notices.guess(
        "{file} was read as one run of {count:,} task(s): {tasks}.",
        file=folder,
        count=len(tasks),
        tasks=[*tasks],
    )
    if passed := [log.path.name for name, task in tasks.items() for log in by_task[name] if log != task.log]:
        notices.warn(
            "A task was run more than once. Its latest log was read, with finished and scored ones first, "
            "and {count:,} other(s) (was|were) left out: {names}.",
            count=len(passed),
            names=passed,
        )
    _pass_on(tasks, notices)
    graded_by = {name: task.notices.choices.get("grade", [None])[0] for name, task in tasks.items()}
    sheet = union(str(folder), {name: task.sheet for name, task in tasks.items()}, graded_by, notices)
    card = {**sheet.card, **({"model": model} if model else {})}
    return replace(sheet, card=card, parts=tuple(paths))


def _only_model(folder: Path, logs: Sequence[Log]) -> str | None:
    """A log that does not name its model goes by those beside it, or else by its folder, as the harness names it."""
    stated = {log.path.parent: log.model for log in logs if log.model}
    models = {log.model or stated.get(log.path.parent) or f"{log.path.parent.name}/" for log in logs}
    if len(models) > 1:
        raise NotARun(
            "It holds the logs of {count:,} models, which are not one run: {models}.",
            "Name one log, or a folder with one model's logs. --against compares it with another.",
            file=folder,
            count=len(models),
            models=sorted(models),
        )
    return next(iter(stated.values()), None)


def _best(
    logs: Sequence[Log], reading: Reading, read_file: ReadFile, faults: list[WorkbenchError]
) -> _Task | None:
    """The latest log that has grades, of those that finished if any did. Failing that, the latest that opens."""
    ungraded = None
    for log in sorted(logs, key=lambda log: (log.is_finished, log.time), reverse=True):
        try:
            task = _read(log, reading, read_file)
        except WorkbenchError as error:
            faults.append(error)
            continue
        if _has_grade(task):
            return task
        ungraded = ungraded or task
    return ungraded


def _read(log: Log, reading: Reading, read_file: ReadFile) -> _Task:
    """Tasks differ in their metrics and filters, so one that lacks what was asked for keeps its default."""
    lacking: list[NotInLog] = []
    while True:
        options = reading.options.but(**{error.option: None for error in lacking})
        own = replace(reading, options=options, notices=Notices())
        try:
            sheet = read_file(log.path, own)
        except NotInLog as error:
            lacking.append(error)
            continue
        if sheet.task is None:
            raise WorkbenchError("It is named like an evaluation log, but is not one.", file=log.path)
        return _Task(log, sheet, own.notices, lacking)


def _has_grade(task: _Task) -> bool:
    return "grade" in dict(task.sheet.roles)


def _graded(tasks: dict[str, _Task], notices: Notices) -> dict[str, _Task]:
    """Without the tasks that have no grade, if others do."""
    graded = {name: task for name, task in tasks.items() if _has_grade(task)}
    if graded and (left := [name for name in tasks if name not in graded]):
        notices.warn(
            "{count:,} task(s) (has|have) no grade from 0 to 1, and (is|are) left out: {tasks}. "
            "Open (its log|their logs) alone.",
            count=len(left),
            tasks=left,
        )
    return graded or tasks


def _check_options(tasks: Mapping[str, _Task], notices: Notices) -> None:
    for option in ("log_filter", "grade"):
        errors = {
            name: each for name, task in tasks.items() for each in task.lacking if each.option == option
        }
        if len(errors) == len(tasks):
            raise next(iter(errors.values()))
        if errors:
            notices.warn(
                "{flag} does not fit {count:,} task(s), which (keeps its|keep their) default: {tasks}.",
                flag=flag_name(option),
                count=len(errors),
                tasks=list(errors),
            )
        offered = [each for task in tasks.values() if (each := task.notices.choices.get(option))]
        fitting = (task.notices.choices.get(option, []) for name, task in tasks.items() if name not in errors)
        in_use = [name for name, _ in Counter(each[0] for each in fitting if each).most_common()]
        if offered:
            notices.choices[option] = list(
                dict.fromkeys([*in_use, *(name for each in offered for name in each)])
            )


def _pass_on(tasks: Mapping[str, _Task], notices: Notices) -> None:
    """Each thing that was said of the logs is said once, with the tasks that it holds for unless that is all."""
    notices.is_unfinished |= any(task.notices.is_unfinished for task in tasks.values())
    for kind in ("guesses", "warnings"):
        said: dict[str, tuple[Message, list[str]]] = {}
        for name, task in tasks.items():
            for message in getattr(task.notices, kind):
                said.setdefault(repr(vars(message)), (message, []))[1].append(name)
        getattr(notices, kind).extend(
            message if len(names) == len(tasks) else Message("In {tasks}: {said}", tasks=names, said=message)
            for message, names in said.values()
        )
