"""A list of examples, and the detail pane that follows its cursor."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from rich.cells import cell_len
from rich.text import Text

from workbench.arrays import mask_at
from workbench.core.display import palette
from workbench.core.display.numbers import counted
from workbench.core.example import Example
from workbench.core.query.wording import in_words
from workbench.core.selection import Selection
from workbench.core.task.capabilities import TRANSCRIPT
from workbench.features.examples.records import examples
from workbench.progress import Progress
from workbench.redaction import SafeText, one_line, trusted
from workbench.tui.actions import Handlers
from workbench.tui.session import Session
from workbench.tui.widgets.canvas import dotted
from workbench.tui.widgets.detail import Detail, Shown
from workbench.tui.widgets.example_columns import BRIEF, MARK, Brief, ExampleColumns
from workbench.tui.widgets.grid import HEADER, Cell, Column, Columns, Grid
from workbench.tui.widgets.transcript import TranscriptPane
from workbench.tui.workers import PATIENCE, Paint

_SAMPLED_ROWS = 40
_REMEMBERED = 1000
_AROUND = 120  # rows on each side of the cursor, which may come into view
_PATIENCE = 0.1
_UNREAD = Cell(trusted("…"), palette.QUIET)


class ExampleList(Grid):
    hints = ("sort", "mark", "note")

    def __init__(self, session: Session, sort_by: Callable[[str], object]) -> None:
        super().__init__()
        self.detail = (Detail if session.task.get(TRANSCRIPT) is None else TranscriptPane)(session)
        self.detail.on_read = self._take_whole
        self._whole: dict[int, Example] = {}  # the one that the detail pane has read
        self.selection: Selection | None = None
        self._session = session
        self._sort_by = sort_by
        self._examples: dict[int, Example] = {}
        self._briefs: dict[int, Brief] = {}
        self._columns: tuple[int, ExampleColumns, Columns] | None = None
        self._detailed: int | None = None
        self._moving, self._redacting = f"moving in {id(self)}", f"rows of {id(self)}"  # groups of work
        self._asked: set[int] = set()  # the rows that are being redacted

    def prepare(self, selection: Selection, row: int | None = None, position: int = 0) -> Paint:
        """Sort as much as `show` will need, off the UI thread."""
        listing = selection.listing
        listing.page(0, _SAMPLED_ROWS)
        found = None if row is None else listing.position_of(row)
        at = max(0, min(position, len(listing) - 1)) if found is None else found
        listing.page(max(0, at - _AROUND), at + _AROUND)
        if self._session.marked:
            _ = selection.listed
        return partial(self.show, selection, None, at)

    def show(self, selection: Selection, row: int | None = None, position: int = 0) -> None:
        """The cursor goes to the example `row` if it is listed, and otherwise to `position`."""
        self.selection = selection
        self._session.workers.cancel(self._moving)
        self.detail.point_at(*self._session.pointers.get(selection.state.opened, (None, None)))
        if marked := self._session.marked:
            # A tag must not land on a row that is out of sight.
            rows, is_listed = (
                np.fromiter(marked, np.int64),
                mask_at(selection.listed, len(selection.workspace.run)),
            )
            marked.difference_update(rows[~is_listed[rows]].tolist())
        found = None if row is None else selection.listing.position_of(row)
        self.row = max(0, min(position, self.row_count() - 1)) if found is None else found
        self.redraw()

    def move_to(self, row: int) -> None:
        """A far part of a long list is sorted first."""
        row, workers, move = max(0, min(row, self.row_count() - 1)), self._session.workers, super().move_to
        around, selection = (max(0, row - _AROUND), row + _AROUND), self.selection
        workers.cancel(self._moving)
        if not self.row_count() or selection is None or selection.listing.if_sorted(*around) is not None:
            move(row)
            return

        def work(progress: Progress) -> Paint:
            selection.listing.page(*around)
            return partial(move, row)

        workers.request(self._moving, work)

    def forget(self, row: int | None) -> None:
        """Until it is shown the new run, the list holds no row that a tag could land on."""
        self.selection, self._detailed = None, row
        self._session.workers.cancel(self._moving)
        self._drop_examples()

    def redraw(self) -> None:
        """Read the examples again, after a tag, a note or a reveal."""
        self._drop_examples()
        self.moved()
        self.paint()

    @property
    def current_row(self) -> int | None:
        """The run's row for the example under the cursor."""
        return next(iter(self._rows(self.row, self.row + 1)), None)

    @property
    def current_turn(self) -> int | None:
        """The turn that is being read, unless several examples are marked."""
        return (
            self.detail.turn if isinstance(self.detail, TranscriptPane) and not self._session.marked else None
        )

    @property
    def current(self) -> Example | None:
        """The example under the cursor, with its long texts abridged."""
        if (row := self.current_row) is None:
            return None
        return self._examples.get(row) or self._reading([row])(Progress())[0][0]

    def _rows(self, start: int, stop: int) -> list[int]:
        return self.selection.listing.page(start, stop).tolist() if self.selection else []

    def _reading(self, rows: Sequence[int]) -> Callable[[Progress], list[tuple[Example, Brief]]]:
        selection, redactors = self.selection, {row: self._session.redactor_for(row) for row in rows}
        assert selection is not None
        whole = self._whole

        def read(progress: Progress) -> list[tuple[Example, Brief]]:
            found = []
            for redactor in {id(each): each for each in redactors.values()}.values():
                behind = np.array([row for row in rows if redactors[row] is redactor])
                for abridged in examples(selection, behind, redactor, every_score=False, abridged=True):
                    progress.step("Redacting")
                    example = whole.get(abridged.row, abridged)
                    listed = replace(example, listed_by=selection.state.query)
                    found.append((example, selection.task.in_brief(selection.scored, listed)))
            return found

        return read

    def _read(self, rows: Sequence[int]) -> None:
        """Redact these rows off the UI thread. Those that are not ready in time are drawn when they are."""
        if len(self._examples) > _REMEMBERED:
            for row in self._examples.keys() - set(rows):
                del self._examples[row], self._briefs[row]
        workers, missing = (
            self._session.workers,
            [row for row in dict.fromkeys(rows) if row not in self._examples],
        )
        if not missing or (workers.is_busy(self._redacting) and self._asked.issuperset(missing)):
            return
        read, is_late = self._reading(missing), False

        def arrive(found: list[tuple[Example, Brief]]) -> None:
            for example, brief in found:
                self._examples[example.row], self._briefs[example.row] = example, brief
            if is_late:
                self.paint()

        # The first rows take longest, since the detectors are compiled as they are needed.
        self._asked, patience = set(missing), _PATIENCE if self._asked else PATIENCE
        workers.request(self._redacting, lambda progress: partial(arrive, read(progress)), patience)
        is_late = True

    def _take_whole(self, example: Example) -> None:
        """The middle of a long text may show that a word at its start is to be hidden."""
        known = self._examples.get(example.row)
        if (known is None or not known.is_whole) and example.row not in self._whole:
            self._whole = {example.row: example}
            self._session.workers.cancel(self._redacting)
            self._examples.pop(example.row, None)
            self.paint()

    def _drop_examples(self) -> None:
        self._whole = {}
        self._session.workers.cancel(self._redacting)
        self._examples, self._briefs, self._columns = {}, {}, None

    def moved(self) -> None:
        session, selection, row = self._session, self.selection, self.current_row
        if session.revealed not in (None, row):
            session.revealed = None
            self._drop_examples()
        if selection is None or row is None:
            self.detail.open(trusted(""), None)
            return
        redactor = session.redactor_for(row)
        (name,) = selection.workspace.identity.shown(np.array([row]), redactor)
        title = trusted(one_line(name) + (" · REVEALED, r to hide" if row == session.revealed else ""))
        self.detail.open(title, Shown(selection, row, redactor), keep_place=row == self._detailed)
        self._detailed = row

    def example_handlers(self) -> Handlers:
        """The actions that work whichever pane of the view is active."""
        if not self.row_count():
            return {}
        handlers: Handlers = {"mark": self._mark, "mark-all": self._mark_all, **self.detail.error_handlers()}
        if not self._session.redactor.raw:
            handlers["reveal"] = self._reveal
        if len(self._session.task.lenses) > 1:
            handlers["lens"] = self._next_lens
        if (found := self._session.task.get(TRANSCRIPT)) and (beside := found.beside) and self.detail.display:
            handlers["beside"] = partial(self._use_lens, "" if self.detail.lens == beside else beside)
        return handlers

    def _mark(self) -> None:
        if (row := self.current_row) is not None:
            self._session.marked ^= {row}
            self.scroll_by(1)

    def _mark_all(self) -> None:
        assert self.selection is not None
        listed = set(self.selection.listed.tolist())
        self._session.marked = set() if self._session.marked == listed else listed
        self.paint()

    def _reveal(self) -> None:
        self._session.revealed = None if self._session.revealed == self.current_row else self.current_row
        self.redraw()

    def _next_lens(self) -> None:
        lenses = self._session.task.lenses
        self._use_lens(lenses[(lenses.index(self.detail.lens) + 1) % len(lenses)])

    def _use_lens(self, lens: str) -> None:
        self._session.lens, self._detailed = lens, None
        self.moved()

    def clicked(self, row: int, column: Column) -> None:
        if row != HEADER:
            self.move_to(row)
        elif column.key != MARK and not str(column.key).startswith(BRIEF) and self.selection is not None:
            self._sort_by(f"-{column.key}" if self.selection.state.sort == column.key else str(column.key))

    def row_count(self) -> int:
        return len(self.selection.listing) if self.selection else 0

    def when_empty(self) -> SafeText:
        return trusted("No example is here." if self.selection else "")

    def title(self) -> SafeText:
        if self.selection is None:
            return trusted("")
        state, redactor = self.selection.state, self._session.redactor
        columns = self.selection.scope.file_fields - {"gold", "pred"}  # These may have taken a field's name.
        own = {name: said for name, said in self.selection.task.field_phrases.items() if name not in columns}
        noun, words = in_words(redactor.line(state.opened), own)
        said = f"{counted(self.row_count(), noun)} {words}".strip()
        if title := self._session.titles.get(state.opened):
            said = counted(self.row_count(), noun) + (" " if title.startswith("that ") else " · ") + title
        order = self.selection.order
        if state.sort == "-" + state.opened.replace("=", "."):  # as a cause opens
            order = "most such errors first"
        elif state.sort:
            order = f"by {redactor.line(state.sort.removeprefix('-'))} {'↓' if state.sort[0] == '-' else '↑'}"
        return dotted(said, order if cell_len(said + order) + 7 <= self.size.width else "")

    def caption(self) -> SafeText:
        """The query, or the labels of the example under the cursor if they are nowhere else in view."""
        if self.selection is None:
            return trusted("")
        current = None if (row := self.current_row) is None else self._examples.get(row)
        if self._columns and self._columns[1].hides_labels and not self.detail.display and current:
            theirs = current.other.get("b.pred")
            labels = {**current.labels, **({"b": trusted(theirs)} if isinstance(theirs, str) else {})}
            return dotted(*(f"{side} {one_line(label)}" for side, label in labels.items()))
        return self._session.redactor.line(self.selection.state.opened)

    def footnote(self) -> SafeText:
        marked = f"{len(self._session.marked):,} marked" if self._session.marked else ""
        is_news = self.hidden_right and self.is_active and "right" not in self._session.used
        return dotted(marked, self.position(), "→ more columns" if is_news else "")

    def content(self, width: int, height: int) -> Sequence[Text]:
        if self.row_count():
            in_view = self.scrolled(height)
            is_measured = self._columns is not None and self._columns[0] == width
            sample = [] if is_measured else self._rows(0, _SAMPLED_ROWS)
            self._read([*self._rows(in_view.start, in_view.stop), *sample])
            if not self._examples.keys() >= set(sample):
                return [Text("working…", palette.WARNING)]
        return super().content(width, height)

    def columns(self, width: int) -> Columns:
        if self._columns is None or self._columns[0] != width:
            assert self.selection is not None
            sample, in_view = (
                [self._examples[row] for row in self._rows(top, top + _SAMPLED_ROWS) if row in self._examples]
                for top in (0, self.top)
            )
            layout = ExampleColumns(self._session, self.selection, sample, self._briefs)
            self._columns = width, layout, layout.measure(width, in_view)
        return self._columns[2]

    def cells(self, rows: range, columns: Sequence[Column]) -> list[list[Cell]]:
        assert self._columns is not None
        layout, shown = self._columns[1], map(self._examples.get, self._rows(rows.start, rows.stop))
        return [
            [layout.cell(each, str(column.key), column.width) if each else _UNREAD for column in columns]
            for each in shown
        ]
