"""The commands that print what the screen would."""

from typing import TYPE_CHECKING

import click

from workbench.cli.arguments import (
    Call,
    first_option,
    json_option,
    metrics_option,
    resamples_option,
    run_command,
    sort_option,
    top_option,
)
from workbench.cli.printing import emit, width
from workbench.tasks import TASKS

if TYPE_CHECKING:
    from workbench.core.task.analysis import Output

_SHOWN_UNASKED = 20


@run_command(
    click.option("--full", is_flag=True, help="Print every metric, class and finding, and the run card."),
    metrics_option,
    resamples_option,
)
def report(call: Call, full: bool, metrics: list[str], resamples: int) -> "Output":
    """Print a page: the score, the causes of the errors and the worst classes.

    \b
    workbench report predictions.csv
    workbench report predictions.csv --threshold 0.7 --json
    """
    from workbench.features.report.page import report_page
    from workbench.features.report.result import report_data

    if call.as_json:
        return report_data(call.selection, call.redactor, metrics, resamples, call.progress)
    return report_page(call.selection, call.redactor, metrics, resamples, call.progress, full)


@run_command(sort_option, first_option, takes_ids=True)
def show(call: Call, sort: str, top: int | None) -> "Output":
    """Print examples in full, the worst first unless IDs are given.

    \b
    workbench show predictions.csv test-3 test-6
    workbench show --ref ref.txt --hyp hyp.txt --where 'edits>2' --sort -wer --top 5
    """
    from workbench.features.examples.detail import show_output

    selection = call.selection.but(sort=sort)
    if not (call.ids or call.options.where or call.as_json) and top is None and selection.n > _SHOWN_UNASKED:
        top = _SHOWN_UNASKED
        call.notes.append(f"These are the first {top} of {selection.n:,} examples. For more, pass --top N.")
    rows = selection.workspace.identity.rows(call.ids)[:top] if call.ids else selection.listing.page(0, top)
    return show_output(selection, rows, call.redactor, call.as_json)


@run_command(top_option)
def confusions(call: Call, top: int) -> "Output":
    """Print what is most often taken for what.

    \b
    workbench confusions predictions.csv --top 5
    """
    from workbench.features.report.result import confusions_output

    return confusions_output(call.selection, call.redactor, top, call.progress)


@run_command(
    click.option("--of", "field", default="", metavar="FIELD", help="Any number that each example has.")
)
def scores(call: Call, field: str) -> "Output":
    """Print a per-example score's histogram, and its rank correlation with every other.

    \b
    workbench scores --ref ref.txt --hyp hyp.txt --with ratings.csv --of rating
    """
    from workbench.features.scores.tables import scores_output

    return scores_output(call.selection, call.redactor, field, call.progress)


@run_command()
def log(call: Call) -> "Output":
    """List the looks at a test split, and the thresholds tried on it.

    \b
    workbench log predictions.csv --split test
    """
    from workbench.features.checks.looks import looks_output

    call.is_look = False
    return looks_output(call.selection, call.redactor)


@click.command()
@click.argument("metric")
@json_option
def explain(metric: str, as_json: bool) -> None:
    """Print a metric's card: its bounds, what it rewards and where it misleads.

    \b
    workbench explain macro_f1
    """
    from workbench.core.envelope import SCHEMA
    from workbench.features.report.cards import metric_card

    TASKS.load()
    card = metric_card(metric)
    emit({"schema": SCHEMA, **card._asdict(), "warnings": []}, None if as_json else card.lines(width()))


COMMANDS = (report, show, confusions, scores, log, explain)
