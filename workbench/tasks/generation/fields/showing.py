"""A field and its values, redacted as their example is."""

from typing import Any, NamedTuple

from workbench.core.text.excerpts import counterparts, excerpt
from workbench.core.text.masking import ExampleText
from workbench.redaction import SafeText, one_line, trusted
from workbench.tasks.generation.fields.diff import Change, Item, name_of, written


class ShownChange(NamedTuple):
    kind: str
    field: SafeText
    gold: SafeText
    output: SafeText


def shown_change(change: Change, text: ExampleText, output: str = "hypothesis") -> ShownChange:
    """Quotes are shown only where they are the difference."""
    values = [each.value for each in (change.gold, change.output) if each]
    quoted = len({type(each) for each in values}) > 1
    key = change.path[-1] if change.path else None

    def side(item: Item | None, source: str) -> SafeText:
        if item is None:
            return trusted("")
        said = _safe(item.value, key, text, source, quoted)
        is_odd = change.gold and change.output and change.gold.is_listed != change.output.is_listed
        return one_line(trusted(f"[{said}]" if item.is_listed and is_odd else said))

    sides = side(change.gold, "reference"), side(change.output, output)
    field = one_line(text.placeholders.redactor.name(name_of(change.path)))
    return ShownChange(change.kind, field, *counterparts(text, *sides))


def _safe(value: Any, key: str | None, text: ExampleText, source: str, quoted: bool) -> str:
    if isinstance(value, dict):
        name = text.placeholders.redactor.name
        return (
            "{" + ", ".join(f"{name(k)}: {_safe(v, k, text, source, quoted)}" for k, v in value.items()) + "}"
        )
    if isinstance(value, list):
        return "[" + ", ".join(_safe(each, key, text, source, quoted) for each in value) + "]"
    if value is None and not text.placeholders.redactor.masks(source.removeprefix("b.")):
        return written(value)
    if not isinstance(value, str):
        return excerpt(text, source, written(value), key)
    return written(str(excerpt(text, source, value, key)), quoted)
