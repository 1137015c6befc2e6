"""An example's texts as they are scored, and the redaction of pieces of them."""

from collections.abc import Sequence
from itertools import groupby

from rapidfuzz.distance import Postfix, Prefix

from workbench.core.example import Example
from workbench.core.text.masking import ExampleText
from workbench.redaction import SafeText, trusted
from workbench.tasks.generation.scored import Generated


def scored_text(scored: Generated, example: Example, name: str) -> str:
    """One of the example's texts, normalised and not redacted."""
    return scored.rewritten(example.text.raw[name]).strip()


def scored_tokens(scored: Generated, example: Example, name: str) -> list[str]:
    """The same text as the tokenizer cuts it."""
    return scored.task.tokenizer.one(scored.rewritten(example.text.raw[name]))


def references_of(scored: Generated, example: Example) -> list[str]:
    """The names of the references that this example has."""
    present = scored.parallel.present[:, example.row]
    return [name for name, has in zip(scored.task.references, present, strict=True) if has]


def masks(text: ExampleText, name: str, written: str) -> dict[int, SafeText]:
    """The placeholder for each character of `written` that must not show. That is `name`, maybe normalised.

    Whole words go to the redactor, since it could not tell where a lone letter of a rewritten text came from.
    """
    redactor, words = text.placeholders.redactor, written.split()
    hidden: dict[int, SafeText] = {}
    end = 0
    for word, shown in zip(words, text.tokens(name, words), strict=True):
        gap, start = end, written.index(word, end)
        end = start + len(word)
        if shown == word or shown == redactor.harmless(word):
            continue
        head = Prefix.similarity(word, shown[: shown.index("[")])
        tail = Postfix.similarity(word[head:], shown[shown.rindex("]") + 1 :])
        mark = trusted(shown[head : len(shown) - tail])
        # The spaces inside a value would give away how its digits are grouped.
        first = gap if not head and hidden.get(gap - 1) == mark else start + head
        hidden |= dict.fromkeys(range(first, end - tail), mark)
    return hidden


def safe(text: ExampleText, written: str, hidden: dict[int, SafeText], places: range) -> SafeText:
    """A stretch of `written`, given its masks."""
    harmless = text.placeholders.redactor.harmless
    if not hidden:
        return harmless(written[places.start : places.stop])
    runs = groupby(places, hidden.get)
    return trusted("".join(mark or harmless("".join(written[i] for i in run)) for mark, run in runs))


def cut(text: ExampleText, name: str, written: str, ends: Sequence[int]) -> list[SafeText]:
    """`written` in the pieces that end at `ends`. These may be parts of words, or empty."""
    hidden, pieces, start = masks(text, name, written), [], 0
    for end in ends:
        pieces.append(safe(text, written, hidden, range(start, end)))
        start = max(start, end)
    return pieces
