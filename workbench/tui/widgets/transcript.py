"""The detail pane of a conversation: a cursor on its turns, which fold, and jumps among them."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate

from rich.text import Text

from workbench.apart import HUGE
from workbench.core.display import palette
from workbench.core.display.figure import Figure, Page
from workbench.core.display.transcript import CALL, ERROR, Entry, Turns
from workbench.errors import WorkbenchError
from workbench.redaction import SafeText
from workbench.tui.actions import Handlers
from workbench.tui.session import Session
from workbench.tui.widgets.canvas import dotted
from workbench.tui.widgets.detail import Detail
from workbench.tui.widgets.footer import FooterStage


class TranscriptPane(Detail):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._turns: Turns | None = None
        self._at = 0  # the entry under the cursor
        self._unfolded: set[int] = set()
        self._words = ""  # that were last searched for
        self._drawn: dict[tuple[int, int, bool], list[Text]] = {}
        self._starts = [0]  # the line that each entry starts on, and the one after the last
        self._showing: object = None

    @property
    def turn(self) -> int | None:
        """The number of the turn that is being read, which a tag or a note then points at."""
        turn = self._turns.entries[self._at].sides[0] if self._turns and self.is_active else None
        return turn and turn.number

    def _present(self, figure: Figure, place: tuple[int, range] | None, found: Sequence[range] = ()) -> None:
        self._turns = next((each for each in figure.blocks if isinstance(each, Turns) and each.entries), None)
        self._drawn = {}
        showing = self._shown and (self._shown.row, self.lens)
        if showing != self._showing:
            self._at, self._unfolded, self._showing = 0, set(), showing
        self._at = min(self._at, len(self._turns.entries) - 1) if self._turns else self._at
        super()._present(figure, place, found)
        if self._at:
            self._follows_cursor = True
            self.paint()

    def _entry(self, at: int, width: int) -> list[Text]:
        assert self._turns is not None
        turns, drawn, key = self._turns, self._drawn, (at, width, at not in self._unfolded)
        if key in drawn:
            return drawn[key]
        if key[2] or sum(len(turn.text) for turn in turns.entries[at].sides if turn) <= HUGE:
            drawn[key] = turns.lines(*key)
            return drawn[key]

        def arrive(lines: list[Text]) -> None:
            drawn[key] = lines
            self.paint()

        # A huge turn stays folded until its lines are ready.
        drawn[key] = [*turns.lines(at, width, is_folded=True), Text("working…", palette.WARNING)]
        group = f"turn {at} at {width} of {id(self)}"
        self._session.workers.request(group, lambda progress: partial(arrive, turns.lines(*key)), patience=0)
        return drawn[key]

    def content(self, width: int, height: int) -> Sequence[Text]:
        if self._turns is None:
            return super().content(width, height)
        blocks = self._figure.blocks
        middle = next(i for i, each in enumerate(blocks) if each is self._turns)
        if (key := (-1, width, False)) not in self._drawn:
            self._drawn[key], self._drawn[-2, width, False] = (
                [*Page(each, width)] for each in (blocks[:middle], blocks[middle + 1 :])
            )
        before, after = self._drawn[key], self._drawn[-2, width, False]
        entries = [self._entry(at, width) for at in range(len(self._turns.entries))]
        self._starts, self._room = [*accumulate(map(len, entries), initial=len(before))], (width, height)
        if self._follows_cursor:
            self._follows_cursor = False
            self._bring_into_view(entries[self._at], height)
        lines = [*before, *(line for each in entries for line in each), *after]
        return [self._marked(lines[y], y) for y in self.window(len(lines), height)]

    def _bring_into_view(self, lines: Sequence[Text], height: int) -> None:
        start, end = self._starts[self._at : self._at + 2]
        hits = [
            i
            for i, line in enumerate(lines)
            if self._words and self._words.casefold() in line.plain.casefold()
        ]
        if hits and len(lines) > height:
            start = end = start + hits[0]
        # With some of what follows, since the result of a call is read with it.
        self.top = min(max(self.top, end + min(2, height // 4) - height), start if self._at else 0)

    def _marked(self, line: Text, y: int) -> Text:
        line = line.copy()
        if self._words:
            line.highlight_words([self._words], palette.CURSOR + palette.WARNING, case_sensitive=False)
        if self._starts[self._at] <= y < self._starts[self._at + 1] and (self.is_active or self._at):
            line.stylize(palette.CURSOR if self.is_active else palette.RESTING_CURSOR, 0, 3)
        return line

    def footnote(self) -> SafeText:
        if self._turns is None:
            return super().footnote()
        if not self.is_active:
            return dotted("enter reads it")
        last = max((each.sides[0].number for each in self._turns.entries if each.sides[0]), default=0)
        return dotted(f"turn {self.turn} of {last}" if self.turn else "")

    def _go_to(self, at: int) -> None:
        assert self._turns is not None
        self._at, self._follows_cursor = max(0, min(at, len(self._turns.entries) - 1)), True
        self.paint()

    def _down(self) -> None:
        """Through the lines of a long turn, then to the next, and at last through what follows the turns."""
        is_last = self._at + 2 == len(self._starts)
        if is_last or self._starts[self._at + 1] > self.top + self._room[1]:
            self.scroll_by(1)
        else:
            self._go_to(self._at + 1)

    def _up(self) -> None:
        if not self._at or self._starts[self._at] < self.top:
            self.scroll_by(-1)
        else:
            self._go_to(self._at - 1)

    def _page_by(self, step: int) -> None:
        self.scroll_by(step * max(1, self._room[1] - 1))
        self._at = min(sum(start <= self.top for start in self._starts[1:]), len(self._starts) - 2)
        self.paint()

    def _fold(self) -> None:
        self._unfolded ^= {self._at}
        self._go_to(self._at)

    def _fold_all(self) -> None:
        every = set(range(len(self._starts) - 1))
        self._unfolded = set() if self._unfolded == every else every
        self._go_to(self._at)

    def _next(self, fits: Callable[[Entry], bool], step: int, lack: str) -> None:
        """The entries wrap around."""
        assert self._turns is not None
        count = len(self._turns.entries)
        places = ((self._at + step * i) % count for i in range(1, count + 1))
        if (at := next((each for each in places if fits(self._turns.entries[each])), None)) is None:
            raise WorkbenchError(lack)
        self._go_to(at)

    def _ask_words(self) -> None:
        def search(typed: str) -> None:
            self._words = typed.strip()
            if self._words:
                self._next(lambda each: each.holds(self._words), 1, "No turn has that, as it is shown.")
                self._unfolded.add(self._at)
            self._go_to(self._at)

        stage = next(each for each in self.ancestors if isinstance(each, FooterStage))
        stage.ask(
            "find in this transcript",
            search,
            "The same words again go to the next turn that has them.",
            self._words,
        )

    def error_handlers(self) -> Handlers:
        if self._turns is None or not self.display:
            return {}
        calls = partial(self._next, lambda each: each.has(CALL), lack="No tool is called here.")
        errors = partial(
            self._next, lambda each: each.has(ERROR) or each.differs, lack="There is no tool error here."
        )
        return {
            "next-call": partial(calls, 1),
            "previous-call": partial(calls, -1),
            "next-error": partial(errors, 1),
            "previous-error": partial(errors, -1),
        }

    def handlers(self) -> Handlers:
        if self._turns is None:
            return super().handlers()
        return {
            "down": self._down,
            "up": self._up,
            "page-down": partial(self._page_by, 1),
            "page-up": partial(self._page_by, -1),
            "first": partial(self._go_to, 0),
            "last": partial(self._go_to, len(self._turns.entries)),
            "fold": self._fold,
            "fold-all": self._fold_all,
            "search": self._ask_words,
        }
