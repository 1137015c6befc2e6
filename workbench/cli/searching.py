"""`slices`, `leaks` and `suspects`, which find errors worth a look."""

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


@click.command(cls=RunCommand)
@run_argument
@click.option(
    "--by", default="", metavar="FIELD", help="A column, label or number. Without it, weak slices are found."
)
@click.option("--save", metavar="NAME", help="Keep --where as a named slice; without --where, forget it.")
@click.option("--clusters", is_flag=True, help="Also group similar errors by their words.")
@metrics_option
@resamples_option
@json_option
@run_options
def slices(
    run: str | None,
    by: str,
    save: str | None,
    clusters: bool,
    metrics: list[str],
    resamples: int,
    as_json: bool,
    options: Options,
) -> None:
    """Print the metrics for each value of a field, or find the slices where errors concentrate.

    \b
    workbench slices predictions.csv
    workbench slices predictions.csv --by length
    """
    from workbench.present.findings import slice_tables
    from workbench.workspace import editing, findings

    selection = select(with_run(options, run))
    if save is not None:
        editing.save_slice(selection, save, options.where or "")
    with shown_progress() as progress:
        result = findings.sliced(
            selection, door_for(selection, as_json), by, metrics, resamples, progress, clusters
        )
    emit_tables(result, lambda: slice_tables(result), as_json, with_queries=False)


@click.command(cls=RunCommand)
@run_argument
@json_option
@run_options
def leaks(run: str | None, as_json: bool, options: Options) -> None:
    """Find examples that the training data gives away. To see a pair aligned, use show.

    \b
    workbench leaks predictions.csv --train train.csv
    """
    from workbench.present.findings import leaked_table, leaks_table
    from workbench.workspace import findings

    selection = select(with_run(options, run))
    with shown_progress() as progress:
        result = findings.leaked(selection, door_for(selection, as_json), progress)
    emit_tables(result, lambda: [leaks_table(result), leaked_table(result["leaks"])], as_json)


@click.command(cls=RunCommand)
@run_argument
@click.option("--top", type=click.IntRange(0), metavar="N", help="Only the first N.")
@json_option
@run_options
def suspects(run: str | None, top: int | None, as_json: bool, options: Options) -> None:
    """List the gold labels that are likely wrong, the likeliest first.

    \b
    workbench suspects predictions.csv --top 10
    """
    from workbench.present.findings import suspects_table
    from workbench.workspace import findings

    selection = select(with_run(options, run))
    with shown_progress() as progress:
        result = findings.suspected(selection, door_for(selection, as_json), top, progress)
    emit_tables(result, lambda: [suspects_table(result)], as_json, with_queries=False)


COMMANDS = (slices, leaks, suspects)
