"""The bottom of the screen: the keys that apply, a message, or a line to type in."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widget import Widget
from textual.widgets import Input, Label

from workbench.core.display import palette
from workbench.core.display.lines import clipped, wrapped
from workbench.redaction import SafeText, disarm, one_line, trusted
from workbench.tui.actions import ACTIONS, USUAL_HINTS, Handlers, offered
from workbench.tui.stage import Stage, app_of
from workbench.tui.widgets.canvas import Canvas
from workbench.tui.workers import PATIENCE

Complete = Callable[[str], tuple[int, Sequence[SafeText]]]

_EDITING = {binding.key: binding.action for binding in Binding.make_bindings(Input.BINDINGS)}
_CYCLING = {"tab": 1, "down": 1, "shift+tab": -1, "up": -1}
_ALWAYS_HINTED = ("help", "quit")
_REPLIES = ("y", "n", "enter", "escape")


def among(choices: Iterable[str], after: str = "") -> Complete:
    """Completion from safe choices, of what follows the last of the characters `after`."""

    def complete(typed: str) -> tuple[int, list[SafeText]]:
        from workbench.core.query.completion import matching  # The first frame does without NumPy.

        start = max((typed.rfind(each) + 1 for each in after), default=0)
        return start, [*map(trusted, matching(typed[start:].lstrip(), choices))]

    return complete


@dataclass(frozen=True)
class Question:
    label: SafeText
    answer: Callable[[str], object]
    hint: SafeText
    initial: str = ""  # selected, so that typing replaces it
    complete: Complete | None = None
    keep_initial: bool = False  # typing adds to it
    one_key: bool = False
    is_offer: bool = False  # nobody asked for it, so any other key does its usual job


class Line(Canvas):
    """Lines that someone else lays out."""

    def __init__(self, layout: Callable[["Line", int], Sequence[Text]]) -> None:
        super().__init__()
        self._lay_out = layout

    def draw(self, width: int, height: int) -> Sequence[Text]:
        return self._lay_out(self, width)


class Footer(Widget):
    DEFAULT_CSS = """
    Footer { layer: above; dock: bottom; width: 100%; height: auto; background: ansi_default; }
    Footer Line, Footer Horizontal { height: 1; }
    Footer Horizontal { display: none; }
    Footer Label { padding: 0 1; }
    Footer Input, Footer Input:focus { width: 1fr; height: 1; border: none; padding: 0; background: ansi_default; }
    Footer Input > .input--cursor, Footer Input > .input--selection {
        color: ansi_default !important; background: ansi_default !important; text-style: reverse !important;
    }
    """

    def __init__(self, handlers: Callable[[], Handlers], hinted: Callable[[], Sequence[str]] = tuple) -> None:
        super().__init__()
        self.question: Question | None = None
        self._handlers = handlers
        self._hinted = hinted
        self._answered: Question | None = None  # asked again if its answer turns out to be wrong
        self._message: Text | None = None
        self.notice: Callable[[int], Sequence[Text]] | None = None  # above all else, until the first key
        self.progress: Callable[[], Text | None] = lambda: None  # of long work, in place of the hints
        self._offers: Sequence[SafeText] = ()
        self._offer = -1
        self._stem = ""
        self._line = Line(self._lines)
        self._label = Label()
        self._input = Input(select_on_focus=False, compact=True)
        self._input.cursor_blink = False
        self._row = Horizontal(self._label, self._input)

    def compose(self) -> ComposeResult:
        yield from (self._line, self._row)

    def say(self, message: SafeText, style: Style = palette.GOOD) -> None:
        """Shown until the next key."""
        self._message = Text(message, style)
        self.paint()

    def complain(self, message: SafeText) -> None:
        if self._answered is not None and not self._answered.one_key:
            self.ask(replace(self._answered, keep_initial=True))
        self.say(trusted(f"! {message}"), palette.WORST)

    def ask(self, question: Question) -> None:
        self.question, self._answered, self._message = question, None, None
        self._label.update(Text(question.label, palette.KEY))
        self._set_text(question.initial)
        if not question.keep_initial:
            self._input.select_all()
        self._row.display = True
        self._input.focus(scroll_visible=False)
        self._offer_completions()

    def forget(self) -> None:
        self._message = self._answered = self.notice = None

    async def press(self, key: str) -> None:
        """Give a key to the open question."""
        question = self.question
        assert question is not None
        if key in ("escape", "ctrl+c"):
            self._close()
        elif key == "enter" or question.one_key:
            text = key if question.one_key else self._input.value
            self._close()
            self._answered = replace(question, initial=text)
            question.answer(text)
        elif key in _CYCLING:
            self._cycle(_CYCLING[key])
        elif len(key) == 1:
            self.type(key)
        elif key in _EDITING:
            await self._input.run_action(_EDITING[key])
            self._offer_completions()

    def type(self, text: str) -> None:
        if self.question is not None:
            self._input.replace(one_line(trusted(disarm(text.strip("\r\n")))), *self._input.selection)
            self._offer_completions()

    def _close(self) -> None:
        app_of(self).background.cancel("completions")
        self.question = None
        self._row.display = False
        self.screen.set_focus(None)
        self.paint()

    def _set_text(self, text: str) -> None:
        self._input.value = text
        self._input.cursor_position = len(text)

    def _offer_completions(self) -> None:
        """The values of a large column take a while to count, and typing goes on meanwhile."""
        assert self.question is not None
        typed, workers = self._input.value if self._input.selection.is_empty else "", app_of(self).background

        def arrive(start: int, offers: Sequence[SafeText]) -> None:
            self._stem, self._offers, self._offer = typed[:start], offers, -1
            self.paint()

        arrive(0, ())
        if complete := self.question.complete:
            patience = 0 if workers.is_busy("completions") else PATIENCE
            workers.request("completions", lambda progress: partial(arrive, *complete(typed)), patience)

    def _cycle(self, step: int) -> None:
        if self._offers:
            self._offer = (max(self._offer, 0) + step if step < 0 else self._offer + step) % len(self._offers)
            self._set_text(self._stem + self._offers[self._offer])
            if len(self._offers) == 1:
                self._offer_completions()
            self.paint()

    def paint(self) -> None:
        self._line.styles.height = len(self._lines(self._line, self.app.size.width))
        self._line.paint()

    def on_resize(self) -> None:
        self.paint()

    def _lines(self, line: Line, width: int) -> Sequence[Text]:
        lines, progress = list(self.notice(width - 2)) if self.notice else [], self.progress()
        if self._message is not None:
            lines += wrapped(self._message, width - 2)[:6]
        elif self.question is not None:
            hints = self.question.hint.split("\n")[:2]
            lines += [Text(clipped(trusted(each), width - 2), palette.QUIET) for each in hints]
            lines += [self._completions(width - 2)] if self.question.complete else []
        elif not progress:
            lines.append(self._hints(line, width, len(lines)))
        if progress and self.question is None:
            lines.append(progress)
        return [Text.assemble(" ", each) for each in lines]

    def _completions(self, width: int) -> Text:
        if not (offers := self._offers):
            return Text()
        first = max(0, self._offer)
        while first and sum(cell_len(each) + 2 for each in offers[first - 1 : self._offer + 1]) < width - 6:
            first -= 1
        line = Text.assemble(("tab  ", palette.KEY))
        for i, offer in enumerate(offers[first : first + width], first):
            line.append(offer, palette.CURSOR if i == self._offer else palette.PLAIN).append("  ")
        line.truncate(width, overflow="ellipsis")
        return line

    def _hints(self, line: Line, width: int, y: int) -> Text:
        handlers = offered(self._handlers())
        names = [*(self._hinted() or USUAL_HINTS), *_ALWAYS_HINTED]
        hints = {name: ACTIONS[name].as_hint().append("  ") for name in names if name in handlers}
        while sum(hint.cell_len for hint in hints.values()) > width + 1 and len(hints) > len(_ALWAYS_HINTED):
            del hints[next(name for name in reversed(hints) if name not in _ALWAYS_HINTED)]
        text = Text()
        for name, hint in hints.items():
            line.link(y, text.cell_len + 1, hint.cell_len, handlers[name])
            text.append(hint)
        return text


class FooterStage(Stage):
    """A stage whose keys go to the footer's open question, and otherwise to its handlers."""

    DEFAULT_CSS = "FooterStage { layers: below above; }"
    footer: Footer

    def __init__(self) -> None:
        super().__init__()
        self.used: set[str] = set()  # the actions whose keys have been pressed, and so need no more advice

    def handlers(self) -> Handlers:
        raise NotImplementedError

    async def press(self, key: str) -> None:
        footer = self.footer
        footer.forget()
        if footer.question is not None and footer.question.is_offer and key.lower() not in _REPLIES:
            await footer.press("escape")
        if footer.question is not None:
            await footer.press(key)
            return
        handlers = self.handlers()
        if names := [name for name, action in ACTIONS.items() if key in action.keys and name in handlers]:
            self.used.add(names[0])
            handlers[names[0]]()

    def ask(
        self,
        label: str,
        answer: Callable[[str], object],
        hint: str,
        initial: str = "",
        complete: Complete | None = None,
        **how: bool,
    ) -> None:
        """The label and the hint must be safe to show."""
        self.footer.ask(Question(trusted(label), answer, trusted(hint), initial, complete, **how))

    def say(self, message: str, style: Style = palette.GOOD) -> None:
        self.footer.say(trusted(message), style)
