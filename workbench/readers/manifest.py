"""`run.toml`: a run's options and its card, kept beside its files."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from workbench.config import parse_toml, read_rules
from workbench.core import column_names
from workbench.core.task.registry import Registry
from workbench.drafts import drafted
from workbench.errors import Message, Notices, WorkbenchError, nearest
from workbench.options import CONLL_SUFFIXES, SUFFIXES, Options, public_name
from workbench.progress import Progress
from workbench.readers.encoding import as_utf8
from workbench.readers.formats.logs.folder import log_files
from workbench.readers.formats.parts import part_files
from workbench.readers.source import read_source

NAME = "run.toml"
VERSION = 1
# Each key of the card, and whether a card without it says that it is not stated.
CARD_KEYS = {
    "about": False,
    **dict.fromkeys(("model", "dataset", "population", "label_policy", "split_unit"), True),
    **dict.fromkeys(("error_costs", "deployment_threshold", "split"), True),
    "made": False,
}
_CARD_ALIASES = {"data_set": "dataset", "target_population": "population", "unit_of_splitting": "split_unit"}
_NOT_SAVED = (
    "where",
    "raw",
    "review",
    "follow",
    "why",
    "ascii",
    "run",
    "card",
    "redact",
    "lower_is_better",
    "shown_metrics",
    "seeds",
)
_RUNS_CODE = "score"  # Opening a run that someone sent must be safe, so it is neither read nor saved.


def resolve(options: Options, tasks: Registry, notices: Notices) -> tuple[Options, Path | None]:
    """The options with those of the run's `run.toml` filled in, and that file's path."""
    options, path = _filled_in(options, tasks, notices)
    if train := options.train:
        # Its options are not used, but a score there must not seem to have been taken.
        theirs = _manifest_in(train) if os.path.isdir(train) else train  # noqa: PTH112 (is_dir fails on a long name)
        if theirs.suffix.lower() == ".toml" and theirs.is_file():
            _values_in(theirs, notices)
    return options, path


def _filled_in(options: Options, tasks: Registry, notices: Notices) -> tuple[Options, Path | None]:
    run = options.run
    if run is None:
        return options, None
    path = run if run.suffix.lower() == ".toml" else _manifest_in(run)
    if path is run or path.is_file():
        merged = replace(options, run=None).over(read_manifest(path, tasks, notices))
        if merged.run is None and not merged.stands_without_run:
            merged = replace(merged, run=_only_table(path))
        return merged, path
    beside = _manifest_in(run.parent)
    if run.is_file() and beside.is_file() and run.name.encode() in beside.read_bytes().replace(b"\0", b""):
        saved = read_manifest(beside, tasks, notices)
        if saved.run is not None and saved.run.resolve() == run.resolve():
            notices.guess("Options were taken from {file}.", file=beside)
            return options.over(saved), beside
    return options, None


def _manifest_in(folder: Path) -> Path:
    return next(folder.glob("[Rr][Uu][Nn].[Tt][Oo][Mm][Ll]"), folder / NAME)


def _only_table(manifest: Path) -> Path:
    tables = [path for path in manifest.parent.iterdir() if SUFFIXES & set(map(str.lower, path.suffixes))]
    tables = tables or [path for path in manifest.parent.iterdir() if path.suffix.lower() in CONLL_SUFFIXES]
    if len(tables) == 1:
        return tables[0]
    if part_files(manifest.parent) or log_files(manifest.parent):
        return manifest.parent
    raise WorkbenchError("It names no file of predictions.", 'Add predictions = "FILE".', file=manifest)


def _values_in(path: Path, notices: Notices) -> dict[str, Any]:
    text = as_utf8(read_source(path, Progress()), notices).stream().read()
    # Keys that were pasted from a web page have no-break spaces around them.
    text = re.sub(r"(?m)^[\w\s-]*=\s*", lambda key: key[0].replace("\u00a0", " "), text)
    values = parse_toml(text, path)
    if values.pop("version", VERSION) != VERSION:
        raise WorkbenchError(
            "It was written for a later version of workbench.", "Upgrade to open it.", file=path
        )
    if _RUNS_CODE in map(str.lower, values):
        remedy = "Take it out. If you trust the code, pass --score NAME=FILE.py:FUNCTION."
        raise WorkbenchError("It has a score, and code is never loaded from a run.toml.", remedy, file=path)
    return values


def read_manifest(path: Path, tasks: Registry, notices: Notices) -> Options:
    values = _values_in(path, notices)
    rules = read_rules(values.pop("redact"), path) if "redact" in values else None
    # A card's keys are understood without their heading too.
    card_keys = [key for key in values if key != "split" and _CARD_ALIASES.get(key, key) in CARD_KEYS]
    loose = {key: values.pop(key) for key in card_keys}
    card = _card(loose, path, tasks) + _card(values.pop("card", {}), path, tasks)
    table = values.pop("predictions", values.pop("run", None))
    if table is not None and not isinstance(table, str):
        raise WorkbenchError("predictions takes the name of one file.", file=path)
    options = tasks.parse(values, path, ["predictions", "card", "redact", *CARD_KEYS])
    run = None if table is None else Path(table)
    return replace(options, run=run, card=card, redact=rules).relative_to(path.parent)


def _card(values: Any, path: Path, tasks: Registry) -> tuple[tuple[str, str], ...]:
    if not isinstance(values, dict):
        raise WorkbenchError("card must be a table.", "Start it with a line that says [card].", file=path)
    card = {}
    for written, value in values.items():
        key = column_names.plain(written)
        if (key := _CARD_ALIASES.get(key, key)) not in CARD_KEYS:
            hint = _nearest_to(key, tasks)
            raise WorkbenchError("The card has no key {key}.", "{hint}", file=path, key=key, hint=hint)
        card[key] = _sentence(value)
    return tuple(card.items())


def _nearest_to(key: str, tasks: Registry) -> Message:
    if key in map(public_name, tasks.specs) or key == "predictions":
        return Message("Move it above the first [heading].")
    return nearest(key, CARD_KEYS)


def _sentence(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} = {each}" for key, each in value.items())
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


def place_for(options: Options, manifest: Path | None) -> Path | None:
    """The `run.toml` that these options could be saved in, unless it is another run's."""
    first = options.run or options.hyp or options.pred or options.probs
    if manifest is not None or first is None or not first.exists():
        return manifest
    path = (first if first.is_dir() else first.parent) / NAME
    return None if path.exists() else path


def save(options: Options, path: Path) -> None:
    """Write the options that name the run. What else an existing file holds is kept, comments too."""
    import tomlkit

    def plain(value: Any) -> Any:
        if isinstance(value, tuple):
            return [_joined(*each) if isinstance(each, tuple) else plain(each) for each in value]
        return Path(os.path.relpath(value, path.parent)).as_posix() if isinstance(value, Path) else value

    saved = {
        public_name(name): value
        for name, value in options.given.items()
        if name not in (*_NOT_SAVED, _RUNS_CODE)
    }
    values = {"version": VERSION, "predictions": options.run, **saved}
    try:
        text = as_utf8(read_source(path, Progress()), Notices()).stream().read() if path.exists() else ""
        document = tomlkit.parse(text)
        for key, value in values.items():
            if value not in (None, ()):
                for spelling in [each for each in document if each.lower().replace("-", "_") == key]:
                    del document[spelling]
                document[key] = plain(value)
        with drafted(path) as draft:
            draft.write_text(tomlkit.dumps(document), "utf-8")
    except OSError as error:
        raise WorkbenchError("It cannot be written: {why}.", file=path, why=error.strerror) from None


def _joined(key: str, value: object) -> object:
    return f"{key}={value}" if key else value
