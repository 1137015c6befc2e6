"""Completion for bash, zsh and fish."""

import click
from click.shell_completion import CompletionItem, shell_complete

VARIABLE = "_WORKBENCH_COMPLETE"


def files(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    return [CompletionItem(typed, type="file")]


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the script that completes commands, options and files.

    \b
    workbench completion bash >> ~/.bashrc
    """
    shell_complete(
        click.get_current_context().find_root().command, {}, "workbench", VARIABLE, f"{shell}_source"
    )


COMMANDS = (completion,)
