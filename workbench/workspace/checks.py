"""Every finding about a selection, the most important first."""

from collections.abc import Iterator

from workbench.errors import Message
from workbench.privacy import Door
from workbench.progress import Progress
from workbench.workspace.advice import Finding, advice
from workbench.workspace.links import Link, Result
from workbench.workspace.selection import Selection


def checks(selection: Selection, door: Door, progress: Progress) -> Iterator[list[Result]]:
    """The list so far, after each search. The quick ones come first."""
    found: list[Finding] = []
    for search in (lambda selection, progress: advice(selection), _leaks):
        found = sorted([*found, *search(selection, progress)], key=lambda each: -each.weight)
        yield [
            {
                "kind": each.kind,
                "text": each.message.render(door),
                "query": Link(each.query, door),
                "sort": each.sort,
            }
            for each in found
        ]


def _leaks(selection: Selection, progress: Progress) -> list[Finding]:
    fields = selection.workspace.fields
    count = int(fields.leaked[selection.rows].sum()) if fields.has_training_texts else 0
    message = Message(
        "{count:,} example(s) are in the train split too, but for case and spacing.", count=count
    )
    return [Finding("leaks", 0.8, message, "is:leaked")] if count else []
