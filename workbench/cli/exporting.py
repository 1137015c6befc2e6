"""`export`."""

from pathlib import Path

import click

from workbench.cli.completion import files
from workbench.cli.naming import (
    RunCommand,
    json_option,
    run_argument,
    run_options,
    select,
    sort_option,
    with_run,
)
from workbench.cli.printing import emit
from workbench.options import Options


@click.command(cls=RunCommand)
@run_argument
@click.option(
    "-o",
    "--output",
    required=True,
    type=Path,
    metavar="FILE",
    help="The extension sets the format.",
    shell_complete=files,
)
@click.option("--all", "everything", is_flag=True, help="Add the correct examples.")
@click.option("--no-text", is_flag=True, help="Leave the texts out.")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
@sort_option
@json_option
@run_options
def export(
    run: str | None,
    output: Path,
    everything: bool,
    no_text: bool,
    force: bool,
    sort: str,
    as_json: bool,
    options: Options,
) -> None:
    """Write the errors, with their tags and notes, to csv, tsv, jsonl, parquet, xlsx, md or html.

    \b
    workbench export predictions.csv --where 'tag=sarcasm' -o sarcasm.csv
    """
    from rich.text import Text

    from workbench.export import export as write
    from workbench.present.numbers import counted
    from workbench.workspace import results

    selection = select(with_run(options, run)).but(sort=sort)
    door = selection.workspace.door
    count = write(selection, output, everything=everything, texts=not no_text, force=force)
    path = door.line(str(output))
    body = {"path": path, "rows": count, "redacted": not door.raw, "signature": results.signature(selection)}
    done = (
        f"Wrote {counted(count, 'example' if everything else 'error')} to {path}"
        + ", not redacted" * door.raw
    )
    emit(results.envelope(selection, body), None if as_json else [Text(done)])


COMMANDS = (export,)
