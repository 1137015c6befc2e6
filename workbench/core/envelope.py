"""What every result says besides its own keys: the schema, the guesses, the warnings and the signature."""

from typing import TypedDict

from workbench.core.metrics.jackknife import SEED
from workbench.core.selection import Selection
from workbench.core.task.analysis import Output
from workbench.core.test_split_log import EXPLORATORY
from workbench.errors import Message
from workbench.redaction import SafeText
from workbench.version import VERSION

SCHEMA = 1


class Envelope(TypedDict):
    schema: int
    exploratory: bool
    guesses: list[SafeText]
    warnings: list[SafeText]


def envelope(selection: Selection, output: Output) -> Envelope:
    workspace, redactor = selection.workspace, selection.workspace.redactor
    is_exploratory = workspace.test_log.is_exploratory(selection.state.settings)
    warnings = [
        *([EXPLORATORY] if is_exploratory else []),
        *workspace.warnings,
        *([] if selection.n else [Message("No example matches the query.")]),
        *output.warnings,
    ]
    return {
        "schema": SCHEMA,
        "exploratory": bool(output.values.get("exploratory")) or is_exploratory,
        "guesses": [guess.render(redactor) for guess in workspace.run.notices.guesses],
        "warnings": [warning.render(redactor) for warning in warnings],
    }


def as_data(selection: Selection, output: Output) -> dict[str, object]:
    """What `--json` prints and the API returns."""
    return {"schema": SCHEMA, **output.values, **envelope(selection, output)}


def signature(selection: Selection, resamples: int = 0, is_compared: bool = False) -> SafeText:
    workspace = selection.workspace
    run = workspace.run
    parts = {
        "task": run.task,
        "split": run.split,
        "where": selection.state.filter,
        **workspace.task.signature(selection.state.settings),
        "weight": "weight" in run.columns and run.columns["weight"].name,
        "exploratory": workspace.test_log.is_exploratory(selection.state.settings) and "yes",
        "corrections": len(workspace.corrections),
        "error-when": selection.state.settings.error_when,
        "intervals": resamples and "jackknife",
        "sign-flips": is_compared and resamples and f"{resamples},seed={SEED}",
        "group": resamples and "group" in run.columns and run.columns["group"].name,
        "version": VERSION,
    }
    return workspace.redactor.line("|".join(f"{name}:{value}" for name, value in parts.items() if value))
