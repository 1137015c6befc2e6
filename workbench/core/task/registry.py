"""Tasks by name. They are listed without being imported, so that a command starts without NumPy."""

from collections.abc import Iterable, Mapping
from inspect import get_annotations
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

from workbench.options import SPECS, Options, Spec, specs_of

if TYPE_CHECKING:
    from workbench.core.task.task import Task


class Entry(NamedTuple):
    task: str  # as module:Class
    options: str = ""  # the same, for a dataclass whose fields are made with `option`

    @property
    def specs(self) -> dict[str, Spec]:
        return specs_of(resolve_name(self.options)) if self.options else {}

    @property
    def headings(self) -> dict[str, str]:
        """For each option, its heading in --help: the `HEADING` of the class that declares it."""
        classes = resolve_name(self.options).__mro__[:-1] if self.options else ()
        return {name: vars(each).get("HEADING", "") for each in classes for name in get_annotations(each)}


class Registry(dict[str, Entry]):
    @property
    def specs(self) -> dict[str, Spec]:
        """The general options, and then every task's."""
        return SPECS | {name: spec for entry in self.values() for name, spec in entry.specs.items()}

    def picked_by(self, options: Options) -> str | None:
        """The task that these options name, or that one of them implies."""
        given = dict(options.of_tasks)
        implied = (
            task
            for task, entry in self.items()
            for name, spec in entry.specs.items()
            if spec.picks_task and name in given
        )
        return options.task or next(implied, None)

    def parse(
        self, values: Mapping[str, object], file: Path | None = None, also_known: Iterable[str] = ()
    ) -> Options:
        return Options.parse(values, file, also_known, self.specs)

    def load(self) -> "dict[str, type[Task]]":
        """Import the tasks, and make their metrics known by name."""
        from workbench.core.metrics.metric import METRICS

        tasks = {name: resolve_name(entry.task) for name, entry in self.items()}
        for task in tasks.values():
            METRICS.add(task.metrics, task.metric_patterns)
        return tasks
