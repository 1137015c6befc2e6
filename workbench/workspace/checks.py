"""Every finding about a selection, the most important first."""

from collections.abc import Iterator

from workbench.errors import Message
from workbench.privacy import Door
from workbench.progress import Progress
from workbench.tasks.generation import Generated
from workbench.workspace import wording
from workbench.workspace.advice import Finding, advice
from workbench.workspace.links import Link, Result
from workbench.workspace.selection import Selection

_MUCH_FORMATTING = 0.05


def checks(selection: Selection, door: Door, progress: Progress) -> Iterator[list[Result]]:
    """The list so far, after each search. The quick ones come first."""
    found: list[Finding] = []
    for search in (lambda selection, progress: advice(selection), _outputs, _leaks):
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


def _outputs(selection: Selection, progress: Progress) -> list[Finding]:
    outcome, door = selection.outcome, selection.workspace.door
    if not (isinstance(outcome, Generated) and outcome.task.is_parallel and outcome.task.grades is None):
        return []
    found = [
        Finding(
            each["flag"],
            0.3 + 0.3 * each["count"] / selection.n,
            Message("{count:,} output(s) {meaning}.", count=each["count"], meaning=each["meaning"]),
            each["query"],
        )
        for each in wording.flags(selection, door, progress)
        if each["count"] and each["flag"] != "formatting"
    ]
    share = wording.formatting(selection, progress)["share"] or 0
    if share >= _MUCH_FORMATTING and not selection.state.rule.normalize:
        text = "{share:.0%} of the word edits are only case, punctuation or spacing. Try --normalize lower,punct."
        found.append(Finding("formatting", 0.3 + share / 2, Message(text, share=share), "is:formatting"))
    return found
