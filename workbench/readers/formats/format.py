"""What a file format provides."""

from collections.abc import Callable
from dataclasses import dataclass

from workbench.readers.sheet import Reading, Sheet
from workbench.readers.source import Source


@dataclass(frozen=True)
class Format:
    read: Callable[[Source, Reading], Sheet]
    recognise: Callable[[Source], bool] = lambda source: False
    binary: bool = False  # Otherwise the source arrives as UTF-8.
