"""The results file beside lm-evaluation-harness's samples. Only it has the model, and which metrics are better low."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from workbench.errors import WorkbenchError
from workbench.readers.compression import unpacked
from workbench.readers.formats.logs.records import Record, read_document
from workbench.readers.sheet import Reading
from workbench.readers.source import read_source

SAMPLES = re.compile(r"samples_(?P<task>.+)_(?P<time>\d{4}-\d\d-\d\dT[\d.:-]*\d)")
_JSON = re.compile(r"\.json(\.gz|\.zst|\.bz2)?$")
# For when there is no results file: the harness's own metrics, whose direction does not vary.
_TOXICITY = "perspective_api_toxicity_score"
_LOWER = {_TOXICITY, "pct_stereotype", "pct_male_preferred", "pct_female_preferred", "pct_invalid"}
_HIGHER = re.compile(r"(^|_)(acc|accuracy|em|f1|match|pass|bleu|rouge|chrf)(?![a-z]{2})", re.IGNORECASE)

_Tasks = dict[str, dict[str, bool]]  # for each task and metric, whether higher is better


@dataclass(frozen=True)
class Directions:
    higher_is_better: Mapping[str, bool]

    @property
    def lower(self) -> set[str]:
        return {name for name, is_higher in self.higher_is_better.items() if not is_higher}

    def note_if_unknown(self, name: str | None, reading: Reading) -> None:
        if name is not None and name not in self.higher_is_better and not _HIGHER.search(name):
            reading.notices.guess(
                "A high {name} is taken to be good. If lower is better, the harness's results file "
                "must be beside the samples and say so in higher_is_better.",
                name=name,
            )


def directions(file: str, metrics: Collection[str], reading: Reading) -> Directions:
    known = {name: False for name in metrics if name in _LOWER or (name == "score" and _TOXICITY in metrics)}
    samples = Path(file)
    named = SAMPLES.match(samples.name)
    spaced = "_" + samples.name.replace(".", "_")
    stated: list[dict[str, bool]] = []
    for path in _results_files(samples, named["time"] if named else None):
        tasks = _tasks_in(path, reading)
        if named:
            stated.append(tasks.get(named["task"], {}))
        else:
            # A renamed file may still name its task. Otherwise any task with its metrics could be the one.
            fitting = [task for task in tasks if set(metrics) <= set(tasks[task])]
            mentioned = sorted((task for task in tasks if f"_{task}_" in spaced), key=len)
            stated += [tasks[task] for task in mentioned[-1:] or fitting]
    for name in metrics:
        if len(said := {each[name] for each in stated if name in each}) == 1:
            known[name] = said.pop()
    return Directions(known)


def model_of(samples: Path, time: str | None, reading: Reading) -> str | None:
    """The model that the run's own results name, with its revision, since checkpoints share a name."""
    paths = [path for path in _results_files(samples, time) if time is None or time in path.name]
    if len(paths) != 1:
        return None
    try:
        results = _document(paths[0], reading)
        name, given = results.get("model_name", str), results.child("config").get("model_args", str, dict)
    except WorkbenchError:
        return None
    settings = given if isinstance(given, dict) else dict(re.findall(r"(\w+)=([^,]*)", given or ""))
    name = name or settings.get("pretrained")
    return (
        name if not name or settings.get("revision") in (None, "main") else f"{name}@{settings['revision']}"
    )


def _document(path: Path, reading: Reading) -> Record:
    return read_document(unpacked(read_source(path, reading.progress), reading.progress))


def _results_files(samples: Path, time: str | None) -> list[Path]:
    """The run's own file, whose name --output_path may have set, or else those of the folder's other runs."""
    try:
        beside = sorted(samples.parent.iterdir()) if samples.is_file() else []
        paths = [path for path in beside if _JSON.search(path.name) and path != samples and path.is_file()]
    except OSError:
        return []
    own = [
        path for path in paths if time and time in path.name and not path.name.startswith(("samples_", "."))
    ]
    return own or [path for path in paths if path.name.startswith("results")]


def _tasks_in(path: Path, reading: Reading) -> _Tasks:
    try:
        return _tasks(_document(path, reading))
    except WorkbenchError:
        reading.notices.warn(
            "{file} cannot be read as the harness's results, so it does not say whether lower is better.",
            file=path,
        )
        return {}


def _tasks(results: Record) -> _Tasks:
    configs, summary = results.child("configs"), results.child("higher_is_better")
    tasks = {}
    for task in {**configs.fields, **summary.fields}:
        # Older versions have no summary, and state it only in each task's config.
        listed = configs.child(task).items("metric_list", "metric")
        said = {str(each.fields.get("metric")): each.fields.get("higher_is_better") for each in listed}
        said |= summary.child(task).fields
        tasks[task] = {name: value for name, value in said.items() if isinstance(value, bool)}
    return tasks
