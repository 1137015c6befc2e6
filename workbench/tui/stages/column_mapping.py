"""When only the user can say what a file means: its first rows, and one question at a time."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult

from workbench.core.display import palette
from workbench.core.display.lines import wrapped
from workbench.errors import NeedsInput, WorkbenchError, unknown
from workbench.features.column_mapping import ROLES, ColumnPreview, first_rows
from workbench.options import Options
from workbench.redaction import Redactor, SafeText, trusted
from workbench.tasks import TASKS
from workbench.tui.actions import Handlers
from workbench.tui.widgets.footer import Footer, FooterStage, Line, among
from workbench.tui.widgets.grid import Cell, Column, Columns, Grid

_WORDING = {
    "reading": "How should it be read?",
    "id": "Which column tells the examples apart?",
    "probs": "Which column holds the scores of the labels?",
    "gold": "Which column holds the right answer: the gold label, or the reference text?",
    "pred": "Which column holds the model's prediction, or its output?",
    "reference": "Which column holds the reference text?",
    "hypothesis": "Which column holds the model's output?",
    "score": "Which column holds the probability of the positive label?",
    "positive": "Which label is the score the probability of?",
    "split": "Which split should be opened?",
    "labels": "Which class does each score stand for? Press Enter to name them.",
}


class ColumnMapping(FooterStage):
    DEFAULT_CSS = """
    ColumnMapping > Line { height: 4; }
    ColumnMapping > _Choices { height: 1fr; margin-bottom: 1; }
    """

    def __init__(
        self,
        question: NeedsInput,
        options: Options,
        open_run: Callable[[Options], None],
        problem: SafeText | None = None,
    ) -> None:
        """`problem` is why the last answer did not work."""
        super().__init__()
        self._question, self._options, self._open_run, self._problem = question, options, open_run, problem
        self._redactor = Redactor(raw=bool(options.raw), policy=question.policy)
        self._wanted = list(question.roles)
        choices = [ColumnPreview(each, self._redactor.name(each), "", []) for each in question.choices]
        self._table = _Choices(choices or first_rows(question, self._redactor), self._choose)
        self._readings = _Readings(question, self._redactor, self._choose)
        self._readings.display = self._readings.is_active = bool(question.answers)
        self._table.is_active = not question.answers
        self._table.display = bool(self._table.row_count())
        self._heading = Line(self._heading_lines)
        self.footer = Footer(self.handlers)

    def compose(self) -> ComposeResult:
        yield from (self._heading, self._readings, self._table, self.footer)

    def _heading_lines(self, line: Line, width: int) -> list[Text]:
        asked = (
            "reading"
            if self._readings.display
            else self._wanted[0]
            if self._wanted
            else self._question.option
        )
        said = self._problem or self._question.message.briefly().render(self._redactor)
        why = Text(said, palette.WORST if self._problem else palette.QUIET)
        lines = [*wrapped(why, width - 2)[:3], Text(), Text()][:3]
        return [Text.assemble(" ", each) for each in (*lines, Text(_WORDING[asked], palette.KEY))]

    def handlers(self) -> Handlers:
        if self._readings.display:
            return {**self._readings.handlers(), "choose": self._choose, "quit": self.app.exit}
        roles = {} if self._question.choices else {"set-role": self._ask_role}
        return {**self._table.handlers(), "choose": self._choose, **roles, "quit": self.app.exit}

    def settle(self) -> None:
        for canvas in (self._heading, self._readings, self._table, self.footer):
            canvas.paint()

    def fail(self, error: WorkbenchError) -> None:
        self.footer.complain(error.message.render(self._redactor))

    def _choose(self) -> None:
        if self._readings.display and self._readings.row < len(self._question.answers):
            given = defaultdict(list)
            for name, value in self._question.answers[self._readings.row].options:
                given[name].append(value)
            options = {name: each if TASKS.specs[name].repeats else each[-1] for name, each in given.items()}
            self._open_run(TASKS.parse(options).over(self._options))
        elif self._readings.display:
            self._readings.display, self._table.is_active = False, True
        elif self._wanted:
            self._assign(self._wanted[0])
        elif self._question.choices:
            self._answer(self._table.current.name)
        else:
            hint = "The classes in the order of their scores, with commas between them."
            self.ask("labels", lambda typed: self._answer([each.strip() for each in typed.split(",")]), hint)

    def _answer(self, value: object) -> None:
        self._open_run(TASKS.parse({self._question.option: value}).over(self._options))

    def _ask_role(self) -> None:
        def assign(typed: str) -> None:
            if (role := typed.strip().lower()) not in ROLES:
                raise unknown("There is no role {name}.", typed, ROLES)
            self._assign(role)

        self.ask(f"role of {self._table.current.shown}", assign, "What this column holds.", "", among(ROLES))

    def _assign(self, role: str) -> None:
        name = self._table.current.name
        kept = [pair for pair in self._options.col if role != pair[0] and name != pair[1]]
        self._options = replace(self._options, col=(*kept, (role, name)))
        self._table.give(role)
        answers = {"gold": "reference", "reference": "gold", "pred": "hypothesis", "hypothesis": "pred"}
        settled = {role, answers.get(role), "pred" if role in ("score", "probs", "logits") else None}
        was_wanted, self._wanted = self._wanted, [each for each in self._wanted if each not in settled]
        if was_wanted and not self._wanted:
            self._wanted = was_wanted[-1:]
            self._open_run(self._options)


class _Readings(Grid):
    """The readings that fit, each with the options that ask for it, and last the way to name columns by hand."""

    has_header = False

    def __init__(self, question: NeedsInput, redactor: Redactor, choose: Callable[[], None]) -> None:
        super().__init__(on_open=choose)
        self._rows = [(each.meaning.render(redactor), each.flags(redactor)) for each in question.answers]
        if question.roles and question.columns:
            self._rows.append((trusted("Something else: pick the columns"), trusted("")))
        self.styles.height = len(self._rows) + 2

    def row_count(self) -> int:
        return len(self._rows)

    def columns(self, width: int) -> Columns:
        longest = max((cell_len(meaning) for meaning, _ in self._rows), default=0)
        meanings = Column("meaning", trusted(""), min(longest + 1, width - 12))
        return Columns([meanings, Column("flags", trusted(""), 1, stretches=True)])

    def cells(self, rows: range, columns: Sequence[Column]) -> list[list[Cell]]:
        return [
            [Cell(meaning), Cell(flags, palette.QUIET)]
            for meaning, flags in self._rows[rows.start : rows.stop]
        ]


class _Choices(Grid):
    """One line for each column of the file, so that any number of them fits."""

    def __init__(self, entries: Sequence[ColumnPreview], choose: Callable[[], None]) -> None:
        super().__init__(on_open=choose)
        self.is_active = True
        self.has_header = any(entry.values for entry in entries)
        self._entries = list(entries)
        self.row = next((i for i, entry in enumerate(entries) if not entry.role), 0)

    @property
    def current(self) -> ColumnPreview:
        return self._entries[self.row]

    def give(self, role: str) -> None:
        """The column under the cursor takes this role, and the cursor moves on."""
        self._entries = [
            replace(entry, role=role if i == self.row else "" if entry.role == role else entry.role)
            for i, entry in enumerate(self._entries)
        ]
        self.scroll_by(1)

    def row_count(self) -> int:
        return len(self._entries)

    def columns(self, width: int) -> Columns:
        longest = max((cell_len(entry.shown) for entry in self._entries), default=0)
        names = Column("name", trusted("column"), min(max(7, longest + 1), width // 3))
        count = max((len(entry.values) for entry in self._entries), default=0)
        values = [Column(i, trusted(f"row {i + 1}"), 16, stretches=True) for i in range(count)]
        return Columns([names, Column("role", trusted("role"), 11)], values)

    def cells(self, rows: range, columns: Sequence[Column]) -> list[list[Cell]]:
        return [
            [Cell(entry.shown, palette.STRONG), Cell(trusted(entry.role), palette.ACCENT)]
            + [Cell(entry.values[column.key]) for column in columns if isinstance(column.key, int)]
            for entry in self._entries[rows.start : rows.stop]
        ]
