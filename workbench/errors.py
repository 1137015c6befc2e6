"""Messages for the user, with the user's own values kept apart so that they can pass the door."""

import difflib
import re
import traceback
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from workbench.privacy import Cleared, Door, own
from workbench.privacy.policy import Policy, standing
from workbench.privacy.pseudonyms import masked

_FEW = 5
_LONGEST_VALUE = 120
_NUMBERED = re.compile(r"\{(?P<gap>\w+)[^}]*\}|\((?P<ending>e?s)\)|\((?P<one>[\w ]+)\|(?P<many>[\w ]+)\)")


class Message:
    """A sentence of the program's with `{name}` gaps. A list value shows its first few items.

    In `{count} row(s) (is|are)`, the noun and the choices after it agree with the number before the noun.
    """

    def __init__(self, template: str, /, **values: object) -> None:
        self.template = template
        self.values = values

    def briefly(self) -> "Message":
        """With files' names in place of their paths, for where there is one line."""
        values = dict(self.values)
        if file := values.get("file"):
            values["file"] = Path(str(file)).name
        if isinstance(files := values.get("files"), list):
            values["files"] = [Path(each).name for each in files]
        return Message(self.template, **values)

    def render(self, door: Door) -> Cleared:
        values = self.values
        if door.policy.rules.columns and not door.raw and isinstance(ids := values.get("ids"), list | tuple):
            # IDs are quoted before it is known whether their column is a masked one.
            values = values | {"ids": [*(masked(str(each)) for each in ids[:_FEW]), *ids[_FEW:]]}
        return own(
            _agreeing(self.template, values).format_map({k: _shown(v, door) for k, v in values.items()})
        )


def _agreeing(template: str, values: Mapping[str, object]) -> str:
    latest: object = None
    is_one = False

    def choose(match: re.Match[str]) -> str:
        nonlocal latest, is_one
        if match["gap"]:
            latest = values[match["gap"]]
            return match[0]
        if match["ending"]:
            is_one = latest == 1
            return "" if is_one else match["ending"]
        return match["one" if is_one else "many"]

    return _NUMBERED.sub(choose, template)


def in_plural(phrase: str) -> str:
    return _agreeing(phrase, {})


@dataclass(frozen=True)
class Listed:
    """A list that a message shows at more than the usual length."""

    items: Sequence[object]
    most: int = 30


def _shown(value: object, door: Door) -> object:
    if isinstance(value, Message):
        return value.render(door)
    if isinstance(value, int | float):
        return value
    if isinstance(value, list | tuple):
        value = Listed(value, _FEW)
    if isinstance(value, Listed):
        rest = len(value.items) - value.most
        shown = ", ".join(str(_shown(item, door)) for item in value.items[: value.most])
        return f"{shown} and {rest:,} more" if rest > 0 else shown
    # Cut after redaction: half a value would match no detector.
    text = door.line(str(value))
    return text if isinstance(value, Path) or len(text) <= _LONGEST_VALUE else text[:_LONGEST_VALUE] + "…"


class WorkbenchError(Exception):
    """Bad input or usage: what happened, where, and what to do. Its text is always redacted."""

    def __init__(
        self,
        cause: str,
        remedy: str = "",
        /,
        *,
        file: str | Path | None = None,
        line: int | None = None,
        **values: object,
    ) -> None:
        self.file, self.line = file, line
        place = "" if file is None else "{file}: " if line is None else "{file}, line {line}: "
        self.message = Message(
            f"{place}{cause} {remedy}".strip(), file=file and Path(file), line=line, **values
        )
        super().__init__(self.message.render(Door()))


class Empty(WorkbenchError):
    """The file has no examples, which under --follow may only mean none yet."""


class Unsettled(WorkbenchError):
    """The files were read, but only the user can say what they mean. A command refuses, and the TUI asks."""

    roles: Sequence[str] = ()  # to be given a column each
    option: str = ""  # or else an option to be set,
    choices: Sequence[str] = ()  # to one of these if they are known
    columns: object = None  # what was read, for showing the first rows

    def settled_by(self, roles: Sequence[str] = (), option: str = "", choices: Sequence[str] = ()) -> Self:
        self.roles, self.option, self.choices = roles, option, choices
        return self


@dataclass
class Notices:
    """What was guessed and what deserves a warning, gathered while a run is read."""

    guesses: list[Message] = field(default_factory=list)
    warnings: list[Message] = field(default_factory=list)
    # For an option that picks a part of the file, such as `split`: the part in use, then the others.
    choices: dict[str, list[str]] = field(default_factory=dict)

    is_unfinished: bool = False  # a file was only partly written

    def guess(self, template: str, /, **values: object) -> None:
        self.guesses.append(Message(template, **values))

    def warn(self, template: str, /, **values: object) -> None:
        self.warnings.append(Message(template, **values))

    def unfinished(self, template: str, /, **values: object) -> None:
        self.is_unfinished = True
        self.warn(template, **values)


def nearest(name: str, known: Iterable[str]) -> Message:
    """The remedy for an unknown name: the closest valid one, or else the choices."""
    by_case = {choice.casefold(): choice for choice in known}
    if close := difflib.get_close_matches(name.casefold()[:200], by_case, n=1, cutoff=0.6):
        return Message("Did you mean {name}?", name=by_case[close[0]])
    return Message("Choose from: {names}.", names=Listed(list(by_case.values()), 12))


def crash_report(error: BaseException) -> Cleared:
    """Where a bug struck. Its message and local variables are left out, as they may hold example text."""
    frames = traceback.extract_tb(error.__traceback__)
    places = [f"  {'/'.join(Path(f.filename).parts[-3:])}:{f.lineno} in {f.name}" for f in frames[-12:]]
    lines = [f"workbench hit a bug ({type(error).__name__}). Saved tags and notes are safe.", *places]
    door = Door(policy=Policy(standing().rules))  # without the model, which may be what failed
    return door.text("\n".join([*lines, "Set WORKBENCH_DEBUG=1 for the full, unredacted error."]))
