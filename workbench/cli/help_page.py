"""How `--help` groups the commands and the options. The usual ones come first."""

from collections.abc import Mapping, Sequence

import click

from workbench.options import SPECS
from workbench.tasks import TASKS

_COMMANDS = {
    "Start here": ("open", "demo", "report", "causes", "compare", "export"),
    "Look closer": ("show", "confusions", "slices", "scores", "leaks", "suspects", "explain", "log"),
    "Review errors": ("sample", "tag", "tags", "fixes"),
    "Decide": ("rule", "check"),
}
_USUAL = "Usual options"
_OPTIONS = {
    _USUAL: ("where", "train", "against", "split", "col", "ref", "hyp", "error_when"),
    "A run that is in several files": ("gold", "pred", "probs", "text", "labels", "src", "logprobs", "with_"),
    "If a file is misread": (
        "task",
        "format",
        "header",
        "encoding",
        "sheet",
        "grade",
        "log_filter",
        "log_base",
    ),
    "Comparing runs": ("seeds", "margin", "weights"),
    "Finding similar texts": ("similarity", "embed", "encoder", "embeddings"),
    "Review and redaction": ("review", "corrected", "why", "raw", "names", "show_names"),
}
_OTHERS = "Other options"
_WIDEST_FLAG = 22


def write_commands(commands: Mapping[str, click.Command], formatter: click.HelpFormatter) -> None:
    listed = {name for names in _COMMANDS.values() for name in names}
    widest = max(map(len, commands))
    for title, names in {**_COMMANDS, "Other commands": [n for n in commands if n not in listed]}.items():
        with formatter.section(title):
            formatter.write_dl(
                [(name.ljust(widest), commands[name].get_short_help_str(200)) for name in names]
            )


def write_options(
    parameters: Sequence[click.Parameter], context: click.Context, formatter: click.HelpFormatter
) -> None:
    """A command's own options lead. A task's come under the heading that the task gives them."""
    records = {
        each.name or "": record
        for each in parameters
        if isinstance(each, click.Option) and (record := each.get_help_record(context))
    }
    own = [name for name in records if name not in TASKS.specs and "--help" not in records[name][0]]
    sections = {title: list(names) for title, names in _OPTIONS.items()}
    sections[_USUAL][:0] = own
    of_tasks = {name: title for entry in TASKS.values() for name, title in entry.headings.items() if title}
    for name in (name for name in records if name in of_tasks and name not in SPECS):
        sections.setdefault(of_tasks[name], []).append(name)
    listed = {name for names in sections.values() for name in names}
    sections[_OTHERS] = [name for name in records if name not in listed]
    for title, names in sections.items():
        with formatter.section(title):
            formatter.write_dl([records[name] for name in names], col_max=_WIDEST_FLAG)
