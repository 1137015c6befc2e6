"""A page that someone who never opens the workbench can act on, in Markdown or HTML."""

from collections.abc import Iterator
from pathlib import Path

from workbench.core.envelope import envelope
from workbench.core.selection import Selection
from workbench.core.task.analysis import Output
from workbench.errors import WorkbenchError
from workbench.features.checks.findings import checks_beside_causes
from workbench.features.export.document import Document
from workbench.features.export.files import written
from workbench.features.export.html import write_page
from workbench.features.export.markdown import escaped, table_row
from workbench.features.export.summary import Summary, summary
from workbench.progress import Progress


def write_memo(selection: Selection, path: Path, force: bool, progress: Progress) -> str:
    """It returns what to tell the user of the file, if anything."""
    if (suffix := path.suffix.lower()) not in (".md", ".html"):
        raise WorkbenchError("The extension names no format for a memo.", "Use .md or .html.", file=path)
    document = Document(selection, selection.rows[:0], selection.workspace.redactor, True, progress)
    with written(selection.workspace, path, force) as draft:
        *_, checks = checks_beside_causes(selection, document.redactor, progress)
        found, warnings = summary(document, checks), envelope(selection, Output({}))["warnings"]
        if suffix == ".html":
            write_page(draft, "memo.html", document, summary=found, warnings=warnings)
        else:
            document.around.extend(_markdown(found, document.about, [*warnings]))
            draft.write_text("\n".join(_markdown(found, document.about, [*warnings])) + "\n", "utf-8")
        progress.step("Saving")  # the last chance to cancel
    return document.about.get("pseudonyms", "")


def _markdown(found: Summary, about: dict[str, str], warnings: list[str]) -> Iterator[str]:
    yield f"# {escaped(about['run'])}: where the errors come from\n\n{escaped(found.score)}\n"
    yield from (f"> {escaped(each)}\n" for each in warnings)
    if found.table.rows:
        rows = (table_row(row.cell(i).text for i in range(len(row.cells))) for row in found.table.rows)
        yield table_row(found.table.header) + "| --- | ---: | ---: | ---: |\n" + "".join(rows)
        yield "## Next steps\n"
        yield from (
            f"{i}. **{escaped(title)}** {escaped(rest)}" for i, (title, rest) in enumerate(found.steps, 1)
        )
        yield ""
    if found.findings:
        yield from ("## Also worth knowing\n", *(f"- {escaped(each)}" for each in found.findings), "")
    if found.sections:
        yield "## Examples of each cause, drawn at random\n"
    for section in found.sections:
        yield f"### {escaped(section.title)}\n\n{escaped(section.reason)} See `{section.query}`.\n"
        for each in section.examples:
            text = f" “{escaped(each.text)}”" if each.text else ""
            yield f"- ID {escaped(each.id)}:{text}" + (f" ({escaped(each.answer)})" if each.answer else "")
        yield ""
    yield from (f"{escaped(each)}\n" for each in found.notes)
    yield "---\n"
    yield from (f"- {name}: {escaped(text)}" for name, text in about.items() if text and name != "run")
