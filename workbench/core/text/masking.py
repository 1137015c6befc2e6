"""One example's texts, redacted whole or token by token."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import compress, groupby, product

import numpy as np
from rapidfuzz.distance import Levenshtein

from workbench import apart
from workbench.core.column import Cut
from workbench.core.text.alignment import align, aligned_by
from workbench.core.text.scripts import UNSPACED
from workbench.redaction import Redactor, SafeText, Span, merge, trusted
from workbench.redaction.detectors.cues import FUNCTION_WORDS
from workbench.redaction.policy import Policy
from workbench.redaction.rules import MASKED
from workbench.redaction.spans import overlapping

_DIGIT = re.compile(r"\d")
_NOT_DIGITS = re.compile(r"\D")
_FIGURES = re.compile(r"\d(?:[\s.,()/-]{0,3}\d)*")
_ECHO = 5
_LONG, REMEMBERED = 10_000, 256  # characters, and how many such examples
UNIT = re.compile(rf"[^\W_{UNSPACED}]+|[^\W_]")  # a word, or a letter of a script without spaces
_WORD = re.compile(r"\S+")
_LETTERS = re.compile(r"(?:(?<!\\)|(?![nrt]))[^\W\d_]{2,}")  # without the n of a line break in JSON
_CONTEXT = " context"
OTHER_OUTPUT = "b.hypothesis"
OUTPUTS = ("hypothesis", OTHER_OUTPUT)

Stretch = tuple[int, int]
Spans = Mapping[str, list[Span]]  # by text


class ExampleText:
    """A garbled phone number matches no detector, so a word aligned with a sensitive one is masked too."""

    def __init__(self, raw: Mapping[str, str], redactor: Redactor, context: str = "") -> None:
        """What is hidden in `context`, which is never shown, is hidden in the texts too."""
        self.raw, self.context = raw, context
        self.placeholders = redactor.placeholders()
        self._searched = {**raw, _CONTEXT: context} if context else raw
        search = _remembered if is_long(raw) else _search
        self._detected, spans = search(tuple(self._searched.items()), redactor)
        self.spans = {name: spans[name] for name in raw}
        self.safe = {name: self.placeholders.text(text, self.spans[name]) for name, text in raw.items()}
        self._tokens: dict[tuple[str, ...], list[SafeText]] = {}

    def beside(self, text: str, column: str | None = None) -> SafeText:
        """A note, or a cell of `column`. It may repeat part of a value that the texts hide."""
        redactor = self.placeholders.redactor
        spans = (
            redactor.spans(text)
            if column is None or redactor.raw
            else redactor.policy.cell_spans(column, text)
        )
        if self._detected and text:
            raw = {**self._searched, "": text}
            spans = _with_names_again(raw, _with_echoes(raw, {**self._detected, "": spans}))[""]
        return self.placeholders.text(text, spans)

    def part(self, name: str, start: int, end: int) -> SafeText:
        """Some characters of the text `name`. A hidden value that they touch is replaced whole."""
        text, pieces, at = self.raw[name], list[str](), start
        for span in overlapping(self.spans[name], (start, end)) if start < end else ():
            pieces += text[at : span.start], self.placeholders.of(text, span)
            at = span.end
        return self.placeholders.redactor.harmless("".join(pieces) + text[at:end])

    def tokens(self, name: str, tokens: Sequence[str]) -> list[SafeText]:
        """Tokens cut from the text `name`, with their sensitive parts replaced."""
        if (key := (name, *tokens)) not in self._tokens:
            self._tokens[key] = self._with_respellings_masked(name, tokens, self._located(name, tokens))
        return list(self._tokens[key])

    def _located(self, name: str, tokens: Sequence[str]) -> list[SafeText]:
        text, spans, harmless = self.raw[name], self.spans[name], self.placeholders.redactor.harmless
        shown, stretches = list(map(harmless, tokens)), locate(tokens, text) if spans else []
        for i in touching(spans, stretches):
            (start, end), hits = stretches[i], overlapping(spans, stretches[i])
            marks = "".join(self.placeholders.of(text, span) for span in hits)
            is_whole = text[start:end] == tokens[i]
            before, after = (text[start : hits[0].start], text[hits[-1].end : end]) if is_whole else ("", "")
            shown[i] = trusted(harmless(before) + marks + harmless(after))
        return shown

    def _with_respellings_masked(
        self, name: str, tokens: Sequence[str], shown: list[SafeText]
    ) -> list[SafeText]:
        """A rewriting may spell out a value that the text only came near."""
        redactor, written = self.placeholders.redactor, " ".join(tokens)
        if redactor.raw or "".join(tokens).lower() == "".join(self.raw[name].split()).lower():
            return shown
        if not (new := set(UNIT.findall(written.lower())) - set(UNIT.findall(self.raw[name].lower()))):
            return shown
        # Without the model, which would only guess at such a text.
        spans, start = Policy(redactor.policy.rules).spans(written), 0
        for i, token in enumerate(tokens if spans else ()):
            hits, start = overlapping(spans, (start, start + len(token))), start + len(token) + 1
            if (
                hits
                and shown[i] == redactor.harmless(token)
                and new.intersection(UNIT.findall(token.lower()))
            ):
                shown[i] = self.placeholders.of(written, hits[0])
        return shown


def is_long(raw: Mapping[str, str]) -> bool:
    """Whether an example takes long enough to search that what is found should be kept."""
    return sum(map(len, raw.values())) > _LONG


def touching(spans: Sequence[Span], stretches: Sequence[Stretch]) -> list[int]:
    """The places of the stretches that share a character with one of these merged spans."""
    if not (spans and stretches):
        return []
    (starts, ends), ours = np.array([each[:2] for each in spans]).T, np.array(stretches).T
    found: list[int] = np.flatnonzero(
        ends.searchsorted(ours[0], "right") < starts.searchsorted(ours[1])
    ).tolist()
    return found


def _search(texts: tuple[tuple[str, str], ...], redactor: Redactor) -> tuple[Spans | None, Spans]:
    """What the detectors find, if they find anything, and all that is to be hidden."""
    raw = dict(texts)
    masked = [name for name in raw if redactor.masks(name.removeprefix("b."))]
    found = {name: [] if name in masked else _spans_in(text, redactor) for name, text in texts}
    if detected := found if any(found.values()) else None:
        found = _with_names_again(raw, _with_echoes(raw, found))
    found = found | {name: [Span(0, len(raw[name]), MASKED)] for name in masked if raw[name]}
    spans = dict(found)
    for sides in product(raw, OUTPUTS):
        if sides[0].startswith("reference") and sides[1] in raw and any(found[name] for name in sides):
            for name, more in zip(sides, _counterparts(raw, sides, found), strict=True):
                spans[name] = merge([*spans[name], *more])
    return detected, spans


def _spans_in(text: str, redactor: Redactor) -> list[Span]:
    spans = redactor.spans(str(text))
    if not isinstance(text, Cut):
        return spans
    start, end = len(text.before), len(text.before) + len(text)
    across = overlapping(redactor.spans(text.before + text + text.after), (start, end)) if text else ()
    return merge([*spans, *(Span(max(a, start) - start, min(b, end) - start, kind) for a, b, kind in across)])


@lru_cache(REMEMBERED)
def _remembered(texts: tuple[tuple[str, str], ...], redactor: Redactor) -> tuple[Spans | None, Spans]:
    is_huge = sum(len(text) for _, text in texts) > apart.HUGE and redactor.policy.model is None
    return (
        apart.called(_search, texts, redactor) if is_huge and not redactor.raw else _search(texts, redactor)
    )


def _counterparts(raw: Mapping[str, str], sides: tuple[str, str], found: Spans) -> Iterator[list[Span]]:
    """For a reference and then an output, the words that are aligned with the other's sensitive ones."""
    words = [[match.span() for match in _WORD.finditer(raw[name])] for name in sides]
    steps = align(*(raw[name].split() for name in sides))
    places = [[step.ref for step in steps], [step.hyp for step in steps]]
    hidden = [set(touching(found[name], words[side])) for side, name in enumerate(sides)]
    sensitive = [[at in hidden[side] for at in places[side]] for side in (0, 1)]
    for side, name in enumerate(sides):
        written, gap = raw[name].split(), "ins" if side else "del"
        strays = [
            s.op == gap or (s.op != "match" and at is not None and bool(_DIGIT.search(written[at])))
            for s, at in zip(steps, places[side], strict=True)
        ]
        exposed = compress(places[side], _reach(sensitive[1 - side], strays))
        yield _runs([at for at in exposed if at is not None and at not in hidden[side]], words[side])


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
    """The spans, and each word of a name, and each account, wherever it comes again without its cue."""
    values = [(raw[name][start:end], kind) for name in raw for start, end, kind in found[name]]
    names = [value for value, kind in values if kind == "NAME"]
    # In the same case only, or Will and May would take the verbs with them.
    words = {
        word for name in names for word in _LETTERS.findall(name) if name.islower() or not word.islower()
    }
    words = {
        word for word in words if len(word) > 2 or (word.istitle() and word.lower() not in FUNCTION_WORDS)
    }
    accounts = {value for value, kind in values if kind == "HANDLE" and "_" in value}
    if not (words or accounts):
        return found

    def again(text: str) -> Iterator[Span]:
        yield from (Span(*each.span(), "NAME") for each in _LETTERS.finditer(text) if each[0] in words)
        for account in accounts:
            yield from (Span(*each.span(), "HANDLE") for each in re.finditer(re.escape(account), text))

    return {name: merge([*found[name], *again(text)]) for name, text in raw.items()}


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
    for pattern in (_WORD, UNIT):
        if pattern.findall(text) == tokens:
            return [match.span() for match in pattern.finditer(text)]
    origins = [i for i, character in enumerate(text) if not character.isspace()]
    source, target = (
        "".join(text[i].lower()[0] for i in origins),
        "".join(c.lower()[0] for c in "".join(tokens)),
    )
    if not origins:
        return [(0, 0)] * len(tokens)
    reach: list[Stretch] = []
    for tag, start, end, first, last in aligned_by(
        Levenshtein.opcodes, source, target, score_hint=64
    ).as_list():
        if tag == "equal":
            reach += [(i, i) for i in range(start, end)]
        else:
            reach += [(max(0, start - 1), min(end, len(origins) - 1))] * (last - first)
    stretches, position = [], 0
    for token in tokens:
        stretches.append((origins[reach[position][0]], origins[reach[position + len(token) - 1][1]] + 1))
        position += len(token)
    return stretches if source == target else _widened(stretches, tokens, text)


def _widened(stretches: list[Stretch], tokens: Sequence[str], text: str) -> list[Stretch]:
    """The letters of a respelt word may match those of its neighbours by chance, so whole words are aligned too."""
    old = list(UNIT.finditer(text))
    new = [(i, word) for i, token in enumerate(tokens) for word in UNIT.findall(token)]
    ours, theirs = [each[0].lower() for each in old], [word.lower() for _, word in new]
    done = 0
    for is_match, group in groupby(align(ours, theirs) if old else (), lambda step: step.op == "match"):
        steps = list(group)
        at, done = done, done + sum(step.ref is not None for step in steps)
        after = [step.hyp for step in steps if step.hyp is not None]
        was, now = "".join(ours[at:done]), "".join(theirs[i] for i in after)
        if is_match or was == now:
            continue
        # Words that are only added belong to the word on either side.
        sources = old[at:done] or old[max(0, at - 1) : at + 1]
        first, last = sources[0].start(), sources[-1].end()
        for i in (new[each][0] for each in after):
            start, end = stretches[i]
            if start < first or end > last or len(now) > 2 * len(was):
                stretches[i] = min(start, first), max(end, last)
    return stretches
