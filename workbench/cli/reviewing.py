"""The commands of the review: `tag`, `tags`, `sample` and `export`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from workbench.cli.arguments import (
    Call,
    Decorator,
    force_option,
    run_command,
    sort_option,
    top_option,
)
from workbench.cli.completion import files
from workbench.errors import WorkbenchError
from workbench.redaction import one_line

if TYPE_CHECKING:
    from workbench.core.task.analysis import Output


@run_command(
    click.option("--add", multiple=True, metavar="TAG", help="Add a tag. Repeats."),
    click.option("--remove", multiple=True, metavar="TAG", help="Remove a tag. Repeats."),
    click.option("--note", metavar="TEXT", help="Set the note; an empty one clears it."),
    click.option("--correct", metavar="LABEL", help="Correct the gold label; an empty one takes that back."),
    click.option(
        "--label",
        type=click.Choice(["keep", "drop", ""]),
        metavar="keep|drop",
        help="The gold label is right, or the example should go.",
    ),
    click.option(
        "--cause",
        metavar="KIND",
        help="Overrule the cause, or one of several as OLD=NEW; an empty one takes that back.",
    ),
    click.option("--reject", metavar="TAG", help="Suggest this tag for it no more."),
    click.option(
        "--verdict",
        type=click.Choice(["pass", "fail", ""]),
        metavar="pass|fail",
        help="Whether the output does its job.",
    ),
    click.option("--seen", is_flag=True, help="Mark as reviewed, with nothing to tag."),
    click.option("--words", "phrase", metavar="TEXT", help="Tag only these words of it."),
    click.option("--span", metavar="START:END", help="Tag only these characters of it."),
    click.option("--edit", type=int, metavar="N", help="Tag only its Nth edit or span error."),
    click.option(
        "--in", "field", metavar="NAME", help="The text that the part is of; the output by default."
    ),
    click.option(
        "--severity",
        type=click.Choice(["minor", "major", "critical"], case_sensitive=False),
        metavar="minor|major|critical",
        help="Of the part, or of the whole text if none is named; minor by default.",
    ),
    takes_ids=True,
)
def tag(
    call: Call,
    add: Sequence[str],
    remove: Sequence[str],
    note: str | None,
    correct: str | None,
    label: str | None,
    cause: str | None,
    reject: str | None,
    verdict: str | None,
    seen: bool,
    **part: Any,
) -> "Output":
    """Tag examples or write notes on them, by ID or by --where.

    \b
    workbench tag predictions.csv test-3 test-6 --add sarcasm
    workbench tag predictions.csv --where 'is:error length<4' --add too-short
    workbench tag translations.jsonl 12 --add wrong-term --words 'river bank' --severity major
    """
    from workbench.core.display.numbers import counted
    from workbench.core.task.analysis import said
    from workbench.features.causes.search import overruling
    from workbench.features.tags import correcting, editing, parts, sampling

    if not (add or remove or seen or reject) and {note, correct, label, cause, verdict} == {None}:
        raise WorkbenchError("Nothing was asked for.", "Pass --add TAG, --remove TAG or --note TEXT.")
    if correct and label:
        raise WorkbenchError(
            "A label is corrected, kept or dropped.", "Pass --correct or --label, and not both."
        )
    if not call.ids and not (call.options.where or "").strip():
        raise WorkbenchError("No example was named.", "Give IDs, or --where QUERY.")
    selection, workspace = call.selection, call.selection.workspace
    rows = workspace.identity.rows(call.ids) if call.ids else selection.rows
    if call.ids and call.options.where and selection.mask is not None:
        rows = rows[selection.mask[rows]]
    correction = None if correct is None else correcting.as_stored(workspace, correct)
    cause = cause and overruling(selection, rows, cause)
    on_parts = 0
    if any(each is not None for each in part.values()):
        on_parts, add, remove = parts.tag_named_part(selection, rows.tolist(), add, remove, **part), (), ()
    if reject:
        workspace.annotations.reject(rows, editing.existing(workspace, reject))
    seen = seen or (bool(call.ids) and sampling.touches_queue(workspace, rows))
    changed = workspace.annotations.annotate(
        rows,
        add,
        remove,
        note,
        correction=correction,
        verdict=verdict,
        cause=cause,
        label_check=label,
        seen=seen,
    )
    changed = len(rows) if reject else max(changed, on_parts)
    review = workspace.shown_review_path
    values = {"selected": len(rows), "changed": changed, "review": review}
    return said(values, f"Changed {changed:,} of {counted(len(rows), 'example')}, in {review}")


def _pair(text: str, form: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise WorkbenchError("This takes {form}, not {text}.", form=form, text=text)
    return name.strip(), value.strip()


def _repeated(flag: str, metavar: str, help: str) -> Decorator:
    return click.option(flag, multiple=True, metavar=metavar, help=f"{help} Repeats.")


@run_command(
    _repeated("--import", "FILE", "Merge a review file, another run's review, or an edited export."),
    click.option("--author", default="", metavar="NAME", help="Whose the imported tags are."),
    _repeated("--rename", "OLD=NEW", "Rename a tag, or merge it into another."),
    _repeated("--describe", "TAG=TEXT", "Say what a tag means."),
    _repeated("--delete", "TAG", "Delete a tag from every example."),
    _repeated("--rule", "TAG=QUERY", "Tag every error that matches; an empty query forgets the rule."),
    click.option("--suggest", metavar="TAG", help="List more errors like those that have this tag."),
    top_option,
    click.option("--starter", is_flag=True, help="Add a starter set of tags for the task."),
)
def tags(
    call: Call, author: str, starter: bool, suggest: str | None, top: int, **changes: Sequence[str]
) -> "Output":
    """Count the examples that have each tag, after any changes to the tags themselves.

    \b
    workbench tags predictions.csv --rule 'too-short=length<4'
    workbench tags predictions.csv --suggest sarcasm
    workbench tags predictions.csv --import colleague.review.sqlite
    """
    from workbench.core.display.numbers import counted
    from workbench.core.selection import Selection
    from workbench.features.tags import editing, importing, suggesting, tables

    workspace, warnings = call.selection.workspace, []
    if starter or suggest or any(changes.values()):
        workspace.annotations.require()
    if starter:
        editing.add_starters(workspace)
    for source in changes["import"]:
        imported = importing.merge_in(call.selection, Path(source), author)
        warnings += imported.warnings
        call.notes.append(f"Added {counted(imported.added, 'change')} to the review.")
    for old, new in (_pair(each, "OLD=NEW") for each in changes["rename"]):
        workspace.annotations.rename(editing.existing(workspace, old), new)
    for each in changes["describe"]:
        editing.describe(workspace, *_pair(each, "TAG=TEXT"))
    for each in changes["rule"]:
        editing.save_rule(call.selection, *_pair(each, "TAG=QUERY"))
    for each in changes["delete"]:
        workspace.annotations.rename(editing.existing(workspace, each), None)
    call.selection = Selection(workspace)  # A filter on tags may now keep other examples.
    if suggest is not None:
        found = suggesting.suggestions_output(call.selection, call.redactor, suggest, top, call.progress)
        return replace(found, warnings=warnings)
    return replace(tables.review_output(call.selection, call.redactor, call.progress), warnings=warnings)


@run_command(
    click.option("--size", type=click.IntRange(1), default=100, metavar="N", help="100 by default."),
    click.option("--seed", type=click.IntRange(0), default=0, metavar="N", help="0 by default."),
)
def sample(call: Call, size: int, seed: int) -> "Output":
    """Draw a random queue of errors, or of --where, to review. It replaces the last queue, and prints its IDs.

    \b
    workbench sample predictions.csv --size 50
    """
    from workbench.core.task.analysis import said
    from workbench.features.tags import sampling, tag_counts

    sampling.draw(call.selection.but(opened="" if call.options.where else sampling.OF_ERRORS), size, seed)
    drawn = tag_counts.sample_counts(call.selection, call.redactor)
    assert drawn is not None
    return said(drawn, *map(one_line, drawn["ids"]))


@run_command(
    click.option(
        "-o",
        "--output",
        required=True,
        type=Path,
        metavar="FILE",
        help="The extension sets the format.",
        shell_complete=files,
    ),
    click.option("--all", "everything", is_flag=True, help="Add the correct examples."),
    click.option("--no-text", is_flag=True, help="Leave the texts out."),
    force_option,
    sort_option,
)
def export(call: Call, output: Path, everything: bool, no_text: bool, force: bool, sort: str) -> "Output":
    """Write the errors, with their tags and notes, to csv, tsv, jsonl, parquet, xlsx, md or html.

    \b
    workbench export predictions.csv --where 'tag=sarcasm' -o sarcasm.csv
    """
    from workbench.core.display.numbers import counted
    from workbench.core.envelope import signature
    from workbench.core.task.analysis import said
    from workbench.features.export import export

    selection, redactor = call.selection.but(sort=sort), call.selection.workspace.redactor
    done = export(selection, output, everything=everything, texts=not no_text, force=force)
    path = redactor.line(str(output))
    if done.left_out and call.options.where:
        call.notes.append(
            f"To add the {counted(done.left_out, 'correct example')} that the query matches, pass --all."
        )
    values = {"path": path, "rows": done.rows, "redacted": done.is_redacted, "prefixed": done.prefixed}
    values["unkeyed_pseudonyms"] = done.has_unkeyed_pseudonyms
    return said({**values, "signature": signature(selection)}, done.said(path))


COMMANDS = (tag, tags, sample, export)
