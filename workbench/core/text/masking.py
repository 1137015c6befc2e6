"""One example's texts, redacted whole or token by token."""

import re
from collections.abc import Mapping, Sequence
from itertools import product

from rapidfuzz.distance import Levenshtein

from workbench.core.text.alignment import align
from workbench.redaction import Redactor, SafeText, Span, merge, trusted
from workbench.redaction.rules import MASKED
from workbench.redaction.spans import overlapping

_DIGIT = re.compile(r"\d")
_NOT_DIGITS = re.compile(r"\D")
_FIGURES = re.compile(r"\d(?:[\s.,()/-]{0,3}\d)*")
_ECHO = 5
_WORD = re.compile(r"\S+")
_LETTERS = re.compile(r"[^\W\d_]{3,}")
OTHER_OUTPUT = "b.hypothesis"
OUTPUTS = ("hypothesis", OTHER_OUTPUT)

Stretch = tuple[int, int]


class ExampleText:
    """A garbled phone number matches no detector, so a word aligned with a sensitive one is masked too."""

    def __init__(self, raw: Mapping[str, str], redactor: Redactor) -> None:
        self.raw = raw
        self.placeholders = redactor.placeholders()
        found = {
            name: [] if redactor.masks(name.removeprefix("b.")) else redactor.spans(text)
            for name, text in raw.items()
        }
        self._detected = found if any(found.values()) else None
        if self._detected:
            found = _with_names_again(raw, _with_echoes(raw, found))
        found = found | {
            name: [Span(0, len(text), MASKED)]
            for name, text in raw.items()
            if text and redactor.masks(name.removeprefix("b."))
        }
        self.spans = dict(found)
        for name, output in product(raw, OUTPUTS):
            if name.startswith("reference") and output in raw and (found[name] or found[output]):
                self._mask_counterparts(name, output, found)
        self.safe = {name: self.placeholders.text(text, self.spans[name]) for name, text in raw.items()}

    def _mask_counterparts(self, reference: str, output: str, found: Mapping[str, list[Span]]) -> None:
        sides = reference, output
        words = [[match.span() for match in _WORD.finditer(self.raw[name])] for name in sides]
        steps = align(*(self.raw[name].split() for name in sides))
        places = [[step.ref for step in steps], [step.hyp for step in steps]]
        sensitive = [
            [at is not None and bool(overlapping(found[name], words[side][at])) for at in places[side]]
            for side, name in enumerate(sides)
        ]
        for side, name in enumerate(sides):
            written = ["" if at is None else self.raw[name][slice(*words[side][at])] for at in places[side]]
            gap = "ins" if side else "del"
            strays = [
                s.op == gap or (s.op != "match" and bool(_DIGIT.search(w)))
                for s, w in zip(steps, written, strict=True)
            ]
            exposed = _reach(sensitive[1 - side], strays)
            masked = [
                at
                for i, at in enumerate(places[side])
                if at is not None and exposed[i] and not sensitive[side][i]
            ]
            self.spans[name] = merge([*self.spans[name], *_runs(masked, words[side])])

    def beside(self, text: str, column: str | None = None) -> SafeText:
        """A note, or a cell of `column`. It may repeat part of a value that the texts hide."""
        redactor = self.placeholders.redactor
        spans = (
            redactor.spans(text)
            if column is None or redactor.raw
            else redactor.policy.cell_spans(column, text)
        )
        if self._detected and text:
            raw = {**self.raw, "": text}
            spans = _with_names_again(raw, _with_echoes(raw, {**self._detected, "": spans}))[""]
        return self.placeholders.text(text, spans)

    def tokens(self, name: str, tokens: Sequence[str]) -> list[SafeText]:
        """Tokens cut from the text `name`, with their sensitive parts replaced."""
        text, spans, redactor = self.raw[name], self.spans[name], self.placeholders.redactor
        if not spans:
            return [redactor.harmless(token) for token in tokens]
        shown = []
        for token, (start, end) in zip(tokens, locate(tokens, text), strict=True):
            if hits := overlapping(spans, (start, end)):
                marks = "".join(self.placeholders.of(text, span) for span in hits)
                before, after = (
                    (text[start : hits[0].start], text[hits[-1].end : end])
                    if text[start:end] == token
                    else ("", "")
                )
                shown.append(trusted(redactor.harmless(before) + marks + redactor.harmless(after)))
            else:
                shown.append(redactor.harmless(token))
        return shown


def _with_echoes(raw: Mapping[str, str], found: Mapping[str, list[Span]]) -> dict[str, list[Span]]:
    """The spans, and wherever else in the example a good part of their digits comes again."""
    values = {
        _NOT_DIGITS.sub("", raw[name][start:end]): kind for name in raw for start, end, kind in found[name]
    }
    parts = {digits[i : i + _ECHO] for digits in values for i in range(len(digits) - _ECHO + 1)}
    spans = {}
    for name, text in raw.items():
        runs = [(run.span(), _NOT_DIGITS.sub("", run[0])) for run in _FIGURES.finditer(text)]
        echoes = [
            Span(*stretch, values.get(digits, MASKED))
            for stretch, digits in runs
            if not overlapping(found[name], stretch)
            and any(digits[i : i + _ECHO] in parts for i in range(len(digits)))
        ]
        spans[name] = merge([*found[name], *echoes])
    return spans


def _with_names_again(raw: Mapping[str, str], found: dict[str, list[Span]]) -> dict[str, list[Span]]:
    """The spans, and each word of a name wherever it comes again without its cue."""
    names = [raw[name][start:end] for name in raw for start, end, kind in found[name] if kind == "NAME"]
    # In the same case only, or Will and May would take the verbs with them.
    words = {
        word for name in names for word in _LETTERS.findall(name) if name.islower() or not word.islower()
    }
    if not words:
        return found
    again = {
        name: [each for each in _LETTERS.finditer(text) if each[0] in words] for name, text in raw.items()
    }
    return {
        name: merge([*found[name], *(Span(*each.span(), "NAME") for each in again[name])]) for name in raw
    }


def _reach(sensitive: Sequence[bool], strays: Sequence[bool]) -> list[bool]:
    """The sensitive columns and the extra words or figures that touch them: `jo at example dot com` faces one word."""
    reached = list(sensitive)
    for order in (range(1, len(strays)), range(len(strays) - 2, -1, -1)):
        for i in order:
            reached[i] |= strays[i] and reached[i - order.step]
    return reached


def _runs(positions: Sequence[int], words: Sequence[Stretch]) -> list[Span]:
    """One span for each run of neighbouring words."""
    spans: list[Span] = []
    for i, at in enumerate(positions):
        start = spans.pop().start if i and positions[i - 1] == at - 1 else words[at][0]
        spans.append(Span(start, words[at][1], MASKED))
    return spans


def locate(tokens: Sequence[str], text: str) -> list[Stretch]:
    """Where in `text` each token came from. A token that was rewritten gets all that it may stand for."""
    origins = [i for i, character in enumerate(text) if not character.isspace()]
    source, target = (
        "".join(text[i].lower()[0] for i in origins),
        "".join(c.lower()[0] for c in "".join(tokens)),
    )
    if not origins:
        return [(0, 0)] * len(tokens)
    reach: list[Stretch] = []
    for tag, start, end, first, last in Levenshtein.opcodes(source, target).as_list():
        if tag == "equal":
            reach += [(i, i) for i in range(start, end)]
        else:
            reach += [(max(0, start - 1), min(end, len(origins) - 1))] * (last - first)
    stretches, position = [], 0
    for token in tokens:
        stretches.append((origins[reach[position][0]], origins[reach[position + len(token) - 1][1]] + 1))
        position += len(token)
    return stretches
