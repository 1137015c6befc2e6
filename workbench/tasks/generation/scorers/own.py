"""The scorer that --score names, and what is said when it fails."""

import hashlib
import tokenize
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path
from typing import Any

from workbench.core.metrics import marks
from workbench.core.metrics.metric import Bounds, Card, Metric
from workbench.core.run import Run
from workbench.errors import Listed, WorkbenchError
from workbench.progress import Progress
from workbench.tasks.generation.options import OwnScore
from workbench.tasks.generation.scorers import calling, process
from workbench.tasks.generation.scorers.scorer import Examples, Scorer

_CARD = Card(
    "Whatever your function rewards. It is the mean over the examples that were given a number.",
    "It is only as good as the function, and an example with no number does not count against it.",
)
_DEBUG = "Set WORKBENCH_DEBUG=1 for its output and the full, unredacted error."
_ONE_EACH = "It must give one number for each example, in order, or None where there is none."
_FAULTS = {
    "no python": "cannot be read as Python: {why}.",
    "no start": f"raised {{kind}} as its file was loaded: {{why}}. {_DEBUG}",
    "no function": "needs a function {function}, which this file does not have.",
    "no module": "needs the module {module}. Install it, or name a Python that has it in a first line after #!.",
    "raised": f"raised {{kind}} on {{run}}. {_DEBUG}",
    "no key": f"raised KeyError on {{run}}, whose examples have: {{keys}}. {_DEBUG}",
    "exited": f"exited before it was done. {_DEBUG}",
    "died": f"ended with status {{status}} before it was done. {_DEBUG}",
    "no list": f"returned a value of type {{kind}}, and not a list. {_ONE_EACH}",
    "no number": f"gave {{kind}} for example {{place:,}} of {{run}}. {_ONE_EACH}",
    "too few": f"gave {{count:,}} value(s) for {{size:,}} example(s). {_ONE_EACH}",
    "too many": f"gave more values than the {{size:,}} example(s). {_ONE_EACH}",
}


def own_scorer(score: OwnScore, higher_is_better: bool, run: Run) -> Scorer:
    function, file, source = score.function, score.file, ""
    if file is not None:
        source = _source(file, score.name)
        origin = f"{file.name}:{function},sha256={hashlib.sha256(source.encode()).hexdigest()[:8]}"
    else:
        origin = getattr(function, "__name__", type(function).__name__)

    def values(examples: Examples, progress: Progress) -> Generator[float | None, None, None]:
        keys, place = Listed(list(examples[0])), str(file or "")
        if file is not None:
            replies = process.replies(file, source, str(function), examples, progress)
        else:
            assert callable(function)
            with suppress(AttributeError):
                place = function.__code__.co_filename
            replies = calling.replies(function, examples, place)
        for reply in replies:
            if not isinstance(reply, dict):
                yield reply
            elif reply["end"] != "done":
                said: dict[str, Any] = {
                    "name": score.name,
                    "function": function,
                    "run": run.name,
                    "keys": keys,
                }
                raise WorkbenchError(
                    "The score {name} " + _FAULTS[reply["end"]], file=place or None, **said | reply
                )

    metric = Metric(
        score.name,
        score.name,
        f"by {score.name}",
        marks.mean,
        _CARD,
        higher_is_better,
        bounds=Bounds(None, None),
        origin=origin,
    )
    return Scorer(metric, values, (score.token, source))


def _source(file: Path, name: str) -> str:
    try:
        with tokenize.open(file) as opened:
            return opened.read()
    except (OSError, SyntaxError, UnicodeError) as error:
        why = error.strerror if isinstance(error, OSError) else "it is not Python source"
        raise WorkbenchError(
            "The score {name} cannot be read: {why}.", file=file, name=name, why=why
        ) from None
