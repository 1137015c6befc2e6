"""An example's texts as they are scored, and the way from pieces of them to the door."""

from collections.abc import Sequence
from itertools import groupby

from rapidfuzz.distance import Postfix, Prefix

from workbench.privacy import Cleared, own
from workbench.tasks.generation import Generated
from workbench.workspace.examples import Example
from workbench.workspace.masking import ExampleText


def scored_text(outcome: Generated, example: Example, name: str) -> str:
    """Normalised, and not cleared."""
    return outcome.normalizer.one(example.text.raw[name]).strip()


def words_of(outcome: Generated, example: Example, name: str) -> list[str]:
    return scored_text(outcome, example, name).split()


def references_of(outcome: Generated, example: Example) -> list[str]:
    """The names of those that this example has."""
    present = outcome.parallel.present[:, example.row]
    return [name for name, has in zip(outcome.task.references, present, strict=True) if has]


def masks(text: ExampleText, name: str, written: str) -> dict[int, Cleared]:
    """The placeholder for each character of `written` that must not show. That is `name`, maybe normalised.

    Whole words go to the door, since it could not tell where a lone letter of a rewritten text came from.
    """
    door, words = text.placeholders.door, written.split()
    hidden: dict[int, Cleared] = {}
    end = 0
    for word, shown in zip(words, text.tokens(name, words), strict=True):
        gap, start = end, written.index(word, end)
        end = start + len(word)
        if shown == word or shown == door.harmless(word):
            continue
        head = Prefix.similarity(word, shown[: shown.index("[")])
        tail = Postfix.similarity(word[head:], shown[shown.rindex("]") + 1 :])
        mark = own(shown[head : len(shown) - tail])
        # The spaces inside a value would give away how its digits are grouped.
        first = gap if not head and hidden.get(gap - 1) == mark else start + head
        hidden |= dict.fromkeys(range(first, end - tail), mark)
    return hidden


def cleared(text: ExampleText, written: str, hidden: dict[int, Cleared], places: range) -> Cleared:
    """A stretch of `written`, given its masks."""
    harmless = text.placeholders.door.harmless
    if not hidden:
        return harmless(written[places.start : places.stop])
    runs = groupby(places, hidden.get)
    return own("".join(mark or harmless("".join(written[i] for i in run)) for mark, run in runs))


def cut(text: ExampleText, name: str, written: str, ends: Sequence[int]) -> list[Cleared]:
    """`written` in the pieces that end at `ends`. These may be parts of words, or empty."""
    hidden, pieces, start = masks(text, name, written), [], 0
    for end in ends:
        pieces.append(cleared(text, written, hidden, range(start, end)))
        start = max(start, end)
    return pieces
