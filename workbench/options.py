"""The options that name a run, and the way a task declares more. They serve commands, `run.toml` and `load`."""

import glob
import math
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from workbench.errors import WorkbenchError, nearest
from workbench.redaction.rules import Rules

CONLL_SUFFIXES = (".conll", ".conllu", ".conll03", ".iob", ".iob2", ".bio", ".bioes", ".bmes")
# The extensions that make a file worth offering. Its format is still told from its content.
SUFFIXES = {
    ".csv",
    ".tsv",
    ".jsonl",
    ".ndjson",
    ".json",
    ".parquet",
    ".arrow",
    ".feather",
    ".xlsx",
    ".eval",
    ".arff",
    ".npz",
}
# The files that count in a folder of transcripts.
TRANSCRIPT_SUFFIXES = (".txt", ".text", ".lab", ".ref", ".hyp", ".srt", ".vtt", ".stm", ".ctm")
# The names that lm-evaluation-harness and Inspect give their logs.
LOG_NAME = re.compile(
    r".+\.eval|(samples_.+_\d{4}-\d\d-\d\dT.+\.jsonl|\d{4}-\d\d-\d\dT[\d+-]+_.+_\w{22}\.json)(\.\w+)?"
)


def as_text(value: object) -> str:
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


def as_paths(value: object) -> tuple[Path, ...]:
    return tuple(map(typed_path, _several(value)))


def _labels(value: Any) -> Path | tuple[str, ...]:
    return typed_path(value) if isinstance(value, str | os.PathLike) else tuple(map(str, value))


def number(value: object) -> float:
    """A finite number as someone typed it, with a decimal point or comma."""
    parsed = float(as_text(value).replace(",", "."))
    if not math.isfinite(parsed):
        raise ValueError
    return parsed


def metric_list(typed: Sequence[str] | str | None) -> Sequence[str]:
    """Commas or spaces part the names. Only commas do where there is a label, which may hold spaces."""
    if not isinstance(typed, str):
        return typed or ()
    return [name for each in typed.split(",") for name in ([each.strip()] if ":" in each else each.split())]


def as_whole(value: object) -> int:
    if (parsed := int(as_text(value))) < 0:
        raise ValueError
    return parsed


def as_texts(value: object) -> tuple[str, ...]:
    return tuple(map(as_text, _several(value)))


def _pairs(value: object) -> list[tuple[str, Any]]:
    """`KEY=VALUE` items or a mapping. An item with no key gets the empty one."""
    pairs: list[tuple[str, Any]] = []
    for item in _several(value):
        if isinstance(item, Mapping):
            pairs += [(as_text(key), each) for key, each in item.items()]
        else:
            key, _, each = as_text(item).rpartition("=")
            pairs.append((key.strip(), each.strip()))
    return pairs


def as_numbers_by_name(value: object) -> tuple[tuple[str, float], ...]:
    return tuple((label, number(each)) for label, each in _pairs(value))


def _weights(value: object) -> tuple[tuple[str, float], ...]:
    items = [each if isinstance(each, Mapping) else metric_list(as_text(each)) for each in _several(value)]
    return tuple(pair for each in items for pair in as_numbers_by_name(each))


def _named_patterns(value: object) -> tuple[tuple[str, Path], ...]:
    """A path may hold = itself, as in `lr=0.1/seed=*`, so what matches files as it stands has no name."""
    found: list[tuple[str, Path]] = []
    for item in _several(value):
        if isinstance(item, Mapping):
            found += [(as_text(name), path) for name, each in item.items() for path in as_paths(each)]
            continue
        name, equals, pattern = (typed := os.fspath(item)).partition("=")
        is_named = equals and "/" not in name and not glob.glob(typed)  # noqa: PTH207 (it may be absolute)
        found.append((name.strip(), typed_path(pattern)) if is_named else ("", typed_path(typed)))
    return tuple(found)


def _percentage(value: object) -> float:
    if not 50 <= (parsed := number(value)) <= 100:
        raise ValueError
    return parsed


def _columns(value: object) -> tuple[tuple[str, str], ...]:
    pairs: list[tuple[str, str]] = []
    for item in _several(value):
        if isinstance(item, Mapping):
            pairs += [(role, as_text(name)) for role, names in item.items() for name in _several(names)]
        else:
            role, name = as_text(item).split("=", 1)
            pairs.append((role, name))
    return tuple((role.strip().lower(), name) for role, name in pairs)


def _encoding(value: object) -> str:
    try:
        "".encode(name := as_text(value))
    except LookupError:
        raise ValueError from None
    return name


def one_of(*choices: str) -> Callable[[object], str]:
    def convert(value: object) -> str:
        if (text := as_text(value)) not in choices:
            raise ValueError
        return text

    return convert


class NameOrFolder(str):
    """A model's name on a hub, unless there is a folder of that name beside `run.toml`."""


def _name_or_folder(value: Any) -> NameOrFolder:
    if not (name := os.fspath(value)).strip() or "\0" in name:
        raise ValueError
    return NameOrFolder(name)


class Spec(NamedTuple):
    convert: Callable[[Any], object]
    metavar: str
    help: str
    repeats: bool = False
    is_shared: bool = True  # with the runs that this one is compared with
    refusal: str = ""  # for the tasks that do not declare the option; without one, they ignore it
    picks_task: bool = False  # Giving it says that the task is the one which declares it.
    takes: str = ""  # the values that exist, where `metavar` does not say

    @property
    def is_flag(self) -> bool:
        return self.convert is _flag


T = TypeVar("T")
WRONG_TASK = "{flag} does not apply to a {task} run. If that is a wrong guess at the task, pass --task."


def option(convert: Callable[[Any], object], metavar: str, help: str, **traits: Any) -> Any:
    """A field of `Options`, or of a task's own dataclass of options. The traits are those of `Spec`."""
    spec = Spec(convert, metavar, help, **traits)
    return field(default=() if spec.repeats else None, metadata={"spec": spec})


def specs_of(options: type) -> dict[str, Spec]:
    return {each.name: each.metadata["spec"] for each in fields(options) if each.metadata}


@dataclass(frozen=True)
class Options:
    """An option that was not given is None, or empty if it repeats."""

    run: Path | None = None
    card: tuple[tuple[str, str], ...] = ()

    redact: Rules | None = None
    shown_metrics: tuple[str, ...] = ()  # on screen, in place of the headline
    of_tasks: tuple[tuple[str, Any], ...] = ()  # those that tasks declare and that were given, by name

    gold: Path | None = option(typed_path, "FILE", "Gold labels.")
    pred: Path | None = option(typed_path, "FILE", "Predicted labels.")
    probs: Path | None = option(typed_path, "FILE", "Class probabilities.")
    text: Path | None = option(typed_path, "FILE", "The examples' texts.")
    labels: Path | tuple[str, ...] | None = option(
        _labels, "FILE", "Class names in order: one a line, or typed as A,B."
    )
    ref: tuple[Path, ...] = option(as_paths, "FILE", "References, or a folder of them.", repeats=True)
    hyp: Path | None = option(typed_path, "FILE", "A generator's outputs, or a folder of them.")
    src: Path | None = option(typed_path, "FILE", "A generator's inputs.")
    logprobs: Path | None = option(typed_path, "FILE", "Token log-probabilities, a sequence a line.")
    with_: tuple[Path, ...] = option(as_paths, "FILE", "A table of more columns.", repeats=True)
    col: tuple[tuple[str, str], ...] = option(
        _columns,
        "ROLE=COLUMN",
        "Say which column is which, such as gold=label. COLUMN is a name, a position from 1, a.path or A+B.",
        repeats=True,
    )
    header: bool | None = option(_flag, "", "Whether a table's first row names its columns.")
    encoding: str | None = option(
        _encoding, "CODEC", "The encoding of the text files, such as cp1251.", takes="the name of an encoding"
    )
    sheet: str | None = option(as_text, "NAME", "The sheet of a workbook.")
    task: str | None = option(as_text, "KIND", "The task, if it is not the one detected.")
    format: str | None = option(as_text, "NAME", "The file format, if it is not the one detected.")
    split: str | None = option(as_text, "NAME", "Select a split, or declare which one this is.")
    grade: str | None = option(
        as_text, "NAME", "The metric or scorer of an evaluation log that gives the grade."
    )
    log_filter: str | None = option(as_text, "NAME", "The filter of an lm-evaluation-harness log.")
    log_base: str | None = option(
        one_of("e", "2", "10"), "e|2|10", "The base of the log-probabilities; e by default."
    )
    where: str | None = option(
        as_text, "QUERY", "Only the examples that match, such as 'lang=de length<10'.", is_shared=False
    )
    why: str | None = option(as_text, "TEXT", "The reason for looking at a test split, for its log.")
    error_when: str | None = option(as_text, "QUERY", "What counts as an error, such as 'wer>0.2'.")
    train: Path | None = option(
        typed_path,
        "FILE",
        "The training examples, with which more causes and leaks are found.",
        is_shared=False,
    )
    similarity: float | None = option(
        _percentage, "50..100", "From which similarity a text is a near duplicate; 90 by default."
    )
    embed: bool | None = option(
        _flag, "", "Compare texts by meaning, with a sentence encoder.", is_shared=False
    )
    encoder: str | None = option(
        _name_or_folder, "NAME|FOLDER", "Another ONNX sentence encoder; implies --embed.", is_shared=False
    )
    embeddings: Path | None = option(
        typed_path, "FILE", "Your own vector for each example, as .npy or a table.", is_shared=False
    )
    against: tuple[Path, ...] = option(
        as_paths,
        "OTHER",
        "Another run's predictions, or a glob, to compare with.",
        repeats=True,
        is_shared=False,
    )
    seeds: tuple[tuple[str, Path], ...] = option(
        _named_patterns, "[NAME=]GLOB", "These runs are seeds of one system.", repeats=True, is_shared=False
    )
    margin: tuple[tuple[str, float], ...] = option(
        as_numbers_by_name,
        "SCORE=X",
        "By how much an example must differ to be better or worse.",
        repeats=True,
    )
    weights: tuple[tuple[str, float], ...] = option(
        _weights, "METRIC=X,...", "The mix of metrics that ranks several runs.", repeats=True
    )
    corrected: bool | None = option(
        _flag, "", "Score against the gold labels as the review corrects them.", is_shared=False
    )
    follow: bool | None = option(_flag, "", "Keep up with files that are still being written.")
    raw: bool | None = option(_flag, "", "Turn redaction off.")
    names: bool | None = option(_flag, "", "Find more of people's names, with a model.")
    show_names: bool | None = option(_flag, "", "Show people's names, and hide the rest as usual.")
    ascii: bool | None = option(_flag, "", "Draw with ASCII alone, for terminals without Unicode.")
    review: Path | None = option(typed_path, "FILE", "Where tags and notes are kept.", is_shared=False)

    @classmethod
    def parse(
        cls,
        values: Mapping[str, object],
        file: Path | None = None,
        also_known: Iterable[str] = (),
        specs: Mapping[str, Spec] | None = None,
    ) -> "Options":
        """Options from loosely typed values. `file` is the `run.toml` that holds them, if one does."""

        specs = specs or SPECS
        parsed: dict[str, Any] = {}
        for key, value in values.items():
            name = key.lower().replace("-", "_")
            name = "with_" if name == "with" else name
            if name not in specs:
                hint = nearest(key, [*map(public_name, specs), *also_known])
                raise WorkbenchError("There is no option {key}.", "{hint}", file=file, key=key, hint=hint)
            if value is None:
                continue
            try:
                parsed[name] = specs[name].convert(value)
            except (TypeError, ValueError):
                raise WorkbenchError(
                    "{key} takes {form}, not {value}.",
                    file=file,
                    key=key if file else flag_name(name),
                    form=specs[name].takes or specs[name].metavar or "true or false",
                    value=_several(value),
                ) from None
        return cls().but(**parsed)

    def but(self, **changes: Any) -> "Options":
        """These options with some changed, whether they are general or a task's."""
        general = {each.name: changes.pop(each.name) for each in fields(self) if each.name in changes}
        of_tasks = sorted((dict(self.of_tasks) | changes).items())
        return replace(
            self, **general, of_tasks=tuple(pair for pair in of_tasks if pair[1] not in (None, ()))
        )

    def of(self, declared: type[T]) -> T:
        """A task's dataclass of options, with the values that were given."""
        return declared(**{name: value for name, value in self.of_tasks if name in specs_of(declared)})

    @property
    def given(self) -> dict[str, Any]:
        general = {each.name: getattr(self, each.name) for each in fields(self) if each.name != "of_tasks"}
        return {name: value for name, value in general.items() if value not in (None, ())} | dict(
            self.of_tasks
        )

    def over(self, saved: "Options") -> "Options":
        """These options, with the saved ones filling the gaps. Roles are overridden one by one."""
        roles = {role for role, _ in self.col}
        col = tuple(pair for pair in saved.col if pair[0] not in roles) + self.col
        return saved.but(**self.given | {"col": col})

    def relative_to(self, folder: Path) -> "Options":
        def resolved(value: Any) -> Any:
            if isinstance(value, tuple):
                return tuple(map(resolved, value))
            if isinstance(value, NameOrFolder) and os.path.isdir(folder / value):  # noqa: PTH112 (is_dir fails on a long name)
                return str(folder / value)
            return folder / value if isinstance(value, Path) else value

        return self.but(**{name: resolved(value) for name, value in self.given.items()})

    @property
    def stands_without_run(self) -> bool:
        return bool(self.ref or self.gold or self.logprobs)


SPECS = specs_of(Options)


def public_name(name: str) -> str:
    return name.rstrip("_")


def flag_name(name: str) -> str:
    return "--" + public_name(name).replace("_", "-")
