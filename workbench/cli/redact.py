"""`redact`, for text that belongs to no run."""

import codecs
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from pathlib import Path

import click

from workbench.cli.arguments import json_option
from workbench.cli.printing import emit
from workbench.config import policy_for
from workbench.errors import WorkbenchError
from workbench.options import SPECS, Options
from workbench.redaction import Redactor

_LONGEST_LINE = 16 * 2**20


@click.command()
@click.argument("file", required=False, type=Path)
@click.option("--names", is_flag=True, help=SPECS["names"].help)
@click.option("--show-names", is_flag=True, help=SPECS["show_names"].help)
@json_option
def redact(file: Path | None, names: bool, show_names: bool, as_json: bool) -> None:
    """Redact a file or stdin, one output line for each input line.

    \b
    workbench redact notes.txt > shareable.txt
    cut -f2 calls.tsv | workbench redact --names
    """
    redactor = Redactor(policy=policy_for(Options(names=names, show_names=show_names)))
    lines = _lines(None if file == Path("-") else file)
    if not as_json:
        for line in lines:
            sys.stdout.buffer.write(redactor.text(line).encode() + b"\n")
            if file is None:
                sys.stdout.buffer.flush()  # The next line of a pipe may be long in coming.
        return
    shown, counts = [], Counter[str]()
    for line in lines:
        spans = redactor.spans(line)
        counts.update(span.kind for span in spans)
        shown.append(redactor.for_data().placeholders().text(line, spans))
    emit({"schema": 1, "lines": shown, "counts": dict(counts), "guesses": [], "warnings": []}, None)


def _lines(file: Path | None) -> Iterator[str]:
    place = file or "standard input"
    try:
        with file.open("rb") if file else nullcontext(sys.stdin.buffer) as stream:
            for number, data in enumerate(iter(lambda: stream.readline(_LONGEST_LINE + 1), b""), 1):
                yield _decoded(data.removeprefix(codecs.BOM_UTF8) if number == 1 else data, place, number)
    except OSError as error:
        raise WorkbenchError("It cannot be read: {why}.", file=place, why=error.strerror) from None


def _decoded(data: bytes, place: Path | str, number: int) -> str:
    data = data.removesuffix(b"\n")
    if len(data) > _LONGEST_LINE:
        raise WorkbenchError("The line is over the limit of 16 MB.", "Split it.", file=place, line=number)
    # Read in the wrong encoding, a value would match no detector and still be legible.
    with suppress(UnicodeDecodeError):
        if b"\0" not in data:
            return data.decode().removesuffix("\r")
    raise WorkbenchError(
        "This is not UTF-8 text.", "Convert it, for example with iconv.", file=place, line=number
    )


COMMANDS = (redact,)
