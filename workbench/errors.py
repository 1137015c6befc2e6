"""Messages for the user. The user's own values are kept apart from the template, so that they can be redacted."""

import difflib
import re
import shlex
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Self

from workbench.redaction import Redactor, SafeText, trusted
from workbench.redaction.policy import Policy
from workbench.redaction.pseudonyms import masked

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

    def render(self, redactor: Redactor) -> SafeText:
        values = self.values
        if (
            redactor.policy.rules.columns
            and not redactor.raw
            and isinstance(ids := values.get("ids"), list | tuple)
        ):
            # IDs are quoted before it is known whether their column is a masked one.
            values = values | {"ids": [*(masked(str(each)) for each in ids[:_FEW]), *ids[_FEW:]]}
        return trusted(
            _agreeing(self.template, values).format_map({k: _shown(v, redactor) for k, v in values.items()})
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


def _shown(value: object, redactor: Redactor) -> object:
    if isinstance(value, Message):
        return value.render(redactor)
    if isinstance(value, int | float):
        return value
    if isinstance(value, list | tuple):
        value = Listed(value, _FEW)
    if isinstance(value, Listed):
        rest = len(value.items) - value.most
        shown = ", ".join(str(_shown(item, redactor)) for item in value.items[: value.most])
        return f"{shown} and {rest:,} more" if rest > 0 else shown
    # Cut after redaction: half a value would match no detector.
    text = redactor.line(str(value))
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
        self.policy = Policy()
        super().__init__(self.message.render(Redactor()))

    def hide(self, policy: Policy) -> None:
        """Redact the text under a run's policy as well."""
        self.policy |= policy
        self.args = (self.message.render(Redactor(policy=self.policy)),)
        if isinstance(self.__context__, WorkbenchError):
            self.__context__.hide(policy)


@contextmanager
def redacting(policy: Callable[[], Policy]) -> Iterator[None]:
    """Errors are raised far from any run. Those that leave this block take on the run's policy, as it is then."""
    try:
        yield
    except WorkbenchError as error:
        error.hide(policy())
        raise


class Empty(WorkbenchError):
    """The file has no examples, which under --follow may only mean none yet."""


class NotARun(WorkbenchError):
    """A folder of other things. A command refuses, and the TUI lists its files to pick from."""


class Answer(NamedTuple):
    """One way to read the files, and the options that ask for it."""

    meaning: Message
    options: tuple[tuple[str, str], ...]

    def flags(self, redactor: Redactor) -> SafeText:
        def shown(option: str, value: str) -> str:
            if option == "col":
                role, _, column = value.partition("=")
                return f"{role}={redactor.line(column)}"
            # It is not yet known which columns a mask on a role covers.
            is_masked = option == "labels" and redactor.policy.rules.columns and not redactor.raw
            return "[MASKED]" if is_masked else redactor.line(value)

        return trusted(
            " ".join(f"--{name} {shlex.quote(shown(name, value))}" for name, value in self.options)
        )


class NeedsInput(WorkbenchError):
    """The files were read, but only the user can say what they mean. A command refuses, and the TUI asks."""

    roles: Sequence[str] = ()  # to be given a column each
    option: str = ""  # or else an option to be set,
    choices: Sequence[str] = ()  # to one of these if they are known
    answers: Sequence[Answer] = ()  # whole readings, which are offered before any of those
    columns: object = None  # what was read, for showing the first rows

    @classmethod
    def of(cls, error: WorkbenchError) -> Self:
        question = cls("")
        question.file, question.line, question.message = error.file, error.line, error.message
        return question

    def hide(self, policy: Policy) -> None:
        super().hide(policy)
        redactor = Redactor(policy=self.policy)
        offers = (f"For {each.meaning.render(redactor)}: {each.flags(redactor)}" for each in self.answers)
        self.args = ("\n".join([self.args[0], *offers]),)

    def offering(self, answers: Iterable[Answer]) -> Self:
        self.answers = list(answers)
        self.hide(Policy())
        return self

    def answered_by(self, roles: Sequence[str] = (), option: str = "", choices: Sequence[str] = ()) -> Self:
        self.roles, self.option, self.choices = roles, option, choices
        return self


@dataclass
class Notices:
    """What was guessed and what deserves a warning, gathered while a run is read."""

    guesses: list[Message] = field(default_factory=list)
    warnings: list[Message] = field(default_factory=list)
    # For an option that picks a part of the file, such as `split`: the part in use, then the others.
    choices: dict[str, list[str]] = field(default_factory=dict)

    unused_scores: list[Message] = field(
        default_factory=list
    )  # the warnings that say why a metric is missing
    is_unfinished: bool = False  # a file was only partly written

    def guess(self, template: str, /, **values: object) -> None:
        self.guesses.append(Message(template, **values))

    def warn(self, template: str, /, **values: object) -> None:
        self.warnings.append(Message(template, **values))

    def warn_unused(self, template: str, /, **values: object) -> None:
        self.warn(template, **values)
        self.unused_scores.append(self.warnings[-1])

    def unfinished(self, template: str, /, **values: object) -> None:
        self.is_unfinished = True
        self.warn(template, **values)


def nearest(name: str, known: Iterable[str]) -> Message:
    """The remedy for an unknown name: the closest valid one, or else the choices."""
    by_case = {choice.casefold(): choice for choice in known}
    if close := difflib.get_close_matches(name.casefold()[:200], by_case, n=1, cutoff=0.6):
        return Message("Did you mean {name}?", name=by_case[close[0]])
    if not by_case:
        return Message("There are none yet.")
    return Message("Choose from: {names}.", names=Listed(list(by_case.values()), 12))


def unknown(cause: str, name: str, known: Iterable[str], file: Path | str | None = None) -> WorkbenchError:
    """The refusal of a name, with the nearest one as its remedy. `cause` has a `{name}` gap."""
    return WorkbenchError(cause, "{hint}", file=file, name=name, hint=nearest(name, known))


# The package is on no index, so advice that named it would install a stranger's.
GET_MODELS_EXTRA = (
    "Install it from the checkout or URL that you installed from: pip install '.[models]' in a checkout."
)


def crash_report(error: BaseException, policy: Policy) -> SafeText:
    """Where a bug struck. Its message and local variables are left out, as they may hold example text."""
    frames = traceback.extract_tb(error.__traceback__)
    places = [f"  {'/'.join(Path(f.filename).parts[-3:])}:{f.lineno} in {f.name}" for f in frames[-12:]]
    lines = [f"workbench hit a bug ({type(error).__name__}). Saved tags and notes are safe.", *places]
    return Redactor(policy=policy).text(
        "\n".join([*lines, "Set WORKBENCH_DEBUG=1 for the full, unredacted error."])
    )
