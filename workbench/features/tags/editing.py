"""Changes to the review that are not about single examples."""

from workbench.core import query
from workbench.core.annotations import tag_name
from workbench.core.selection import Selection
from workbench.core.workspace import Workspace
from workbench.errors import unknown
from workbench.review.records import DESCRIPTION, RULE, SLICE


def existing(workspace: Workspace, name: str) -> str:
    """The tag that someone means, by its name or by how it is shown."""
    tags = workspace.annotations.tagged
    known = {workspace.redactor.text(tag): tag for tag in tags} | {tag: tag for tag in tags}
    if name not in known:
        raise unknown("There is no tag {name}.", name, tags)
    return known[name]


def describe(workspace: Workspace, tag: str, description: str) -> None:
    workspace.annotations.save(DESCRIPTION, {tag_name(tag): description})


def description_of(workspace: Workspace, tag: str) -> str:
    return workspace.annotations.saved(DESCRIPTION).get(tag, "")


def save_rule(selection: Selection, tag: str, text: str) -> None:
    """An empty query forgets the rule. It tags only errors, so `is:error` would just hide what else it matches."""
    words = (word for word in text.split(" ") if word != "is:error")
    _save(selection, RULE, tag, " ".join(words) if _is_plain(text) else text)


def _is_plain(text: str) -> bool:
    return (
        text.strip() != "is:error"
        and not {"not", "or", "and"} & set(text.lower().split())
        and '"' not in text
    )


def save_slice(selection: Selection, name: str, text: str) -> None:
    _save(selection, SLICE, name, text)


def forget_slice(workspace: Workspace, shown_as: str) -> None:
    names = (name for name in workspace.annotations.saved(SLICE) if workspace.redactor.text(name) == shown_as)
    workspace.annotations.save(SLICE, dict.fromkeys(names, ""))


def _save(selection: Selection, kind: str, name: str, text: str) -> None:
    if text.strip():
        query.evaluate(query.parse(text), selection.scope.without_rules())
    selection.workspace.annotations.save(kind, {tag_name(name): text})


def add_starters(workspace: Workspace) -> int:
    """Returns how many of the task's starter tags were not there already."""
    annotations = workspace.annotations
    fresh = {
        tag: about for tag, about in workspace.task.starter_tags.items() if tag not in annotations.tagged
    }
    annotations.save(DESCRIPTION, fresh)
    return len(fresh)


def has_rules(workspace: Workspace) -> bool:
    return bool(workspace.annotations.saved(RULE))


def has_slices(workspace: Workspace) -> bool:
    return bool(workspace.annotations.saved(SLICE))
