"""`tag`, `tags` and `sample`."""

from pathlib import Path

import click

from workbench.cli.naming import (
    RunCommand,
    json_option,
    run_argument,
    run_options,
    select,
    with_ids,
    with_run,
)
from workbench.cli.printing import complain, door_for, emit, emit_tables
from workbench.errors import WorkbenchError
from workbench.options import Options


@click.command(cls=RunCommand)
@click.option("--add", multiple=True, metavar="TAG", help="Add a tag. Repeats.")
@click.option("--remove", multiple=True, metavar="TAG", help="Remove a tag. Repeats.")
@click.option("--note", metavar="TEXT", help="Set the note; an empty one clears it.")
@click.option("--correct", metavar="LABEL", help="Correct the gold label; an empty one takes that back.")
@click.option(
    "--verdict",
    type=click.Choice(["pass", "fail", ""]),
    metavar="pass|fail",
    help="Whether the output does its job.",
)
@click.option("--seen", is_flag=True, help="Mark as reviewed, with nothing to tag.")
@json_option
@run_options
@with_ids
def tag(
    ids: list[str],
    add: tuple[str, ...],
    remove: tuple[str, ...],
    note: str | None,
    correct: str | None,
    verdict: str | None,
    seen: bool,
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
    from workbench.workspace import correcting, results, sampling

    if not (add or remove or seen) and (note, correct, verdict) == (None, None, None):
        raise WorkbenchError("Nothing was asked for.", "Pass --add TAG, --remove TAG or --note TEXT.")
    if not ids and not (options.where or "").strip():
        raise WorkbenchError("No example was named.", "Give IDs, or --where QUERY.")
    selection = select(options)
    workspace = selection.workspace
    rows = workspace.identity.rows(ids) if ids else selection.rows
    if ids and options.where and selection.mask is not None:
        rows = rows[selection.mask[rows]]
    correction = None if correct is None else correcting.as_stored(workspace, correct)
    seen = seen or (bool(ids) and sampling.touches_queue(workspace, rows))
    changed = workspace.annotations.annotate(
        rows, add, remove, note, correction=correction, verdict=verdict, seen=seen
    )
    review = workspace.door.line(str(workspace.annotations.path))
    result = results.envelope(selection, {"selected": len(rows), "changed": changed, "review": review})
    emit(
        result,
        None if as_json else [Text(f"Changed {changed:,} of {counted(len(rows), 'example')}, in {review}")],
    )


def _pair(text: str, form: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise WorkbenchError("This takes {form}, not {text}.", form=form, text=text)
    return name.strip(), value.strip()


@click.command(cls=RunCommand)
@run_argument
@click.option(
    "--import",
    "sources",
    multiple=True,
    type=Path,
    metavar="FILE",
    help="Merge a review file, another run's review, or an edited export. Repeats.",
)
@click.option("--author", default="", metavar="NAME", help="Whose the imported tags are.")
@click.option(
    "--rename", multiple=True, metavar="OLD=NEW", help="Rename a tag, or merge it into another. Repeats."
)
@click.option("--describe", multiple=True, metavar="TAG=TEXT", help="Say what a tag means. Repeats.")
@click.option("--delete", multiple=True, metavar="TAG", help="Delete a tag from every example. Repeats.")
@click.option(
    "--rule",
    multiple=True,
    metavar="TAG=QUERY",
    help="Tag every error that matches; an empty query forgets the rule. Repeats.",
)
@click.option("--starter", is_flag=True, help="Add a starter set of tags for the task.")
@json_option
@run_options
def tags(
    run: str | None,
    sources: tuple[Path, ...],
    author: str,
    rename: tuple[str, ...],
    describe: tuple[str, ...],
    delete: tuple[str, ...],
    rule: tuple[str, ...],
    starter: bool,
    as_json: bool,
    options: Options,
) -> None:
    """Count the examples that have each tag, after any changes to the tags themselves.

    \b
    workbench tags predictions.csv --rule 'too-short=length<4'
    workbench tags predictions.csv --import colleague.review.sqlite
    """
    from workbench.present.numbers import counted
    from workbench.present.review import tables_of
    from workbench.privacy import own
    from workbench.workspace import editing, importing, results
    from workbench.workspace.starter_tags import add_starters

    selection = select(with_run(options, run))
    workspace, warnings = selection.workspace, []
    if starter:
        add_starters(workspace)
    for source in sources:
        imported = importing.merge_in(selection, source, author)
        warnings += imported.warnings
        complain(own(f"Added {counted(imported.added, 'change')} to the review."), "note")
    for old, new in (_pair(each, "OLD=NEW") for each in rename):
        workspace.annotations.rename(editing.existing(workspace, old), new)
    for each in describe:
        editing.describe(workspace, *_pair(each, "TAG=TEXT"))
    for each in rule:
        editing.save_rule(selection, *_pair(each, "TAG=QUERY"))
    for each in delete:
        workspace.annotations.rename(editing.existing(workspace, each), None)
    result = results.review(workspace.select(), door_for(selection, as_json), warnings)
    emit_tables(result, lambda: tables_of(result), as_json, with_queries=False)


@click.command(cls=RunCommand)
@run_argument
@click.option("--size", type=click.IntRange(1), default=100, metavar="N", help="100 by default.")
@click.option("--seed", type=click.IntRange(0), default=0, metavar="N", help="0 by default.")
@json_option
@run_options
def sample(run: str | None, size: int, seed: int, as_json: bool, options: Options) -> None:
    """Draw a random queue of errors, or of --where, to review. It replaces the last queue, and prints its IDs.

    \b
    workbench sample predictions.csv --size 50
    """
    from rich.text import Text

    from workbench.privacy import one_line
    from workbench.workspace import results, sampling, tallies

    selection = select(with_run(options, run))
    sampling.draw(selection.but(opened="" if options.where else sampling.OF_ERRORS), size, seed)
    drawn = tallies.sample(selection, door_for(selection, as_json)) or {}
    emit(
        results.envelope(selection, drawn),
        None if as_json else (Text(one_line(each)) for each in drawn["ids"]),
    )


COMMANDS = (tag, tags, sample)
