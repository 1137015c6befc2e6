"""Results go to stdout, and everything else to stderr."""

import shutil
import sys
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from workbench.privacy import Cleared
from workbench.privacy.controls import as_json

if TYPE_CHECKING:
    from rich.text import Text


def width() -> int:
    return shutil.get_terminal_size((100, 24)).columns


def complain(message: Cleared, kind: str = "error") -> None:
    print(f"workbench: {kind}: {message}", file=sys.stderr)


def emit(result: Mapping[str, Any], lines: Iterable["Text"] | None) -> None:
    """Print the result's warnings, then its lines, or without lines the result itself as JSON."""
    for warning in result["warnings"]:
        complain(warning, "warning")
    if lines is None:
        sys.stdout.buffer.write(as_json(result).encode() + b"\n")
    elif sys.stdout.isatty():
        from rich.console import Console

        console = Console(soft_wrap=True)
        for line in lines:
            console.print(line)
    else:
        encoding = sys.stdout.encoding
        sys.stdout.buffer.writelines(f"{line.plain}\n".encode(encoding, "backslashreplace") for line in lines)
