"""Driving the app with Textual's Pilot, and reading its screen."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path

from rich.cells import cell_len

from workbench.tasks import TASKS
from workbench.tui.app import WorkbenchApp
from workbench.tui.stages.loading import Loading


class Screen:
    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    @property
    def main(self):
        return self.app.stage

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def header(self):
        return "\n".join(self.lines[: self.main.header.line_count])

    @property
    def current(self):
        """The ID of the example under the cursor."""
        return self.main.view.examples.current.id

    @property
    def listed(self):
        selection = self.main.view.examples.selection
        return selection.workspace.identity.shown(selection.listing.page(), selection.workspace.redactor)

    def line(self, words):
        found = [line for line in self.lines if words in line]
        assert found, f"{words!r} is not in:\n{self.text}"
        return found[0]

    async def settle(self, but=("intervals", "causes")):
        workers = self.app.background
        while self.app.is_running and (
            isinstance(self.app.stage, Loading) or set(workers._latest) - set(but)
        ):
            await asyncio.sleep(0.005)
        if self.app.is_running:
            await self.pilot.pause(0)
            await self.pilot.pause()

    async def until(self, words, settle=True):
        for _ in range(3000):
            if words in self.text:
                return await self.settle() if settle else None
            await asyncio.sleep(0.02)
        raise AssertionError(f"{words!r} never showed in:\n{self.text}")

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    async def answer(self, key, text):
        """Open a prompt, type, and press Enter."""
        await self.press(key)
        for character in text:
            await self.app.press(character)
        await self.press("enter")

    async def click(self, words, within=None):
        y = next(y for y, line in enumerate(self.lines) if (within or words) in line)
        await self.pilot.click(offset=(cell_len(self.lines[y][: self.lines[y].index(words)]), y))
        await self.settle()


@asynccontextmanager
async def opened(run=None, size=(80, 24), **options):
    app = WorkbenchApp(replace(TASKS.parse(options), run=run and Path(run)))
    async with app.run_test(size=size) as pilot:
        screen = Screen(pilot)
        await screen.settle()
        await screen.settle()  # for the work that the main screen starts as it begins
        yield screen
    app.background.close()
