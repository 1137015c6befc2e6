"""What the commands that take a run share: its arguments, opening it, and printing the result."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, reduce, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from workbench.cli.completion import files
from workbench.cli.help_page import write_options
from workbench.cli.printing import FAILED, complain, emit, shown_progress, width
from workbench.cli.streams import OutputFailed
from workbench.core.run_paths import with_runs
from workbench.errors import WorkbenchError, redacting
from workbench.options import Options, Spec, flag_name, metric_list, typed_path
from workbench.progress import Progress
from workbench.redaction import Redactor, trusted
from workbench.startup import load_arrow
from workbench.tasks import TASKS

if TYPE_CHECKING:
    from workbench.core.selection import Selection
    from workbench.core.task.analysis import Output

Decorator = Callable[[Any], Any]

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
top_option = click.option(
    "--top", type=click.IntRange(0), default=20, metavar="N", help="Only the first N; 20 by default."
)

first_option = click.option("--top", type=click.IntRange(0), metavar="N", help="Only the first N.")

metrics_option = click.option(
    "--metrics",
    default="",
    type=metric_list,
    metavar="A,B",
    help="Compute only these metrics, such as accuracy,macro_f1.",
)

resamples_option = click.option(
    "--resamples",
    type=click.IntRange(0, 10**6),
    default=1000,
    metavar="N",
    help="How many random flips test a difference between runs. 0 skips the tests and the slower intervals.",
)

force_option = click.option("--force", is_flag=True, help="Replace a file that exists.")

sort_option = click.option(
    "--sort", default="", metavar="[-]FIELD", help="Sort by a field; a minus puts high first."
)

run_argument = click.argument("words", nargs=1, required=False, metavar="[RUN]", shell_complete=files)
runs_argument = click.argument("words", nargs=-1, metavar="[RUN]...", shell_complete=files)
ids_argument = click.argument("words", nargs=-1, metavar="[RUN] [ID]...", shell_complete=files)
id_option = click.option(
    "--id", "named", multiple=True, metavar="ID", help="An example's ID, even if a file has that name."
)


@cache
def _as_option(name: str, spec: Spec) -> click.Option:
    flag = flag_name(name)
    if spec.is_flag:
        return click.Option([f"{flag}/--no-{flag[2:]}", name], default=None, help=spec.help)
    return click.Option(
        [flag, name],
        metavar=spec.metavar,
        multiple=spec.repeats,
        help=f"{spec.help} Repeats." if spec.repeats else spec.help,
        shell_complete=files if "FILE" in spec.metavar or spec.metavar in ("RUN", "OTHER") else None,
    )


class RunCommand(click.Command):
    """A command with the general options and every task's, which it gets as one `options`."""

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        return [*super().get_params(ctx), *(_as_option(*each) for each in TASKS.specs.items())]

    def invoke(self, ctx: click.Context) -> Any:
        ctx.params["options"] = TASKS.parse({name: ctx.params.pop(name) for name in TASKS.specs})
        return super().invoke(ctx)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        write_options(self.get_params(ctx), ctx, formatter)


# The options are judged by what they read. The rest change only the form of a result, or where it goes.
_SHOW_THE_SAME = ("options", "words", "as_json", "resamples", "force", "output")


@dataclass
class Call:
    """One use of a command. The run is opened when it is first asked for."""

    options: Options
    ids: Sequence[str]
    as_json: bool
    progress: Progress
    is_look: bool = True  # at a test split, which is logged under the command's name
    notes: list[str] = field(default_factory=list)  # for stderr

    @cached_property
    def selection(self) -> "Selection":
        load_arrow()
        from workbench.opening import open_run

        context = click.get_current_context()
        asked = sorted((name, value) for name, value in context.params.items() if name not in _SHOW_THE_SAME)
        purpose = (context.info_name or "") if self.is_look else ""
        return open_run(self.options, self.progress, purpose=purpose, asked=repr([*self.ids, *asked]))

    def retract_look(self) -> None:
        if "selection" in vars(self):
            from workbench.opening import retract_look

            retract_look(self.selection)

    @property
    def redactor(self) -> Redactor:
        redactor = self.selection.workspace.redactor
        return redactor.for_data() if self.as_json else redactor


def run_command(
    *parameters: Decorator, takes_ids: bool = False, takes_runs: bool = False
) -> Callable[[Callable[..., "Output"]], click.Command]:
    """A command on a run. Its function gets a `Call` and its own options, and what it returns is printed."""

    def decorate(function: Callable[..., "Output"]) -> click.Command:
        @wraps(function)
        def command(
            options: Options, as_json: bool, words: Any, named: Sequence[str] = (), **values: Any
        ) -> None:
            run, ids = _run_and_ids(words, options) if takes_ids else (words, [])
            named_runs = (
                with_runs(options, list(map(typed_path, words))) if takes_runs else with_run(options, run)
            )
            call = Call(named_runs, [*ids, *named], as_json, Progress())
            with redacting(lambda: call.progress.policy):
                try:
                    with shown_progress(call.progress):
                        output = function(call, **values)
                except WorkbenchError:
                    call.retract_look()
                    raise
                finally:
                    for each in call.notes:
                        complain(trusted(each), "note")
                from workbench.core.envelope import as_data

                with suppress(OutputFailed):  # A gate's verdict stands. The failure is reported at exit.
                    emit(
                        as_data(call.selection, output),
                        None if as_json else output.printed(width()),
                        options.ascii,
                    )
            if output.has_failed:
                click.get_current_context().exit(FAILED)

        arguments = (
            (ids_argument, id_option) if takes_ids else (runs_argument if takes_runs else run_argument,)
        )
        decorated = reduce(
            lambda inner, add: add(inner), reversed([*arguments, *parameters, json_option]), command
        )
        return click.command(cls=RunCommand)(decorated)

    return decorate


def _run_and_ids(words: Sequence[str], options: Options) -> tuple[str | None, Sequence[str]]:
    is_run = words and (not options.stands_without_run or words[0] == "-" or os.path.lexists(words[0]))
    return (words[0], words[1:]) if is_run else (None, words)


def with_run(options: Options, run: str | None) -> Options:
    return options if run is None else replace(options, run=Path(run))
