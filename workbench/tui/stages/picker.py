"""The files of a folder to pick a run from. With no folder named, those of the current one and the samples."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from textual.app import ComposeResult

from workbench import samples
from workbench.config import policy_for
from workbench.core.display import palette
from workbench.options import CONLL_SUFFIXES, LOG_NAME, SUFFIXES, Options
from workbench.redaction import Redactor, SafeText, trusted
from workbench.tui.actions import Handlers
from workbench.tui.widgets.footer import Footer, FooterStage
from workbench.tui.widgets.grid import Cell, Column, Columns, Grid


class Picker(FooterStage):
    DEFAULT_CSS = "Picker Grid { height: 100%; margin-bottom: 1; }"

    def __init__(self, options: Options, open_run: Callable[[Options], None]) -> None:
        super().__init__()
        self._files = _Files(lambda path: open_run(replace(options, run=path)), options.run)
        self.footer = Footer(self.handlers)

    def compose(self) -> ComposeResult:
        yield from (self._files, self.footer)

    def handlers(self) -> Handlers:
        return {**self._files.handlers(), "open": self._files.choose, "quit": self.app.exit}


def _is_run(folder: Path) -> bool:
    """Whether a file in it says that the folder opens as a whole."""
    marks = ("run.toml", "_SUCCESS", "state.json", "dataset_dict.json")
    return any(os.access(folder / name, os.R_OK) for name in marks)


class _Files(Grid):
    has_header = False

    def __init__(self, open_path: Callable[[Path], None], folder: Path | None) -> None:
        super().__init__(on_open=self.choose)
        self.is_active = True
        self._open_path = open_path
        self._redactor = Redactor(policy=policy_for(Options()).for_first_frame())
        self._has_samples = folder is None
        self._refused = folder and folder.resolve()
        self._list(self._refused or Path.cwd())

    def _list(self, folder: Path) -> None:
        self._folder, self.row = folder, 0
        try:
            paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
            files = [
                path
                for path in paths
                if {*SUFFIXES, *CONLL_SUFFIXES} & set(map(str.lower, path.suffixes))
                or path.name == "run.toml"
            ]
            found = [(path, path.name, "") for path in files if path.is_file()]
            if folder != self._refused and sum(bool(LOG_NAME.fullmatch(path.name)) for path in files) > 1:
                found.insert(0, (folder, "./", "all these logs as one run"))
            found += [
                (path, f"{path.name}/", "run" if _is_run(path) else "folder")
                for path in paths
                if path.is_dir()
            ]
        except OSError:
            found = []
        described = samples.descriptions().items() if self._has_samples else ()
        bundled = [(samples.FOLDER / name, name, f"sample: {about}") for name, about in described]
        self._entries = [*bundled, *found, (folder.parent, "../", "folder")]

    def choose(self) -> None:
        path, _, kind = self._entries[self.row]
        if kind == "folder":
            self._list(path)
            self.paint()
        else:
            self._open_path(path)

    def title(self) -> SafeText:
        return self._redactor.line(f"Open a run · {self._folder}")

    def row_count(self) -> int:
        return len(self._entries)

    def columns(self, width: int) -> Columns:
        longest = max(len(name) for _, name, _ in self._entries)
        names = Column("name", trusted(""), min(longest + 1, width // 2))
        return Columns([names, Column("kind", trusted(""), 1, stretches=True)])

    def cells(self, rows: range, columns: Sequence[Column]) -> list[list[Cell]]:
        entries = self._entries[rows.start : rows.stop]
        return [
            [Cell(self._redactor.line(name)), Cell(trusted(kind), palette.QUIET)] for _, name, kind in entries
        ]
