"""`open` and `demo`, which start the TUI."""

import difflib
import os
import sys
from dataclasses import replace

import click

from workbench import samples
from workbench.cli.arguments import RunCommand, with_run
from workbench.cli.completion import files
from workbench.cli.printing import complain
from workbench.core.run_paths import with_runs
from workbench.errors import WorkbenchError
from workbench.options import Options, metric_list, typed_path

_shown_metrics = click.option(
    "--metrics",
    default="",
    type=metric_list,
    metavar="A,B",
    help="Lead with these, such as fpr or LABEL:recall.",
)


@click.command("open", cls=RunCommand)
@click.argument("words", nargs=-1, metavar="[RUN]...", shell_complete=files)
@_shown_metrics
def open_run(words: tuple[str, ...], metrics: list[str], options: Options) -> None:
    """Open a run on screen, or several to compare. This is the default command.

    \b
    workbench predictions.csv --train train.csv
    workbench old.csv new.csv
    """
    if len(words) > 1 and not os.path.lexists(words[0]):
        commands = click.get_current_context().find_root().command
        close = difflib.get_close_matches(
            words[0], commands.commands if isinstance(commands, click.Group) else (), 1
        )
        if close:
            raise WorkbenchError(
                "There is no command {word}.", "Did you mean {close}?", word=words[0], close=close
            )
    _start(with_runs(options, list(map(typed_path, words))), metrics, "workbench report RUN")


@click.command(cls=RunCommand)
@click.argument("name", default=samples.DEFAULT)
@_shown_metrics
def demo(name: str, metrics: list[str], options: Options) -> None:
    """Open a sample run on screen.

    NAME is tickets (the default), speech, translation, answers, json, agent, entities, three-class or six-items.

    \b
    workbench demo speech
    """
    folder = str(samples.folder(name))
    _start(with_run(options, folder), metrics, f"workbench report {folder}")


def _start(options: Options, metrics: list[str], instead: str) -> None:
    if not sys.stdout.isatty():
        raise WorkbenchError(
            "There is no terminal to draw on.",
            "Over SSH, use ssh -t. For a printed result, run: {instead}",
            instead=instead,
        )
    if not sys.stdin.isatty():
        _read_keys_from_the_terminal()
    from workbench.tui import run_app

    for warning in run_app(replace(options, shown_metrics=tuple(metrics))):
        complain(warning, "warning")


def _read_keys_from_the_terminal() -> None:
    """The run may be piped in. It stays readable as `sys.stdin`, while descriptor 0 becomes the keyboard."""
    try:
        terminal = os.open(os.ttyname(sys.stdout.fileno()), os.O_RDONLY)
    except OSError:
        raise WorkbenchError(
            "There is no terminal to read keys from.", "For a printed result, use report."
        ) from None
    sys.stdin = os.fdopen(os.dup(0))
    os.dup2(terminal, 0)
    os.close(terminal)


COMMANDS = (open_run, demo)
