"""A list of examples, and the detail pane that follows its cursor."""

import re
from collections.abc import Callable, Sequence

import numpy as np
from rich.cells import cell_len

from workbench.arrays import Ints
from workbench.present import palette
from workbench.present.example import written
from workbench.present.lenses import lenses_for
from workbench.present.lines import few_of, shared_start, shortened
from workbench.present.numbers import counted, metric_value
from workbench.privacy import Cleared, one_line, own
from workbench.tui.actions import Handlers
from workbench.tui.session import Session
from workbench.tui.widgets.detail import Detail
from workbench.tui.widgets.grid import HEADER, Cell, Column, Columns, Grid
from workbench.workspace import Selection
from workbench.workspace.examples import Example, examples
from workbench.workspace.scope import VERSUS

_MARK = "mark"
_SAMPLED_ROWS = 40
_LEADING_SCORES = ("gold", "pred", "residual", "confidence", "edits", "wer", "bleu", "perplexity")
_TITLES = {"confidence": "conf", "tag": "tags", "wer": "WER", "bleu": "BLEU", "b.wer": "b.WER"}
_REMEMBERED = 1000
_LONG_PREAMBLE = 40
_BESIDE_LABELS = 62


class ExampleList(Grid):
    hints = ("sort", "mark", "note")

    def __init__(self, session: Session, sort_by: Callable[[str], object]) -> None:
        super().__init__()
        self.detail = Detail(session)
        self.selection: Selection | None = None
        self._session = session
        self._sort_by = sort_by
        self._examples: dict[int, Example] = {}
        self._columns: tuple[int, Columns] | None = None
        self._detailed: int | None = None
        self._shared: dict[str, str] = {}  # by column, the start that the listed values have in common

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
        """After a tag, a note or a reveal."""
        self._examples, self._columns = {}, None
        self.moved()
        self.paint()

    @property
    def current_row(self) -> int | None:
        """In the run, of the example under the cursor."""
        rows = self._rows(self.row, self.row + 1)
        return int(rows[0]) if len(rows) else None

    @property
    def current(self) -> Example | None:
        return next(iter(self._at(self._rows(self.row, self.row + 1))), None)

    def _rows(self, start: int, stop: int) -> Ints:
        return self.selection.listing.page(start, stop) if self.selection else np.empty(0, np.int64)

    def _at(self, rows: Ints) -> list[Example]:
        if len(self._examples) > _REMEMBERED:
            self._examples = {}
        missing = [row for row in rows.tolist() if row not in self._examples]
        for door in {self._session.door_for(row) for row in missing}:
            assert self.selection is not None
            behind = np.array([row for row in missing if self._session.door_for(row) == door])
            self._examples |= {
                example.row: example for example in examples(self.selection, behind, door, every_score=False)
            }
        return [self._examples[row] for row in rows.tolist()]

    def moved(self) -> None:
        session, selection, row = self._session, self.selection, self.current_row
        if session.revealed not in (None, row):
            self._examples.pop(session.revealed, None)
            session.revealed = None
        if selection is None or (example := self.current) is None:
            self.detail.open(own(""), None)
            return
        title = own(one_line(example.id) + " · REVEALED, r to hide" * (row == session.revealed))
        self.detail.open(title, (selection, example), keep_place=row == self._detailed)
        self._detailed = row

    def example_handlers(self) -> Handlers:
        """These work whichever pane of the view is active."""
        if not self.row_count():
            return {}
        handlers: dict[str, Callable[[], object]] = {
            "mark": self._mark,
            "mark-all": self._mark_all,
            **self.detail.error_handlers(),
        }
        if not self._session.workspace.door.raw:
            handlers["reveal"] = self._reveal
        if self.selection is not None and len(lenses_for(self.selection)) > 1:
            handlers["lens"] = self._next_lens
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
        assert self.selection is not None
        self._session.lens = lenses_for(self.selection, self._session.lens)[1]
        self._detailed = None
        self.moved()

    def clicked(self, row: int, column: Column) -> None:
        if row != HEADER:
            self.move_to(row)
        elif column.key != _MARK and self.selection is not None:
            self._sort_by(f"-{column.key}" if self.selection.state.sort == column.key else str(column.key))

    def row_count(self) -> int:
        return len(self.selection.listing) if self.selection else 0

    def when_empty(self) -> Cleared:
        return own("No example is here.")

    def title(self) -> Cleared:
        if self.selection is None:
            return own("")
        state, door = self.selection.state, self._session.workspace.door
        default = self.selection.outcome.order
        order = (
            f"by {door.line(state.sort.removeprefix('-'))} {'↓' if state.sort[0] == '-' else '↑'}"
            if state.sort
            else default
        )
        return own(
            " · ".join(filter(None, [counted(self.row_count(), "example"), door.line(state.opened), order]))
        )

    def footnote(self) -> Cleared:
        marked = f"{len(self._session.marked):,} marked" if self._session.marked else ""
        place = f"{self.row + 1:,} of {self.row_count():,}" if self.row_count() else ""
        return own(
            " · ".join(
                filter(
                    None, [marked, place, "→ more columns" if self.hidden_right and self.is_active else ""]
                )
            )
        )

    def columns(self, width: int) -> Columns:
        if self._columns is None or self._columns[0] != width:
            self._columns = width, self._measure(width)
        return self._columns[1]

    def _measure(self, width: int) -> Columns:
        assert self.selection is not None
        sample = self._at(self._rows(0, _SAMPLED_ROWS))
        first, state = sample[0], self.selection.state
        self._shared = {
            name: shared_start([each.texts[name] for each in sample], _LONG_PREAMBLE) for name in first.texts
        }
        self._shared["id"] = shared_start([each.id for each in sample], 4)
        door, annotations = self._session.workspace.door, self._session.workspace.annotations

        def column(key: str, most: int, least: int = 0) -> Column:
            title = door.line(_TITLES.get(key, key) + " " * (key in first.scores))
            widest = max(
                least, cell_len(title), *(cell_len(self._cell(each, key).text[: 2 * most]) for each in sample)
            )
            return Column(
                key, title, min(widest + (key not in first.scores), most), right=key in first.scores
            )

        # A label that the title already gives would only take room from the text.
        fixed = {
            side
            for side in first.labels
            if f"{side}=" in state.opened
            and not re.search(r"\b(or|not) ", state.opened)
            and not first.label_sets
        }
        lead = [side for side in first.labels if side not in fixed] + [
            s for s in _LEADING_SCORES if s in first.scores
        ]
        lead = ["grade"] if "grade" in first.scores and not first.labels else lead
        lead += [
            name for name in ("b.pred", "b.grade" if "grade" in lead else "b.wer") if name in first.other
        ]
        sorted_by = self.selection.scope.resolve(state.sort.removeprefix("-")) if state.sort else None
        if state.sort and not sorted_by:
            lead = state.sort.removeprefix("-").split(VERSUS)
        texts = [name for name in ("hypothesis", "text", "reference") if name in first.texts]
        if sorted_by and sorted_by not in (*lead, *texts[:1], "id", "tag"):
            lead.append(sorted_by)
        lead = [key for key in lead if key != "confidence" or "b.pred" not in lead or sorted_by == key]
        labels = sum(key in first.labels or key == "b.pred" for key in lead)
        most = max(10, width // (6 if labels < 3 else 8), (width - _BESIDE_LABELS) // max(1, labels))
        body = [column(key, most) for key in lead]
        if annotations.tagged or annotations.reviewed:
            body.append(column("tag", max(12, width // 6), least=8))
        longest_id = max(
            cell_len(each.id) for each in self._at(self._rows(self.top, self.top + _SAMPLED_ROWS)) or sample
        )
        head = [Column(_MARK, own(""), 1), column("id", max(12, width // 5), least=longest_id + 1)]
        room = width - sum(each.width + 1 for each in (*head, *body))
        body += [
            Column(name, own(name), max(12, room if i == 0 else width // 2), stretches=True)
            for i, name in enumerate(texts)
            if name not in lead
        ]
        rest = [key for key in (*first.labels, *first.scores, *first.metadata) if key not in lead]
        return Columns(head, body + [column(key, max(12, width // 3)) for key in rest])

    def cells(self, rows: range, columns: Sequence[Column]) -> list[list[Cell]]:
        shown = self._at(self._rows(rows.start, rows.stop))
        return [
            [self._cell(example, str(column.key), column.width) for column in columns] for example in shown
        ]

    def _cell(self, example: Example, key: str, width: int = 200) -> Cell:
        if key == _MARK:
            is_marked = example.row in self._session.marked
            return (
                Cell(own("●"), palette.KEY) if is_marked else Cell(own("✗" * example.is_error), palette.BAD)
            )
        if key == "id":
            is_cut = cell_len(example.id) > width and self._shared.get(key)
            return Cell(
                self._unshared(key, example.id) if is_cut else shortened(example.id, width), palette.QUIET
            )
        if key in example.texts:
            return Cell(own(self._unshared(key, example.texts[key])[:2000].strip()))
        if key in example.labels:
            is_wrong = key == "pred" and example.is_error
            return Cell(
                few_of(example.label_sets.get(key) or [example.labels[key]], width),
                palette.BAD if is_wrong else palette.PLAIN,
            )
        if key in example.scores:
            value = example.scores[key]
            return Cell(own(("n/a" if value is None else metric_value(key, value, 2)) + " "))
        if key in ("tag", "note"):
            return Cell(
                example.note if key == "note" else self._review_of(example),
                palette.TAG,
            )
        if key in example.other:
            value = example.other[key]
            if isinstance(value, str | list):
                return Cell(few_of(value if isinstance(value, list) else [own(value)], width), palette.ACCENT)
            return Cell(own("n/a") if value is None else metric_value(key[2:], value, 2), palette.ACCENT)
        if key in example.metadata:
            held = example.metadata[own(key)]
            return Cell(own(f"{held:.6g}") if isinstance(held, float) and abs(held) < 1e6 else written(held))
        return self._computed_cell(example, key)

    def _unshared(self, key: str, text: Cleared) -> Cleared:
        start = self._shared.get(key, "")
        return own("…" + text.removeprefix(start)) if start and text.startswith(start) else text

    def _review_of(self, example: Example) -> Cleared:
        judged = [
            example.judged.get("verdict"),
            (label := example.judged.get("corrected_gold")) and f"→{label}",
        ]
        said = "✎ " * bool(example.note) + "; ".join(filter(None, [*judged, *example.tags]))
        return own(said or "seen" * (example.row in self._session.workspace.annotations.seen))

    def _computed_cell(self, example: Example, key: str) -> Cell:
        """A field that no example carries, such as `length`."""
        assert self.selection is not None
        value = self.selection.number_at(key, example.row)
        return Cell(own("" if value is None else f"{value:.4g}"))
