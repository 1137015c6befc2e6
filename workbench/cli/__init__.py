"""The commands. Only this layer knows of exit codes and stderr."""

import gc
import os
import sys
from contextlib import suppress
from typing import NoReturn

import click
from click.shell_completion import CompletionItem, shell_complete

from workbench import drafts
from workbench.cli import completion, inspecting, opening, redact, reviewing, searching, streams
from workbench.cli.help_page import write_commands
from workbench.cli.printing import BAD_INPUT, BUG, CLOSED_PIPE, INTERRUPTED, complain
from workbench.cli.questions import refuse_with_readings
from workbench.config import policy_for
from workbench.errors import NeedsInput, WorkbenchError, crash_report, redacting
from workbench.options import Options
from workbench.redaction import Redactor, trusted
from workbench.redaction.policy import Policy
from workbench.startup import exit_at_once, tune_memory
from workbench.version import VERSION


class Commands(click.Group):
    """`workbench RUN` is short for `workbench open RUN`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if (args or not ctx.resilient_parsing) and (
            not args or args[0] not in (*self.commands, "-h", "--help", "--version")
        ):
            args = ["open", *args]
        return super().parse_args(ctx, args)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        return super().shell_complete(ctx, incomplete) or [CompletionItem(incomplete, type="file")]

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        write_commands(self.commands, formatter)
        click.Command.format_options(self, ctx, formatter)


@click.group(
    cls=Commands,
    commands=[
        *opening.COMMANDS,
        *inspecting.COMMANDS,
        *searching.COMMANDS,
        *reviewing.COMMANDS,
        *redact.COMMANDS,
        *completion.COMMANDS,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(VERSION, prog_name="workbench")
def workbench() -> None:
    """Find out what a model gets wrong, why, and what to change first.

    \b
    workbench demo                           a sample run, on screen
    workbench predictions.csv                your own run, on screen
    workbench --ref ref.txt --hyp hyp.txt    speech or translation
    workbench report predictions.csv         one printed page
    workbench open --help                    the options for reading a run
    """


def main() -> NoReturn:
    tune_memory()
    stdout, status = streams.guard(), 0
    with suppress(streams.OutputFailed):
        if request := os.environ.get(completion.VARIABLE):
            status = shell_complete(workbench, {}, "workbench", completion.VARIABLE, request)
        else:
            status = run(sys.argv[1:])
        sys.stdout.flush()
    if isinstance(stdout.failure, BrokenPipeError):
        status = status or CLOSED_PIPE
    elif stdout.failure:
        why = stdout.failure.strerror
        complain(
            trusted(f"The output cannot be written: {why}. It is incomplete, so send it somewhere else.")
        )
        status = status or BAD_INPUT
    if "workbench.tui" in sys.modules:
        drafts.discard()  # A cancelled export may have made its draft again.
        exit_at_once(status)
    gc.freeze()  # A last search for cycles would hold up the exit by a tenth of a second.
    sys.exit(status)


def run(args: list[str]) -> int:
    policy = Policy()
    try:
        with workbench.make_context("workbench", args) as context:
            policy = policy_for(Options())  # Even a mistake of usage hides what the user's config lists.
            with redacting(lambda: policy):
                workbench.invoke(context)
        sys.stdout.flush()
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except NeedsInput as question:
        refuse_with_readings(question, args)
        return BAD_INPUT
    except WorkbenchError as error:
        complain(trusted(str(error)))
        return BAD_INPUT
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "workbench"
        complain(trusted(f"{Redactor(policy=policy).line(error.format_message())} See: {command} --help"))
        return BAD_INPUT
    except MemoryError:
        complain(trusted("The run does not fit in free memory. Open a part of it, or use a larger machine."))
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except streams.OutputFailed:
        raise
    except Exception as error:
        if os.environ.get("WORKBENCH_DEBUG"):
            raise
        print(crash_report(error, policy), file=sys.stderr)
        return BUG
    return 0
