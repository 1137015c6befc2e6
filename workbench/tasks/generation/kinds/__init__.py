"""The kinds of output, each a subclass of `Generation` in a module of its own, and the choice of one for a run."""

from dataclasses import replace

from workbench.core.run import Columns, Run
from workbench.core.task.evidence import Evidence, Fit, Given
from workbench.errors import WorkbenchError
from workbench.options import Options
from workbench.tasks.generation.answers import columns as answers
from workbench.tasks.generation.chats.columns import with_conversation
from workbench.tasks.generation.fields import columns as fields
from workbench.tasks.generation.kinds.answer import Answers
from workbench.tasks.generation.kinds.chat import Chats
from workbench.tasks.generation.kinds.json import Json
from workbench.tasks.generation.kinds.speech import Speech
from workbench.tasks.generation.kinds.summary import Summaries
from workbench.tasks.generation.kinds.translation import Translations
from workbench.tasks.generation.options import GenerationOptions
from workbench.tasks.generation.scorers import add_scorers
from workbench.tasks.generation.scorers.clipscore import CLIPSCORE
from workbench.tasks.generation.task import Generation

# The first that recognises a run takes it. The last is plain text, which recognises any.
KINDS: dict[str, type[Generation]] = {
    each.outputs: each for each in (Chats, Json, Answers, Speech, Summaries, Translations, Generation)
}


class AnyOutputs(Generation):
    """The task as the registry knows it, before a run has shown its kind."""

    metrics = tuple({each.name: each for kind in reversed(KINDS.values()) for each in kind.metrics}.values())
    metrics += (CLIPSCORE,)
    metric_patterns = Chats.metric_patterns

    @classmethod
    def under(cls, options: Options) -> type[Generation]:
        return _WithScorers if options.of(GenerationOptions).has_scorers else cls

    @classmethod
    def interpreted(cls, columns: Columns, given: Given) -> Columns:
        columns = fields.with_documents(answers.with_answers(columns, given))
        return with_conversation(super().interpreted(columns, given), given)

    @classmethod
    def missing_roles(cls, columns: Columns) -> list[str]:
        return [] if "messages" in columns else super().missing_roles(columns)

    @classmethod
    def evidence(cls, columns: Columns, given: Given) -> Evidence:
        if "messages" in columns and ("grade" in columns or "messages" in given.stated):
            return Evidence(Fit.CERTAIN, needs_no_pair=True)
        found = super().evidence(columns, given)
        if "reference" not in columns or "hypothesis" not in columns or given.tried:
            return found
        clear = fields.evidence(columns) or answers.evidence(columns)
        return replace(clear, fit=max(clear.fit, found.fit)) if clear else found

    @classmethod
    def opened(cls, run: Run, beside: Generation | None = None) -> Generation:
        task = _kind_of(run, beside)(run, beside)
        add_scorers(task)
        return task


class _WithScorers(AnyOutputs):
    @classmethod
    def missing_roles(cls, columns: Columns) -> list[str]:
        return [role for role in super().missing_roles(columns) if role != "reference"]


def _kind_of(run: Run, beside: Generation | None) -> type[Generation]:
    """A run that is compared with another is scored as that one is, if it can be."""
    if name := run.options.of(GenerationOptions).outputs:
        if lack := KINDS[name].lack_of(run):
            cause = "--outputs {kind} needs {lack}, which this run lacks."
            raise WorkbenchError(cause, file=run.path, kind=name, lack=lack)
        return KINDS[name]
    if beside is not None and not beside.lack_of(run):
        return type(beside)
    kind = next(each for each in KINDS.values() if not each.lack_of(run) and each.recognises(run))
    if kind is not Generation:
        run.notices.guess("The kind of output is {kind}; --outputs sets another.", kind=kind.outputs)
    if kind is not Chats and "messages" in run.columns:
        run.notices.guess("To read the conversations, pass --outputs chat.")
    return kind
