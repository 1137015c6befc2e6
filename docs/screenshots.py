"""Draw the manual's screenshots from the running program. Needs rsvg-convert and the DejaVu fonts."""

import asyncio
import io
import os
import subprocess
import tempfile
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import TerminalTheme

from workbench import samples
from workbench.options import Options
from workbench.tui.app import WorkbenchApp
from workbench.tui.views.loading import Loading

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

# Each picture's sample, terminal size and keys.
SHOTS: dict[str, tuple[str, tuple[int, int], list[str]]] = {
    "matrix": ("tickets", (100, 27), ["t", *"two intents", "enter", "tab", "j", "j", "1", "j", "W"]),
    "alignment": ("speech", (100, 27), ["/", *"snr_db=10 edits>2", "enter"]),
}


async def draw(name: str, sample: str, size: tuple[int, int], keys: list[str]) -> None:
    app = WorkbenchApp(Options(run=samples.folder(sample)))
    async with app.run_test(size=size) as pilot:
        for key in ["", *keys, ""]:
            await app.press(key) if key else None
            while isinstance(app.stage, Loading) or app.lanes.is_busy():
                await pilot.pause(0.02)
            await pilot.pause()
        console = Console(width=size[0], file=io.StringIO(), force_terminal=True, record=True)
        console.print(app.screen._compositor.render_update(full=True, simplify=True))
        picture = console.export_svg(title=f"workbench demo {sample}", theme=THEME, unique_id=name)
    picture = picture.replace("<svg ", '<svg xml:space="preserve" ').replace("Fira Code", "DejaVu Sans Mono")
    subprocess.run(["rsvg-convert", "-o", IMAGES / f"{name}.png"], input=picture.encode(), check=True)


if __name__ == "__main__":
    for shot, recipe in SHOTS.items():
        with tempfile.TemporaryDirectory() as os.environ["WORKBENCH_REVIEW_DIR"]:
            asyncio.run(draw(shot, *recipe))
