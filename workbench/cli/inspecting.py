"""The commands that print what the screen would."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from workbench.cli import printing
from workbench.cli.naming import (
    RunCommand,
    json_option,
    metrics_option,
    resamples_option,
    run_argument,
    run_options,
    select,
    sort_option,
    top_option,
    with_ids,
    with_run,
)
from workbench.options import Options
from workbench.privacy import one_line, own
from workbench.progress import Progress

if TYPE_CHECKING:
    from rich.text import Text

    from workbench.arrays import Ints
    from workbench.workspace import Selection

_SHOWN_UNASKED = 20


@click.command(cls=RunCommand)
@run_argument
@metrics_option
@resamples_option
@json_option
@run_options
def report(run: str | None, metrics: list[str], resamples: int, as_json: bool, options: Options) -> None:
    """Print a run's metrics.

    \b
    workbench report predictions.csv --threshold 0.7 --json
    """
    from workbench.present.report import report_lines
    from workbench.workspace import results

    selection = select(with_run(options, run))
    with printing.shown_progress() as progress:
        result = results.report(
            selection, metrics, resamples, printing.door_for(selection, as_json), progress, with_ids=as_json
        )
    printing.emit(result, None if as_json else report_lines(result, printing.width()))


@click.command(cls=RunCommand)
@sort_option
@click.option("--top", type=click.IntRange(0), metavar="N", help="Only the first N.")
@json_option
@run_options
@with_ids
def show(ids: list[str], sort: str, top: int | None, as_json: bool, options: Options) -> None:
    """Print examples in full, the worst first unless IDs are given.

    \b
    workbench show predictions.csv test-3 test-6
    workbench show --ref ref.txt --hyp hyp.txt --where 'edits>2' --sort -wer --top 5
    """
    from workbench.workspace import results

    selection = select(options).but(sort=sort)
    workspace = selection.workspace
    if not (ids or options.where or as_json) and top is None and selection.n > _SHOWN_UNASKED:
        top = _SHOWN_UNASKED
        printing.complain(
            own(f"These are the first {top} of {selection.n:,} examples. For more, pass --top N."), "note"
        )
    rows = workspace.identity.rows(ids)[:top] if ids else selection.listing.page(0, top)
    if as_json:
        printing.emit(results.shown(selection, rows, workspace.door.for_data()), None)
    else:
        printing.emit(results.envelope(selection, {}), _example_lines(selection, rows))


def _example_lines(selection: "Selection", rows: "Ints") -> Iterator["Text"]:
    from rich.text import Text

    from workbench.present import palette
    from workbench.present.example import example_lines
    from workbench.workspace.examples import examples

    selection.workspace.prepare(Progress())
    for example in examples(selection, rows, selection.workspace.door):
        yield Text(f"── {one_line(example.id)}", palette.KEY)
        yield from example_lines(selection, example, printing.width())
        yield Text()


@click.command(cls=RunCommand)
@run_argument
@top_option
@json_option
@run_options
def confusions(run: str | None, top: int, as_json: bool, options: Options) -> None:
    """Print what is most often taken for what.

    \b
    workbench confusions predictions.csv --top 5
    """
    from workbench.present.confusions import tables_of
    from workbench.workspace import results

    selection = select(with_run(options, run))
    result = results.confused(selection, printing.door_for(selection, as_json), top)
    printing.emit_tables(result, lambda: tables_of(result), as_json, with_queries=False)


@click.command(cls=RunCommand)
@run_argument
@json_option
@run_options
def log(run: str | None, as_json: bool, options: Options) -> None:
    """List the looks at a test split, and the thresholds tried on it.

    \b
    workbench log predictions.csv --split test
    """
    from workbench.present.scores import log_table
    from workbench.workspace import results

    selection = select(with_run(options, run), is_look=False)
    result = results.test_log(selection, printing.door_for(selection, as_json))
    printing.emit_tables(result, lambda: [log_table(result)], as_json, with_queries=False)


@click.command()
@click.argument("metric")
@json_option
def explain(metric: str, as_json: bool) -> None:
    """Print a metric's card: its bounds, what it rewards and where it misleads.

    \b
    workbench explain macro_f1
    """
    from rich.text import Text

    from workbench.present import palette
    from workbench.present.scores import card, card_lines
    from workbench.workspace.results import SCHEMA

    found = card(metric)
    lines = [Text(found["title"], palette.STRONG), *card_lines(found, printing.width())]
    printing.emit({"schema": SCHEMA, **found, "warnings": []}, None if as_json else lines)


@click.command(cls=RunCommand)
@run_argument
@click.option("--of", "field", default="", metavar="FIELD", help="Any number that each example has.")
@json_option
@run_options
def scores(run: str | None, field: str, as_json: bool, options: Options) -> None:
    """Print a per-example score's histogram, and its rank correlation with every other.

    \b
    workbench scores --ref ref.txt --hyp hyp.txt --with ratings.csv --of rating
    """
    from workbench.present.spread import agreement_table, histogram_table
    from workbench.workspace import results

    selection = select(with_run(options, run))
    result = results.scores(selection, printing.door_for(selection, as_json), field)
    printing.emit_tables(
        result,
        lambda: [histogram_table(result), agreement_table(result["field"], result["agreement"])],
        as_json,
        with_queries=False,
    )


COMMANDS = (report, show, confusions, scores, log, explain)
