"""The arguments that name a run, which every command shares."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from workbench.cli.completion import files
from workbench.cli.printing import shown_progress
from workbench.options import SPECS, Options, flag_name
from workbench.startup import load_arrow

if TYPE_CHECKING:
    from workbench.workspace import Selection

Command = Callable[..., None]

run_argument = click.argument("run", required=False, shell_complete=files)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
top_option = click.option(
    "--top", type=click.IntRange(0), default=20, metavar="N", help="Only the first N; 20 by default."
)
metrics_option = click.option(
    "--metrics",
    default="",
    metavar="A,B",
    callback=lambda context, option, text: text.replace(",", " ").split(),
    help="Compute only these.",
)
resamples_option = click.option(
    "--resamples",
    type=click.IntRange(0, 10**6),
    default=1000,
    metavar="N",
    help="Bootstrap resamples; 0 for none.",
)
sort_option = click.option(
    "--sort", default="", metavar="[-]FIELD", help="Sort by a field; a minus puts high first."
)


class RunCommand(click.Command):
    """Lists a command's own options apart from those that name the run."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, shared in (("Options", False), ("Naming the run", True)):
            params = (
                param
                for param in self.get_params(ctx)
                if isinstance(param, click.Option) and (param.name in SPECS) == shared
            )
            with formatter.section(title):
                formatter.write_dl([record for param in params if (record := param.get_help_record(ctx))])


def run_options(command: Command) -> Command:
    """Add the shared options. The command gets them as one `options`."""

    @wraps(command)
    def gathering(**values: Any) -> None:
        command(options=Options.parse({name: values.pop(name) for name in SPECS}), **values)

    for name, spec in reversed(SPECS.items()):
        flag = flag_name(name)
        if spec.is_flag:
            option = click.option(f"{flag}/--no-{flag[2:]}", name, default=None, help=spec.help)
        else:
            help = spec.help + " Repeats." * spec.repeats
            option = click.option(
                flag,
                name,
                metavar=spec.metavar,
                multiple=spec.repeats,
                help=help,
                shell_complete=files if spec.metavar in ("FILE", "RUN", "OTHER") else None,
            )
        option(gathering)
    return gathering


def with_ids(command: Command) -> Command:
    """For the commands that take `[RUN] [ID...]`. They get `options` with its run, and `ids`."""

    @click.argument("words", nargs=-1, metavar="[RUN] [ID]...", shell_complete=files)
    @click.option(
        "--id", "named", multiple=True, metavar="ID", help="An example's ID, even if a file has that name."
    )
    @wraps(command)
    def splitting(words: Sequence[str], named: Sequence[str], options: Options, **values: Any) -> None:
        is_run = words and (not options.stands_without_run or words[0] == "-" or os.path.lexists(words[0]))
        ids = [*words[bool(is_run) :], *named]
        command(options=with_run(options, words[0] if is_run else None), ids=ids, **values)

    return splitting


def with_run(options: Options, run: str | None) -> Options:
    return options if run is None else replace(options, run=Path(run))


def select(options: Options, is_look: bool = True) -> "Selection":
    """Opening a test split is logged under the command's name."""
    load_arrow()
    from workbench.workspace import Workspace

    purpose = click.get_current_context().info_name or ""
    with shown_progress() as progress:
        return Workspace.open(options, progress, purpose=purpose * is_look).select()
