"""The random review queue, verdicts, corrected gold labels, and overruled causes."""

import re
from functools import partial

from workbench.arrays import Ints
from workbench.core.review_names import FAIL, KEEP, PASS
from workbench.core.scope import SHADOWED_QUEUE
from workbench.core.selection import Selection
from workbench.core.state import State
from workbench.core.task.capabilities import CORRECTIONS
from workbench.errors import WorkbenchError
from workbench.features.causes.account import as_stored
from workbench.features.causes.search import Causes
from workbench.features.tags import correcting, sampling
from workbench.redaction import one_line, trusted
from workbench.tui.actions import Handlers
from workbench.tui.controls.tagging import annotate, named, show_change, targets
from workbench.tui.navigator import Navigator
from workbench.tui.widgets.footer import among

QUEUE = "is:sampled"
_REQUEST = re.compile(
    r"\s*(?:(?P<size>\d{1,9})(?:\s+|$))?(?:seed[ =](?P<seed>\d{1,9})\s*)?(?P<query>.*)", re.DOTALL
)


def handlers(main: Navigator) -> Handlers:
    found: Handlers = {"queue": partial(_queue, main)}
    if main.examples is None or not main.examples.row_count():
        return found
    for name, verdict in (("seen", None), ("pass", PASS), ("fail", FAIL)):
        found[name] = partial(_judge, main, verdict)
    found["overrule"] = partial(_ask_cause, main)
    if main.session.task.get(CORRECTIONS):
        found["correct"] = partial(_ask_label, main)
    return found


def _queue(main: Navigator) -> None:
    """Go on with the queue. From inside it, from other examples than it is of, or if there is none, draw one."""
    session, workspace = main.session, main.session.workspace
    sample, here = workspace.annotations.sample, main.view.to_sample()
    if sample is not None and session.wanted.opened != QUEUE and here in ("", sample.query):
        _open_queue(main)
        return
    placeholders = workspace.redactor.placeholders()

    def draw(typed: str) -> None:
        asked = _REQUEST.fullmatch(placeholders.restore(typed))
        assert asked is not None
        population = Selection(workspace, State(session.wanted.settings, asked["query"].strip()))
        size, seed = int(asked["size"] or sampling.SIZE), int(asked["seed"] or 0)

        def arrive(rows: Ints) -> None:
            sampling.draw(population, size, seed)
            _open_queue(main)

        session.workers.request("sample", lambda progress: partial(arrive, population.rows))

    def request(query: str) -> str:
        return f"{sampling.SIZE} {one_line(placeholders.text(query))}"

    first = request(here or (sample.query if sample else session.wanted.query or sampling.OF_ERRORS))
    requests = [request(sampling.OF_ERRORS)]
    hint = "Enter draws these. Or type how many, then seed=N if you like, then a query."
    if sample is not None:
        hint += f"\nThis replaces the sample in which you have reviewed {len(sample.done):,}. Your tags stay."
        seed = f"seed={sample.seed} " if sample.seed else ""
        size = (
            len(sample.rows) if len(sample.rows) < sample.population else max(sampling.SIZE, len(sample.rows))
        )
        requests.append(f"{size} {seed}{one_line(placeholders.text(sample.query))}")
    others = [each for each in requests if each != first]
    main.ask("review a random sample of", draw, hint, first, among(others) if others else None)


def _open_queue(main: Navigator) -> None:
    sample = main.session.workspace.annotations.sample
    assert sample is not None
    order = main.session.selection.scope.resolve(SHADOWED_QUEUE) or "queue"
    main.open(QUEUE, sample.next_row, order, unfiltered=True)


def _judge(main: Navigator, verdict: str | None) -> None:
    rows = targets(main)
    said = f"{named(main, rows)}: {verdict or 'reviewed'}. u undoes."
    annotate(main, rows, said, advance=True, verdict=verdict, seen=True)


def _ask_label(main: Navigator) -> None:
    rows, labels = targets(main), main.session.labels
    example = main.examples and main.examples.current
    suggested = one_line(example.labels.get("pred", trusted(""))) if example else ""
    hint = "The file stays as it is. An empty answer takes the correction back."
    complete = among(labels, after=",") if labels else None
    main.ask(f"gold of {named(main, rows)}", partial(correct, main, rows), hint, suggested, complete)


def correct(main: Navigator, rows: Ints, typed: str) -> None:
    workspace = main.session.workspace
    correction = correcting.as_stored(workspace, typed)
    done = "The correction is gone"
    if typed.strip():
        done = f"Corrected {named(main, rows)} to {workspace.redactor.line(typed)}"
    said, seen = f"{done}. Tags has the scores before and after.", sampling.is_queued(workspace, rows)
    annotate(main, rows, said, main.advances, correction=correction, seen=seen)


def check_label(main: Navigator, rows: Ints, decision: str) -> None:
    main.session.workspace.annotations.annotate(rows, label_check=decision)
    done = "keeps its gold label" if decision == KEEP else "is to be dropped, and fixes will list it"
    show_change(main, f"{named(main, rows)} {done}. u undoes.")


def _ask_cause(main: Navigator) -> None:
    workspace, rows = main.session.workspace, targets(main)
    kinds = workspace.extension(Causes).kinds
    if not main.session.selection.errors[rows].any():
        raise WorkbenchError("Only an error has a cause.")

    def overrule(typed: str) -> None:
        stored = as_stored(typed, kinds)
        done = f"now has the cause {stored}" if stored else "has its cause by the rules again"
        annotate(main, rows, f"{named(main, rows)} {done}. u undoes.", main.advances, cause=stored)

    hint = "OLD=NEW changes one of several. An empty answer goes back to the rules."
    held = workspace.redactor.line(workspace.annotations.causes.get(int(rows[0]), ""))
    main.ask(f"cause of {named(main, rows)}", overrule, hint, held, among(kinds, after=",="))
