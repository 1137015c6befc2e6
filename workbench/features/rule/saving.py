"""Writing the rule in force to a file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from workbench.core.selection import Selection
from workbench.core.task.capabilities import LABELS, RULES
from workbench.errors import Message, WorkbenchError
from workbench.features.export import unkeyed
from workbench.features.export.files import written

_HEADING = "# A decision rule. To score a run by it: workbench RUN --use-rule THIS_FILE\n"
_HIDDEN = Message(
    "Some labels are written as their pseudonyms. For a rule that production can read, pass --raw."
)


def as_toml(rule: Mapping[str, Any]) -> str:
    import tomlkit

    return _HEADING + tomlkit.dumps(rule)


def save_rule(selection: Selection, path: Path, force: bool) -> list[Message]:
    """It returns what the user should know of the file."""
    if path.suffix.lower() != ".toml" or path.name.lower() == "run.toml":
        raise WorkbenchError("A rule is saved as a .toml file, other than run.toml.", file=path)
    redactor = selection.workspace.redactor.for_data()
    rule = selection.task.need(RULES).rule(selection, redactor)
    notices = [unkeyed.NOTICE] if unkeyed.in_texts([rule], redactor) else []
    with written(selection.workspace, path, force) as draft:
        draft.write_text(as_toml(rule) + "".join(f"\n# {each.template}\n" for each in notices), "utf-8")
    return [_HIDDEN, *notices] if rule["labels"] != list(selection.task.need(LABELS).labels) else notices
