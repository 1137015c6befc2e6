"""`compare` and `check`, which say whether a run is better, or good enough."""

import click

from workbench.cli.naming import (
    RunCommand,
    json_option,
    metrics_option,
    resamples_option,
    run_argument,
    run_options,
    select,
    with_run,
)
from workbench.cli.printing import door_for, emit_tables, shown_progress
from workbench.options import Options

FAILED = 1


@click.command(cls=RunCommand)
@run_argument
@metrics_option
@resamples_option
@json_option
@run_options
def compare(run: str | None, metrics: list[str], resamples: int, as_json: bool, options: Options) -> None:
    """Compare a run (a) with others (b), example by example.

    \b
    workbench compare old.csv --against new.csv
    workbench compare --ref ref.txt --hyp one.txt --against two.txt --against three.txt --weights bleu=2,chrf=1
    """
    from workbench.present.comparison import tables_of
    from workbench.workspace import findings

    selection = select(with_run(options, run))
    with shown_progress() as progress:
        result = findings.compared(selection, door_for(selection, as_json), metrics, resamples, progress)
    emit_tables(result, lambda: tables_of(result), as_json, with_queries=False)


@click.command(cls=RunCommand)
@run_argument
@click.option("--require", "required", multiple=True, metavar="METRIC>=X", help="A bound to meet. Repeats.")
@click.option("--by", default="", metavar="FIELD", help="Hold every group of this field to it too.")
@metrics_option
@resamples_option
@json_option
@run_options
def check(
    run: str | None,
    required: tuple[str, ...],
    by: str,
    metrics: list[str],
    resamples: int,
    as_json: bool,
    options: Options,
) -> None:
    """Exit with 1 if a requirement fails, or if the run is significantly worse than --against.

    \b
    workbench check predictions.csv --require 'macro_f1>=0.8' --by language
    workbench check new.csv --against baseline.csv
    """
    from workbench.present.findings import gate_table
    from workbench.workspace import comparison, gate, results

    selection = select(with_run(options, run))
    judged = gate.judged(selection, door_for(selection, as_json), required, by, metrics, resamples)
    on_test = [comparison.ON_TEST] * selection.workspace.compares_on_test
    emit_tables(results.envelope(selection, judged, on_test), lambda: [gate_table(judged)], as_json)
    if not judged["passed"]:
        click.get_current_context().exit(FAILED)


COMMANDS = (compare, check)
