"""The report as it is printed: one page that leads with the answer, or with `--full` all that there is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rich.text import Text

from workbench.core.display import palette
from workbench.core.display.lines import clipped, labelled, named, styled
from workbench.core.display.numbers import counted
from workbench.core.display.tables import Cell, Row, note, printed
from workbench.core.envelope import envelope
from workbench.core.selection import Selection
from workbench.core.task.analysis import Output, joined
from workbench.core.task.diagnosis import UNEXPLAINED
from workbench.features.causes.result import CauseList, causes, log_search
from workbench.features.causes.tables import causes_table
from workbench.features.checks.findings import Checked, checks, checks_beside_causes
from workbench.features.report.result import Report, card_entries, report
from workbench.features.report.tables import shown_baselines
from workbench.features.slices.weak import reading_words
from workbench.progress import Progress
from workbench.redaction import Redactor, one_line, trusted

_CAUSES, _FINDINGS = 5, 3  # on one page
_LONGEST_QUERY = 70
_THE_REST = {
    "workbench report RUN --full": "prints every metric, class and finding",
    "workbench causes RUN": "explains each cause, and says what to try",
    "workbench RUN": "shows the examples on screen",
}


def report_page(
    selection: Selection,
    redactor: Redactor,
    wanted: Sequence[str],
    resamples: int,
    progress: Progress,
    is_full: bool,
) -> Output:
    """With `wanted`, only those metrics are computed, and nothing is searched for."""
    usual = selection.usual_metrics if is_full or _is_all_left_out(selection) else selection.headline
    names = selection.named_metrics(wanted) or usual
    if wanted:
        found = report(selection, redactor, names, resamples, progress, True)
        return replace(
            joined([Output(found.summary), *found.parts]), lines=_Page(found, None, [], is_full).lines
        )
    with reading_words(selection, redactor):
        found = report(selection, redactor, names, resamples, progress)
        why = causes(selection, redactor, progress)
        *_, findings = (checks if is_full else checks_beside_causes)(selection, redactor, progress)
    output = joined([Output(found.summary), *found.parts])
    warnings = [*output.warnings, *log_search(selection, why)]
    return replace(output, warnings=warnings, lines=_Page(found, why, findings, is_full).lines)


def _is_all_left_out(selection: Selection) -> bool:
    return set(selection.headline) <= set(selection.left_out)


@dataclass(frozen=True)
class _Page:
    report: Report
    causes: CauseList | None
    findings: Sequence[Checked]
    is_full: bool

    def lines(self, width: int) -> Iterator[Text]:
        yield from self._title()
        if self.is_full:
            parts = [each.printed(width) for each in self.report.parts]
        else:
            parts = [
                printed(table, width, fits=True) for each in self.report.parts for table in each.in_brief()
            ]
        sections = (
            self._metrics(width),
            self._causes(width),
            self._findings(width),
            *parts,
            self._origin(width),
        )
        for lines in filter(None, map(list, sections)):
            yield from (Text(), *lines)

    def _title(self) -> Iterator[Text]:
        summary, selection = self.report.summary, self.report.selection
        facts = [
            summary["run"],
            selection.workspace.test_log.name or summary["split"],
            summary["task"],
            *selection.workspace.facts,
            counted(summary["n"], "example"),
            counted(summary["errors"] - selection.in_review, "error"),
            f"{selection.in_review:,} to review" if selection.in_review else "",
            "EXPLORATORY" if envelope(selection, Output({}))["exploratory"] else "",
        ]
        yield Text(" · ".join(one_line(trusted(fact)) for fact in facts if fact), palette.STRONG)
        if summary["filter"]:
            whole = counted(len(selection.workspace.run), "example")
            yield Text(f"Filtered from {whole} by: {one_line(summary['filter'])}", palette.STRONG)

    def _metrics(self, width: int) -> Iterator[Text]:
        selection = self.report.selection
        meanings = selection.task.baseline_meanings
        yield from printed(self.report.table, width)
        for kind in shown_baselines(selection, self.report.summary["baselines"]):
            yield note(f"The {kind} baseline {meanings[kind]}.", palette.QUIET)
        if self.causes is not None and not self.is_full:
            numbers = (
                each for each in selection.task.header_numbers(selection) if each.title not in meanings
            )
            yield from (named(each.title, each.value.plain) for each in numbers)

    def _causes(self, width: int) -> Iterator[Text]:
        if not (self.causes and (found := self.causes["causes"])):
            return
        table, explained = (
            causes_table(self.causes, False),
            sum(each["kind"] != UNEXPLAINED for each in found),
        )
        rows = list(table.rows)
        if not self.is_full and (others := found[_CAUSES:explained])[1:]:
            title = Cell(counted(len(others), "other cause"), palette.QUIET)
            rows[_CAUSES:explained] = [Row([title, f"{sum(each['count'] for each in others):,}"])]
        yield from printed(replace(table, rows=rows), width, fits=not self.is_full)
        first = found[0]
        yield from (Text(), styled(clipped(trusted(f"First: {first['title']}"), width), palette.STRONG))
        for label, text in (("  why", first["reason"]), ("  try", first["remedy"])):
            yield from labelled(label, styled(one_line(text)), width)

    def _findings(self, width: int) -> Iterator[Text]:
        shown = self.findings if self.is_full else self.findings[:_FINDINGS]
        for each in shown:
            evidence = f" See: {clipped(trusted(each['query']), _LONGEST_QUERY)}" if each["query"] else ""
            yield from labelled("!", Text.assemble(styled(each["text"]), (evidence, palette.QUIET)), width, 2)
        if more := len(self.findings) - len(shown):
            yield note(f"  --full has {counted(more, 'more finding')}.", palette.QUIET)

    def _origin(self, width: int) -> Iterator[Text]:
        summary = self.report.summary
        guesses = envelope(self.report.selection, Output({}))["guesses"]
        entries = [*(card_entries(summary["card"]) if self.is_full else ()), ("guessed", " ".join(guesses))]
        indent = 14 if self.is_full else 10
        for label, text in entries:
            yield from labelled(label, Text(text), width, indent) if text else ()
        yield Text.assemble(("signature".ljust(indent), palette.QUIET), summary["signature"])
        if not self.is_full:
            yield Text()
            yield from (named(command.ljust(28), what) for command, what in _THE_REST.items())
