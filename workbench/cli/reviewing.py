"""`tag`, `tags` and `export`."""

from pathlib import Path

import click

from workbench.cli.naming import RunCommand, json_option, run_options, select, sort_option, with_ids, with_run
from workbench.cli.printing import emit
from workbench.errors import WorkbenchError
from workbench.options import Options


@click.command(cls=RunCommand)
@click.option("--add", multiple=True, metavar="TAG", help="Add a tag. Repeats.")
@click.option("--remove", multiple=True, metavar="TAG", help="Remove a tag. Repeats.")
@click.option("--note", metavar="TEXT", help="Set the note; an empty one clears it.")
@json_option
@run_options
@with_ids
def tag(
    ids: list[str],
    add: tuple[str, ...],
    remove: tuple[str, ...],
    note: str | None,
    as_json: bool,
    options: Options,
) -> None:
    """Tag examples or write notes on them, by ID or by --where.

    \b
    workbench tag predictions.csv test-3 test-6 --add sarcasm
    workbench tag predictions.csv --where 'is:error length<4' --add too-short
    """
    from rich.text import Text

    from workbench.present.numbers import counted
    from workbench.workspace import results

    if not (add or remove) and note is None:
        raise WorkbenchError("Nothing was asked for.", "Pass --add TAG, --remove TAG or --note TEXT.")
    if not ids and not (options.where or "").strip():
        raise WorkbenchError("No example was named.", "Give IDs, or --where QUERY.")
    selection = select(options)
    workspace = selection.workspace
    rows = workspace.identity.rows(ids) if ids else selection.rows
    if ids and options.where and selection.mask is not None:
        rows = rows[selection.mask[rows]]
    changed = workspace.annotations.annotate(rows, add, remove, note)
    review = workspace.door.line(str(workspace.annotations.path))
    result = results.envelope(selection, {"selected": len(rows), "changed": changed, "review": review})
    emit(
        result,
        None if as_json else [Text(f"Changed {changed:,} of {counted(len(rows), 'example')}, in {review}")],
    )


@click.command(cls=RunCommand)
@click.argument("run", required=False)
@json_option
@run_options
def tags(run: str | None, as_json: bool, options: Options) -> None:
    """Count the examples that have each tag."""
    from rich.text import Text

    from workbench.present.lines import table
    from workbench.workspace import results

    selection = select(with_run(options, run))
    door = selection.workspace.door
    result = results.tag_counts(selection, door.for_data() if as_json else door)
    rows = [[name, f"{each['count']:,}", f"{each['errors']:,}"] for name, each in result["tags"].items()]
    lines = table([["tag", "examples", "errors"], *rows]) if rows else [Text("There are no tags.")]
    emit(result, None if as_json else lines)


@click.command(cls=RunCommand)
@click.argument("run", required=False)
@click.option(
    "-o", "--output", required=True, type=Path, metavar="FILE", help="The extension sets the format."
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
    """Write the errors, with their tags and notes, to CSV, TSV or JSON Lines.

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


COMMANDS = (tag, tags, export)
