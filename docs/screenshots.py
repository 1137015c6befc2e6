"""Draw the manual's screenshots from the running program. Needs rsvg-convert and the DejaVu fonts."""

import asyncio
import io
import os
import subprocess
import tempfile
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import TerminalTheme

from tests.tui.driving import Screen
from tests.tui.tour import SHOTS, toured

IMAGES = Path(__file__).parent / "images"
COLOURS = [
    (40, 44, 52),
    (240, 97, 109),
    (108, 192, 122),
    (226, 185, 90),
    (106, 165, 245),
    (207, 131, 224),
    (86, 189, 201),
]
THEME = TerminalTheme((21, 24, 29), (216, 220, 226), [*COLOURS, (216, 220, 226)])


def as_svg(screen: Screen, name: str) -> str:
    console = Console(width=screen.app.size.width, file=io.StringIO(), force_terminal=True, record=True)
    console.print(screen.app.screen._compositor.render_update(full=True, simplify=True))
    picture = console.export_svg(title="workbench", theme=THEME, unique_id=name)
    return picture.replace("<svg ", '<svg xml:space="preserve" ').replace("Fira Code", "DejaVu Sans Mono")


async def draw(name: str) -> None:
    async with toured(name) as screen:
        await screen.settle(but=())
        picture = as_svg(screen, name)
    subprocess.run(["rsvg-convert", "-o", IMAGES / f"{name}.png"], input=picture.encode(), check=True)


if __name__ == "__main__":
    os.chdir(IMAGES.parent.parent)
    for shot in SHOTS:
        with tempfile.TemporaryDirectory() as os.environ["WORKBENCH_REVIEW_DIR"]:
            asyncio.run(draw(shot))
