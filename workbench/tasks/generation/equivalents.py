"""Spellings that count as one. Each is rewritten as the first of its set, in references and outputs alike."""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from workbench.core.text.normalizing import Normalizer
from workbench.core.text.scripts import SPACED_LETTER, piece_pattern, pieces
from workbench.errors import Notices, WorkbenchError
from workbench.tasks.generation.phrase_lists import Finder, Phrase, read_lines

Sets = Sequence[Sequence[str]]
_RUN_TOGETHER = re.compile(f"{SPACED_LETTER}{{2}}")


def read_equivalents(path: Path, notices: Notices) -> Sets:
    sets = []
    for number, line in read_lines(path, "--equivalents", notices).items():
        spellings = [" ".join(each.split()) for each in line.split("\t") if each.strip()]
        if len(spellings) < 2:
            has_commas = "," in line and "\t" not in line
            cause = "This line has commas and no tab." if has_commas else "This line has only one spelling."
            remedy = "--equivalents takes the spellings that count as one on a line, with a tab between them."
            raise WorkbenchError(cause, remedy, file=path, line=number)
        sets.append(spellings)
    return sets


def normalizer_with(sets: Sets, steps: Iterable[str]) -> Normalizer:
    """The spellings are normalised as the texts are, so one file serves under any steps."""
    plain = Normalizer(steps)
    if not sets:
        return plain
    written = [[text for each in spellings if (text := plain.one(each).strip())] for spellings in sets]
    return Normalizer(plain.steps, _respelling([each for each in written if len(each) > 1]))


def _respelling(sets: Sets) -> Callable[[str], str]:
    table = _Table([*sets, *_capitalised(sets)])
    # With `okay = ok` and `alright = ok then`, the words `okay then` are a spelling of `alright` too.
    inside = ((each, table.respelt(each, whole=False)) for spellings in sets for each in spellings)
    if not (implied := [pair for pair in inside if pair[0] != pair[1]]):
        return table.respelt
    outer = _Table([*sets, *_capitalised(sets), *implied])
    return lambda text: outer.respelt(table.respelt(text))


def _capitalised(sets: Sets) -> Sets:
    """The sets as they would start a sentence, unless the file has its own word on that."""
    listed = {each for spellings in sets for each in spellings}
    raised = ([each[0].upper() + each[1:] for each in spellings if each[0].islower()] for spellings in sets)
    return [each for each in raised if len(each) > 1 and listed.isdisjoint(each)]


class _Table:
    def __init__(self, sets: Sets) -> None:
        """Sets that share a spelling are one set."""
        spellings = [each for listed in sets for each in listed]
        places: dict[Phrase, int] = {}
        keys = [[tuple(pieces(each)) for each in listed] for listed in sets]
        for at, key in enumerate(each for listed in keys for each in listed):
            places.setdefault(key, at)
        earlier = list(range(len(spellings)))

        def first(key: Phrase) -> int:
            at = places[key]
            while earlier[at] != at:
                at = earlier[at]
            return at

        for listed in keys:
            heads = {first(each) for each in listed}
            for head in heads:
                earlier[head] = min(heads)
        self._firsts = {key: spellings[first(key)] for key in places}
        self._finder = Finder(places)

    def respelt(self, text: str, whole: bool = True) -> str:
        """Without `whole`, a spelling that is all of the text is passed over."""
        cut = pieces(text)
        if not (found := [each for each in self._finder.find(cut) if whole or len(each[1]) < len(cut)]):
            return text
        spans, written, done = [each.span() for each in piece_pattern().finditer(text)], "", 0
        for at, phrase in found:
            if spans[at][0] >= done:
                written = _joined(_joined(written, text[done : spans[at][0]]), self._firsts[phrase])
                done = spans[at + len(phrase) - 1][1]
        return _joined(written, text[done:])


def _joined(left: str, right: str) -> str:
    """Where `%` is respelt, `5%` becomes two words."""
    return f"{left} {right}" if _RUN_TOGETHER.match(left[-1:] + right[:1]) else left + right
