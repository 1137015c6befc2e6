"""Examples in full: on screen, and as the `show` command prints them."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import partial

from rich.text import Text

from workbench.arrays import Ints
from workbench.core.display import palette
from workbench.core.display.figure import Figure, Page
from workbench.core.example import Example
from workbench.core.selection import Selection
from workbench.core.task.analysis import Output
from workbench.features.causes.account import Account
from workbench.features.causes.evidence import evidence_for
from workbench.features.causes.search import Causes, account_if_ready, account_of
from workbench.features.examples.every_run import every_output, output_lines
from workbench.features.examples.records import examples, record_of
from workbench.features.leakage.nearby import in_training, nearby
from workbench.progress import Progress
from workbench.redaction import Redactor, one_line


def example_figure(selection: Selection, example: Example, lens: str = "") -> Figure:
    """An example's detail, through `lens` if the task has it. Slow for some lenses."""
    task, training = selection.task, in_training(selection, example)
    account = account_if_ready(selection)
    evidence = evidence_for(account, example) if account else example.evidence
    example = replace(example, evidence=evidence, listed_by=selection.state.query)
    lens = lens if lens in task.lenses else next(iter(task.lenses), "")
    figure = task.detail(selection.scored, example, nearby(training, example) if training else None, lens)
    outputs = every_output(selection, example)
    return figure.between([], [partial(output_lines, outputs)]) if outputs else figure


def _prepared(selection: Selection, rows: Ints) -> Account | None:
    """A few examples of a large run do not wait for the causes of all."""
    selection.workspace.prepare(Progress())
    is_wanted = selection.errors[rows].any() and selection.workspace.extension(Causes).is_quick
    return account_of(selection) if is_wanted else account_if_ready(selection)


def shown_in_full(selection: Selection, rows: Ints, redactor: Redactor) -> list[dict[str, object]]:
    account, found = _prepared(selection, rows), []
    for example in examples(selection, rows, redactor, account=account):
        full = {
            **record_of(selection, example),
            "is_error": example.is_error,
            **selection.task.explained(selection.scored, example),
        }
        if account:
            full["cause_evidence"] = [each._asdict() for each in evidence_for(account, example)]
        if outputs := every_output(selection, example):
            full["runs"] = outputs
        if training := in_training(selection, example):
            full["training"] = {key: each for key, each in asdict(training).items() if key != "unseen_spans"}
        found.append(full)
    return found


def example_lines(selection: Selection, rows: Ints, width: int) -> Iterator[Text]:
    _prepared(selection, rows)
    for example in examples(selection, rows, selection.workspace.redactor):
        first = example_figure(selection, example)
        yield Text(" · ".join(filter(None, [f"── {one_line(example.id)}", first.summary])), palette.KEY)
        for figure in (first, *selection.task.other_details(selection.scored, example)):
            yield from (*Page(figure.blocks, width), Text())


def show_output(selection: Selection, rows: Ints, redactor: Redactor, as_data: bool) -> Output:
    """The examples as data or as lines. Each form is slow, so only one is made."""
    values = {"examples": shown_in_full(selection, rows, redactor)} if as_data else {}
    return Output(values, lines=partial(example_lines, selection, rows))
