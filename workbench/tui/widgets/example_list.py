"""A list of examples, and the detail pane that follows its cursor."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from rich.cells import cell_len

from workbench.arrays import Ints
from workbench.core.display.numbers import counted
from workbench.core.example import Example
from workbench.core.query.wording import in_words
from workbench.core.selection import Selection
from workbench.core.task.capabilities import TRANSCRIPT
from workbench.features.examples.records import examples
from workbench.redaction import SafeText, one_line, trusted
from workbench.tui.actions import Handlers
from workbench.tui.session import Session
from workbench.tui.widgets.canvas import dotted
from workbench.tui.widgets.detail import Detail
from workbench.tui.widgets.example_columns import BRIEF, MARK, ExampleColumns
from workbench.tui.widgets.grid import HEADER, Cell, Column, Columns, Grid
from workbench.tui.widgets.transcript import TranscriptPane

_SAMPLED_ROWS = 40
_REMEMBERED = 1000


class ExampleList(Grid):
    hints = ("sort", "mark", "note")

    def __init__(self, session: Session, sort_by: Callable[[str], object]) -> None:
        super().__init__()
        self.detail = (Detail if session.task.get(TRANSCRIPT) is None else TranscriptPane)(session)
        self.selection: Selection | None = None
        self._session = session
        self._sort_by = sort_by
        self._examples: dict[int, Example] = {}
        self._columns: tuple[int, ExampleColumns, Columns] | None = None
        self._detailed: int | None = None

    def show(self, selection: Selection, row: int | None = None, position: int = 0) -> None:
        """The cursor goes to the example `row` if it is listed, and otherwise to `position`."""
        self.selection = selection
        self.detail.point_at(*self._session.pointers.get(selection.state.opened, (None, None)))
        if marked := self._session.marked:
            # A tag must not land on a row that is out of sight.
            marked &= set(selection.listed[np.isin(selection.listed, list(marked))].tolist())
        found = None if row is None else selection.listing.position_of(row)
        self.row = max(0, min(position, self.row_count() - 1)) if found is None else found
        self.redraw()

    def forget(self, row: int | None) -> None:
        """Until it is shown the new run, the list holds no row that a tag could land on."""
        self.selection, self._examples, self._detailed = None, {}, row

    def redraw(self) -> None:
        """Read the examples again, after a tag, a note or a reveal."""
        self._examples, self._columns = {}, None
        self.moved()
        self.paint()

    @property
    def current_row(self) -> int | None:
        """The run's row for the example under the cursor."""
        rows = self._rows(self.row, self.row + 1)
        return int(rows[0]) if len(rows) else None

    @property
    def current_turn(self) -> int | None:
        """The turn that is being read, unless several examples are marked."""
        return (
            self.detail.turn if isinstance(self.detail, TranscriptPane) and not self._session.marked else None
        )

    @property
    def current(self) -> Example | None:
        rows = self._rows(self.row, self.row + 1)
        example = next(iter(self._at(rows)), None)
        if self.selection is not None and example is not None and not example.is_whole:
            redactor = self._session.redactor_for(example.row)
            (example,) = examples(self.selection, rows, redactor, every_score=False)
            self._examples[example.row] = example
        return example

    def _rows(self, start: int, stop: int) -> Ints:
        return self.selection.listing.page(start, stop) if self.selection else np.empty(0, np.int64)

    def _at(self, rows: Ints) -> list[Example]:
        if len(self._examples) > _REMEMBERED:
            self._examples = {}
        missing = [row for row in rows.tolist() if row not in self._examples]
        for redactor in {self._session.redactor_for(row) for row in missing}:
            assert self.selection is not None
            behind = np.array([row for row in missing if self._session.redactor_for(row) == redactor])
            for example in examples(self.selection, behind, redactor, every_score=False, abridged=True):
                self._examples[example.row] = example
        return [self._examples[row] for row in rows.tolist()]

    def moved(self) -> None:
        session, selection, row = self._session, self.selection, self.current_row
        if session.revealed not in (None, row):
            self._examples.pop(session.revealed, None)
            session.revealed = None
        if selection is None or (example := self.current) is None:
            self.detail.open(trusted(""), None)
            return
        title = trusted(one_line(example.id) + (" · REVEALED, r to hide" if row == session.revealed else ""))
        self.detail.open(title, (selection, example), keep_place=row == self._detailed)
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
        if self._columns and self._columns[1].hides_labels and not self.detail.display and self.current:
            theirs = self.current.other.get("b.pred")
            labels = {**self.current.labels, **({"b": trusted(theirs)} if isinstance(theirs, str) else {})}
            return dotted(*(f"{side} {one_line(label)}" for side, label in labels.items()))
        return self._session.redactor.line(self.selection.state.opened)

    def footnote(self) -> SafeText:
        marked = f"{len(self._session.marked):,} marked" if self._session.marked else ""
        is_news = self.hidden_right and self.is_active and "right" not in self._session.used
        return dotted(marked, self.position(), "→ more columns" if is_news else "")

    def columns(self, width: int) -> Columns:
        if self._columns is None or self._columns[0] != width:
            assert self.selection is not None
            layout = ExampleColumns(self._session, self.selection, self._at(self._rows(0, _SAMPLED_ROWS)))
            in_view = self._at(self._rows(self.top, self.top + _SAMPLED_ROWS))
            self._columns = width, layout, layout.measure(width, in_view)
        return self._columns[2]

    def cells(self, rows: range, columns: Sequence[Column]) -> list[list[Cell]]:
        assert self._columns is not None
        layout, shown = self._columns[1], self._at(self._rows(rows.start, rows.stop))
        return [[layout.cell(each, str(column.key), column.width) for column in columns] for each in shown]
