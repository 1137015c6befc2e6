"""Redacting a value that was taken out of one of an example's texts, and so has lost its cue."""

import re

from workbench.core.text.masking import ExampleText
from workbench.redaction import SafeText, Span
from workbench.redaction.redactor import PLACEHOLDER
from workbench.redaction.rules import MASKED

_TELLING = 3  # characters, under which a piece of a hidden value is as likely to be something else


def excerpt(text: ExampleText, source: str, value: str, key: str | None = None) -> SafeText:
    """`value` is from the text named `source`. Its `key` is a cue, as a column's name is."""
    if value and text.placeholders.redactor.masks(source.removeprefix("b.")):
        return hidden_whole(text, value)
    for name, spans in text.spans.items():
        for span in spans if not text.placeholders.redactor.masks(name.removeprefix("b.")) else ():
            hidden, mark = text.raw[name][span.start : span.end], text.placeholders.of(text.raw[name], span)
            if len(value) >= _TELLING and _as_words(value).search(hidden):
                return mark
            value = _as_words(hidden).sub(mark, value)
    return text.beside(value, key)


def counterparts(text: ExampleText, gold: SafeText, output: SafeText) -> tuple[SafeText, SafeText]:
    """A garbled phone number matches no detector, so a value that faces a hidden one is hidden too."""
    if bool(PLACEHOLDER.search(gold)) == bool(PLACEHOLDER.search(output)) or "null" in (gold, output):
        return gold, output
    ours, theirs = (each if PLACEHOLDER.search(each) else hidden_whole(text, each) for each in (gold, output))
    return ours, theirs


def hidden_whole(text: ExampleText, value: str) -> SafeText:
    return text.placeholders.text(value, [Span(0, len(value), MASKED)] if value else [])


def _as_words(phrase: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-zA-Z0-9]){re.escape(phrase)}(?![a-zA-Z0-9])")
