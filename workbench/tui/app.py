"""The app: it reads keys in order, opens the run, and hands over to the main screen."""

import asyncio
import os
import signal
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual import events
from textual.app import App, ComposeResult
from textual.filter import LineFilter, Monochrome
from textual.message import Message
from textual.widgets import Static

from workbench import drafts
from workbench.config import Config, config_path, read_config
from workbench.errors import Empty, NeedsInput, NotARun, WorkbenchError, redacting, unknown
from workbench.options import Options
from workbench.progress import Progress
from workbench.redaction import trusted
from workbench.startup import load_arrow
from workbench.tui.actions import bind
from workbench.tui.filters import THEMES, Ascii, Recoloured, usual_theme
from workbench.tui.stage import Stage
from workbench.tui.stages.loading import Loading
from workbench.tui.stages.picker import Picker
from workbench.tui.workers import Paint, Workers

if TYPE_CHECKING:
    from workbench.core.selection import Selection


SMALLEST = 60, 18
_REPEAT = 0.1  # seconds, within which a key that comes again is being held
_HURRY = 0.02  # seconds after such a key, for which its work is waited for. The next comes after about 0.03
_FRAME = 0.05  # seconds for which a repaint then waits


class Finished(Message):
    def __init__(self, paint: Paint) -> None:
        super().__init__()
        self.paint = paint


def _opened(options: Options, progress: Progress) -> "Selection":
    from workbench.opening import open_run

    while True:
        try:
            return open_run(options, progress, purpose="open")
        except Empty:
            if not options.follow:
                raise
            progress.step("Waiting for the first example")
            progress.pause(0.5)


def _filters_for(options: Options, config: Config) -> list[LineFilter]:
    if (theme := "mono" if os.environ.get("NO_COLOR") else config.theme or usual_theme()) not in THEMES:
        raise unknown("There is no theme {name}.", theme, THEMES, config_path())
    is_ascii = config.ascii if options.ascii is None else options.ascii
    return [*([Recoloured(theme)] if THEMES[theme] else []), *([Ascii()] if is_ascii else [])]


class WorkbenchApp(App[None], inherit_bindings=False):
    TITLE = "workbench"
    CSS = """
    Screen { overflow: hidden; layers: stage notice; }
    #small { layer: notice; display: none; width: 100%; height: 100%; background: ansi_default; }
    """
    ENABLE_COMMAND_PALETTE: ClassVar[bool] = False
    ALLOW_SELECT: ClassVar[bool] = False
    AUTO_FOCUS: ClassVar[str | None] = None

    def __init__(self, run: "Options | Selection") -> None:
        super().__init__()
        self.theme = "ansi-dark"
        self.animation_level = "none"
        config = read_config()
        bind(config.keys, config_path())
        self._own_filters = _filters_for(
            run if isinstance(run, Options) else run.workspace.run.options, config
        )
        self._too_small = Static(id="small")
        self.background = Workers(lambda paint: self.post_message(Finished(paint)))
        self.failure: BaseException | None = None
        self.stopped_by: int | None = None  # a signal
        self.unpainted: dict[Callable[[], None], None] | None = None
        self._last_key: tuple[str, float] = "", 0
        self._will_settle = False
        self._run = run
        self._question: tuple[NeedsInput, Options] | None = (
            None  # the last one that was asked, and about what
        )
        self._next_stage: Callable[[], Stage] | None = None
        is_unnamed = (
            isinstance(run, Options)
            and replace(run, raw=None, names=None, show_names=None, follow=None, ascii=None) == Options()
        )
        self.stage: Stage = (
            Picker(run, self.open_run)
            if isinstance(run, Options) and is_unnamed
            else Loading(self._not_opened)
        )

    def compose(self) -> ComposeResult:
        yield from (self.stage, self._too_small)

    def get_line_filters(self) -> Sequence[LineFilter]:
        # Textual's own answer to NO_COLOR is shades of grey, some of which a light background hides.
        return [
            *self._own_filters,
            *(each for each in super().get_line_filters() if not isinstance(each, Monochrome)),
        ]

    def on_resize(self, event: events.Resize) -> None:
        width, height = event.size
        self._too_small.display = width < SMALLEST[0] or height < SMALLEST[1]
        self._too_small.update(
            f"This terminal is too small: {width}x{height}. Make it at least {SMALLEST[0]}x{SMALLEST[1]}, or press q."
        )

    def on_mount(self) -> None:
        if threading.current_thread() is threading.main_thread() and not self.is_headless:
            # A hang-up runs no clean-up by itself, and an orphaned app would spin.
            for each in (signal.SIGHUP, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(each, self._signalled, each)
        if isinstance(self.stage, Loading):
            self.call_after_refresh(self._load, self.stage, self._run)

    def _signalled(self, number: int) -> None:
        self.stopped_by = number
        drafts.discard()
        self.exit()

    def open_run(self, run: Options) -> None:
        self.background.cancel_all()
        self._run, loading = run, Loading(self._not_opened)
        self._next_stage = lambda: loading
        self._load(loading, run)

    def _load(self, loading: Loading, run: "Options | Selection") -> None:
        def work(progress: Progress) -> Paint:
            load_arrow()
            from workbench.tui.main_screen import MainScreen
            from workbench.tui.session import Session

            with redacting(lambda: progress.policy):
                selection = _opened(run, progress) if isinstance(run, Options) else run
                session = Session(selection, self.background, progress)

            def arrive() -> None:
                self._next_stage, self._question = (
                    partial(MainScreen, session, self._question is not None),
                    None,
                )

            return arrive

        loading.progress = self.background.request("load", work, patience=0)

    def _not_opened(self, error: WorkbenchError) -> None:
        from workbench.tui.stages.column_mapping import ColumnMapping

        self.stage.typed_ahead.clear()
        if isinstance(error, NotARun) and isinstance(self._run, Options) and error.file == self._run.run:
            self._next_stage = partial(Picker, self._run, self.open_run)
        elif (
            isinstance(error, NeedsInput)
            and isinstance(self._run, Options)
            and (error.columns or error.choices or error.answers)
        ):
            self._question = error, self._run
            self._next_stage = partial(ColumnMapping, *self._question, self.open_run)
        elif self._question is not None:
            self._next_stage = partial(ColumnMapping, *self._question, self.open_run, trusted(str(error)))
        else:
            self.stop(error)

    async def on_event(self, event: events.Event) -> None:
        # Textual would send keys to the focused widget's own queue. Keys that arrive together, as they do over
        # SSH, would then pass the prompt that the first of them opens. Here each is done before the next is read.
        if isinstance(event, events.Key) and not event.is_forwarded:
            key = event.character if event.is_printable and event.character else event.key
            await self.press(key, event.time)
        elif isinstance(event, events.Paste) and not event.is_forwarded:
            self.stage.paste(event.text)
        else:
            await super().on_event(event)

    async def press(self, key: str, typed_at: float | None = None) -> None:
        if key == "ctrl+z":
            self.action_suspend_process()
            return
        is_held = self._is_held(key, typed_at)
        self._put_off_drawing()
        if is_held and typed_at is not None:
            self.background.hurry_until = typed_at + _HURRY
        else:
            self._catch_up()
        try:
            await self.stage.press(key)
        except WorkbenchError as error:
            self.stage.fail(error)
        if not is_held:
            await self._settle()
        elif not self._will_settle:
            # This comes after the repeats that are already waiting, and so they all share one repaint.
            self._will_settle = self.post_message(Finished(lambda: None))

    def _is_held(self, key: str, typed_at: float | None) -> bool:
        (last, last_at), self._last_key = self._last_key, (key, typed_at or 0)
        return (
            typed_at is not None and key == last and typed_at - last_at < _REPEAT and self.stage.repeats(key)
        )

    def _catch_up(self) -> None:
        """What comes after a held key finds the state and the screen that it would have without hurry."""
        if self.background.hurry_until is not None:
            self._attempt(self.background.catch_up)
            self._attempt(self._draw)
            self._put_off_drawing()

    async def on_finished(self, message: Finished) -> None:
        if not self.is_running:
            return  # The widgets are already being taken down.
        self._put_off_drawing()
        self._attempt(message.paint)
        await self._settle()

    def perform(self, action: Callable[[], object]) -> None:
        """Do what a click asks for, in turn with the keys."""

        def click() -> None:
            self._catch_up()
            action()

        self.post_message(Finished(click))

    def _attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except WorkbenchError as error:
            self.stage.fail(error)

    def _put_off_drawing(self) -> None:
        self.unpainted = self.unpainted or {}

    def _draw(self) -> None:
        unpainted, self.unpainted = self.unpainted, None
        for paint in unpainted or ():
            paint()

    async def _settle(self) -> None:
        self._will_settle = False
        if self.background.hurry_until is not None:
            # Once for all the repeats so far, so that no frame shows half of a state that is nearly ready.
            self._attempt(partial(self.background.catch_up, time.monotonic() + _FRAME))
            self.background.hurry_until = time.monotonic() + _FRAME
        self._attempt(self._draw)
        await self._change_stage()
        self.stage.settle()

    async def _change_stage(self) -> None:
        while self.stage.mounting:
            with self.batch_update():
                await self.stage.mounting.pop()
        if self._next_stage is None:
            return
        previous, self.stage, self._next_stage = self.stage, self._next_stage(), None
        with self.batch_update():
            await previous.remove()
            await self.mount(self.stage)
            self.stage.begin()
        for key in previous.typed_ahead:
            await self.press(key)

    def stop(self, failure: BaseException) -> None:
        self.failure = self.failure or failure
        self.exit()

    def _handle_exception(self, error: Exception) -> None:
        """Textual's own handler prints local variables, and with them the raw text of examples."""
        self.failure = self.failure or error
        self._exception = self._exception or error
        self._exception_event.set()
        self.panic()
