"""Whether an export holds pseudonyms that can be traced back by trying every likely value."""

from collections.abc import Iterable

from workbench.arrays import Ints
from workbench.core.selection import Selection
from workbench.core.task.capabilities import ENTITIES, LABELS
from workbench.errors import Message
from workbench.redaction import Redactor
from workbench.redaction.pseudonyms import UNKEYED
from workbench.redaction.team_key import VARIABLE, team_key

NOTICE = Message(
    "Its pseudonyms are not keyed, so anyone can test a guess at the value behind one. "
    f"To key them, set ${VARIABLE}."
)


def in_texts(texts: Iterable[object], redactor: Redactor) -> bool:
    return _may_be_unkeyed(redactor) and any(UNKEYED.search(str(each)) for each in texts)


def in_rows(selection: Selection, rows: Ints, redactor: Redactor) -> bool:
    """It is known before any row is written, as some formats say it first."""
    if not len(rows) or not _may_be_unkeyed(redactor):
        return False
    workspace = selection.workspace
    labelling, entities = workspace.task.get(LABELS), workspace.task.get(ENTITIES)
    names = [*(labelling.columns if labelling else ()), *(entities.types if entities else ())]
    texts = [*map(redactor.name, names), *workspace.annotations.notes.values()]
    return in_texts(texts, redactor) or workspace.identity.hides_any(rows, redactor)


def _may_be_unkeyed(redactor: Redactor) -> bool:
    return not redactor.raw and team_key() is None
