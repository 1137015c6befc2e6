"""From a parsed query to a mask of rows."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from workbench.arrays import Mask
from workbench.core.query.fields import Field
from workbench.core.query.syntax import Comparison, Node, QueryError, Search, State
from workbench.errors import nearest


class Names(Protocol):
    """What the names in a query mean. A second run comes in as more names, such as `b.pred`."""

    @property
    def size(self) -> int: ...

    def field_names(self) -> Sequence[str]: ...

    def field(self, name: str) -> Field | None: ...

    def state_names(self) -> Sequence[str]: ...

    def state(self, name: str) -> Mask: ...

    def texts(self) -> Sequence[Field]:
        """What a bare word searches."""


def evaluate(node: Node, names: Names) -> Mask:
    if isinstance(node, Comparison):
        field = names.field(node.field.text)
        if field is None:
            hint = nearest(node.field.text, names.field_names())
            raise QueryError(
                node.field.position, "there is no field {name}. {hint}", name=node.field.text, hint=hint
            )
        return (
            ~field.compare("=", node.value)
            if node.operator == "!="
            else field.compare(node.operator, node.value)
        )
    if isinstance(node, State):
        if node.name.text not in names.state_names():
            hint = nearest(f"is:{node.name.text}", (f"is:{name}" for name in names.state_names()))
            raise QueryError(
                node.name.position, "there is no state is:{name}. {hint}", name=node.name.text, hint=hint
            )
        return names.state(node.name.text)
    if isinstance(node, Search):
        if not names.texts():
            raise QueryError(node.value.position, "this run has no text to search. Write FIELD=VALUE.")
        return np.asarray(np.logical_or.reduce([text.compare("~", node.value) for text in names.texts()]))
    if node.kind == "not":
        return ~evaluate(node.parts[0], names)
    mask = np.full(names.size, node.kind == "and")
    for part in node.parts:
        (np.logical_and if node.kind == "and" else np.logical_or)(mask, evaluate(part, names), out=mask)
    return mask
