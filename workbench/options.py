"""The options that name a run. One table serves the command line, `run.toml` and `load`."""

import math
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, NamedTuple

from workbench.errors import WorkbenchError, nearest
from workbench.privacy.rules import Rules

# The extensions that make a file worth offering. Its format is still told from its content.
SUFFIXES = {".csv", ".tsv", ".jsonl", ".ndjson", ".json", ".parquet", ".arrow", ".feather", ".xlsx", ".eval"}


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str | int | float):
        raise TypeError
    return str(value)


def _flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise TypeError
    return value


def typed_path(value: Any) -> Path:
    if "\0" in os.fspath(value):
        raise ValueError
    return Path(os.path.expanduser(value))  # noqa: PTH111 (Path.expanduser fails on an unknown ~name)


def _several(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _paths(value: object) -> tuple[Path, ...]:
    return tuple(map(typed_path, _several(value)))


def _steps(value: object) -> tuple[str, ...]:
    return tuple(step for each in _several(value) for step in _text(each).lower().replace(",", " ").split())


def _labels(value: Any) -> Path | tuple[str, ...]:
    return typed_path(value) if isinstance(value, str | os.PathLike) else tuple(map(str, value))


def number(value: object) -> float:
    """A finite number as someone typed it, with a decimal point or comma."""
    parsed = float(_text(value).replace(",", "."))
    if not math.isfinite(parsed):
        raise ValueError
    return parsed


def _whole(value: object) -> int:
    if (parsed := int(_text(value))) < 0:
        raise ValueError
    return parsed


def _positive(value: object) -> float:
    if not 0 < (parsed := number(value)) < 1e100:
        raise ValueError
    return parsed


def _texts(value: object) -> tuple[str, ...]:
    return tuple(map(_text, _several(value)))


def _pairs(value: object) -> list[tuple[str, Any]]:
    """`KEY=VALUE` items or a mapping. An item with no key gets the empty one."""
    pairs: list[tuple[str, Any]] = []
    for item in _several(value):
        if isinstance(item, Mapping):
            pairs += [(_text(key), each) for key, each in item.items()]
        else:
            key, _, each = _text(item).rpartition("=")
            pairs.append((key.strip(), each.strip()))
    return pairs


def _thresholds(value: object) -> tuple[tuple[str, float], ...]:
    return tuple((label, number(each)) for label, each in _pairs(value))


def _weights(value: object) -> tuple[tuple[str, float], ...]:
    items = [
        each if isinstance(each, Mapping) else _text(each).replace(",", " ").split()
        for each in _several(value)
    ]
    return tuple(pair for each in items for pair in _thresholds(each))


def _percentage(value: object) -> float:
    if not 50 <= (parsed := number(value)) <= 100:
        raise ValueError
    return parsed


def _columns(value: object) -> tuple[tuple[str, str], ...]:
    pairs: list[tuple[str, str]] = []
    for item in _several(value):
        if isinstance(item, Mapping):
            pairs += [(role, _text(name)) for role, names in item.items() for name in _several(names)]
        else:
            role, name = _text(item).split("=", 1)
            pairs.append((role, name))
    return tuple((role.strip().lower(), name) for role, name in pairs)


class Spec(NamedTuple):
    convert: Callable[[Any], object]
    metavar: str
    help: str
    repeats: bool = False

    @property
    def is_flag(self) -> bool:
        return self.convert is _flag


def _option(convert: Callable[[Any], object], metavar: str, help: str, repeats: bool = False) -> Any:
    return field(default=() if repeats else None, metadata={"spec": Spec(convert, metavar, help, repeats)})


@dataclass(frozen=True)
class Options:
    """An option that was not given is None, or empty if it repeats."""

    run: Path | None = None
    card: tuple[tuple[str, str], ...] = ()
    redact: Rules | None = None

    gold: Path | None = _option(typed_path, "FILE", "Gold labels.")
    pred: Path | None = _option(typed_path, "FILE", "Predicted labels.")
    probs: Path | None = _option(typed_path, "FILE", "Class probabilities.")
    text: Path | None = _option(typed_path, "FILE", "The examples' texts.")
    labels: Path | tuple[str, ...] | None = _option(_labels, "FILE", "Class names in order, one a line.")
    ref: tuple[Path, ...] = _option(_paths, "FILE", "References.", repeats=True)
    hyp: Path | None = _option(typed_path, "FILE", "A generator's outputs.")
    src: Path | None = _option(typed_path, "FILE", "A generator's inputs.")
    logprobs: Path | None = _option(typed_path, "FILE", "Token log-probabilities, a sequence a line.")
    with_: tuple[Path, ...] = _option(_paths, "FILE", "A table of more columns.", repeats=True)
    col: tuple[tuple[str, str], ...] = _option(
        _columns, "ROLE=COLUMN", "Set a role, by name or by position from 1.", repeats=True
    )
    header: bool | None = _option(_flag, "", "Whether a table's first row names its columns.")
    sheet: str | None = _option(_text, "NAME", "The sheet of a workbook.")
    task: str | None = _option(_text, "KIND", "The task, if it is not the one detected.")
    format: str | None = _option(_text, "NAME", "The file format, if it is not the one detected.")
    split: str | None = _option(_text, "NAME", "Select a split, or declare which one this is.")
    grade: str | None = _option(
        _text, "NAME", "The metric or scorer of an evaluation log that gives the grade."
    )
    log_filter: str | None = _option(_text, "NAME", "The filter of an lm-evaluation-harness log.")
    log_base: str | None = _option(_text, "e|2|10", "The base of the log-probabilities; e by default.")
    where: str | None = _option(_text, "QUERY", "Only the examples that match.")
    positive: str | None = _option(_text, "LABEL", "The label whose probability a binary score is.")
    threshold: tuple[tuple[str, float], ...] = _option(
        _thresholds, "[LABEL=]X", "A binary threshold, a confidence floor, or one class's own.", repeats=True
    )
    fallback: str | None = _option(_text, "LABEL", "What is predicted under the confidence floor.")
    tune_on: Path | None = _option(
        typed_path, "RUN", "Pick the thresholds on this other run, and apply them here."
    )
    objective: str | None = _option(
        _text,
        "[LABEL:]GOAL",
        "For --tune-on: macro_f1 (the default), f1, fbeta, cost, precision>=X or recall>=X.",
    )
    cost: tuple[tuple[str, float], ...] = _option(
        _thresholds, "GOLD:PRED=X", "What this error costs; 1 by default. * is any class.", repeats=True
    )
    beta: float | None = _option(_positive, "X", "How many times as much as precision F-beta counts recall.")
    bins: int | None = _option(_whole, "N", "Calibration bins; 10 by default.")
    merge: tuple[str, ...] = _option(_texts, "A+B", "Score these classes as one.", repeats=True)
    why: str | None = _option(_text, "TEXT", "The reason for looking at a test split, for its log.")
    tokenize: str | None = _option(_text, "NAME", "BLEU's tokenizer: 13a, intl, zh, char or none.")
    normalize: tuple[str, ...] = _option(
        _steps, "STEP,...", "Before scoring text: lower, punct, nfkc, english.", repeats=True
    )
    bertscore: str | None = _option(_text, "MODEL", "Add BERTScore, with this model: a hub name or a folder.")
    bertscore_layer: int | None = _option(
        _whole, "N", "BERTScore's layer, if it is not the model's usual one."
    )
    error_when: str | None = _option(_text, "QUERY", "What counts as an error.")
    train: Path | None = _option(typed_path, "FILE", "The training examples, for leakage and neighbours.")
    similarity: float | None = _option(
        _percentage, "50..100", "From which similarity a text is a near duplicate; 90 by default."
    )
    against: tuple[Path, ...] = _option(
        _paths, "OTHER", "Another run's predictions, to compare with.", repeats=True
    )
    margin: tuple[tuple[str, float], ...] = _option(
        _thresholds, "SCORE=X", "By how much an example must differ to be better or worse.", repeats=True
    )
    weights: tuple[tuple[str, float], ...] = _option(
        _weights, "METRIC=X,...", "The mix of metrics that ranks several runs.", repeats=True
    )
    corrected: bool | None = _option(_flag, "", "Score against the gold labels as the review corrects them.")
    follow: bool | None = _option(_flag, "", "Keep up with files that are still being written.")
    raw: bool | None = _option(_flag, "", "Turn redaction off.")
    names: bool | None = _option(_flag, "", "Also find people's names, with a model.")
    ascii: bool | None = _option(_flag, "", "Draw with ASCII alone, for terminals without Unicode.")
    review: Path | None = _option(typed_path, "FILE", "Where tags and notes are kept.")

    @classmethod
    def parse(
        cls, values: Mapping[str, object], file: Path | None = None, also_known: Iterable[str] = ()
    ) -> "Options":
        """Options from loosely typed values. `file` is the `run.toml` that holds them, if one does."""
        parsed: dict[str, Any] = {}
        for key, value in values.items():
            name = key.lower().replace("-", "_")
            name = "with_" if name == "with" else name
            if name not in SPECS:
                hint = nearest(key, [*map(public_name, SPECS), *also_known])
                raise WorkbenchError("There is no option {key}.", "{hint}", file=file, key=key, hint=hint)
            if value is None:
                continue
            try:
                parsed[name] = SPECS[name].convert(value)
            except (TypeError, ValueError):
                raise WorkbenchError(
                    "{key} takes {form}, not {value}.",
                    file=file,
                    key=key if file else flag_name(name),
                    form=SPECS[name].metavar or "true or false",
                    value=_several(value),
                ) from None
        return cls(**parsed)

    def over(self, saved: "Options") -> "Options":
        """These options, with the saved ones filling the gaps. Roles are overridden one by one."""
        given = {each.name: getattr(self, each.name) for each in fields(self)}
        roles = {role for role, _ in self.col}
        given["col"] = tuple(pair for pair in saved.col if pair[0] not in roles) + self.col
        return replace(saved, **{name: value for name, value in given.items() if value not in (None, ())})

    def relative_to(self, folder: Path) -> "Options":
        def resolved(value: Any) -> Any:
            if isinstance(value, tuple):
                return tuple(map(resolved, value))
            return folder / value if isinstance(value, Path) else value

        values = {each.name: resolved(getattr(self, each.name)) for each in fields(self)}
        if self.bertscore and os.path.isdir(model := folder / self.bertscore):  # noqa: PTH112 (is_dir fails on a long name)
            values["bertscore"] = str(model)
        return replace(self, **values)

    @property
    def stands_without_run(self) -> bool:
        return bool(self.ref or self.gold or self.logprobs)


SPECS: dict[str, Spec] = {each.name: each.metadata["spec"] for each in fields(Options) if each.metadata}


def public_name(name: str) -> str:
    return name.rstrip("_")


def flag_name(name: str) -> str:
    return "--" + public_name(name).replace("_", "-")
