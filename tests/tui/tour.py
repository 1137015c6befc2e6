"""The steps of the tutorial, which a test follows and the manual's screenshots show."""

from contextlib import asynccontextmanager

from tests.tui.driving import opened

TICKETS = {"run": "sample_runs/tickets/predictions.csv"}

# Each picture's options, its keys (a pair answers a prompt), and what the tutorial says of it.
SHOTS = {
    "matrix": (TICKETS, [], ["0.884", "0.809", "11 examples", "top cause"]),
    "causes": (TICKETS, ["C"], ["104 errors come from", "language is de: 52% of 31", "nearly copy"]),
    "examples": (TICKETS, ["C", "j", "enter"], ["Invoices still show", "cause thin-class", "gold feature"]),
    "threshold": (TICKETS, ["j", "j", "c", ("=", "0.15")], ["threshold for feature 0.15", "14 +4"]),
    "rules": (TICKETS, ["H", "2"], ["review_load<=0.1", "gap by language"]),
    "alignment": ({"run": "sample_runs/speech"}, [("/", "snr_db=10 edits>2")], ["ref ", "hyp "]),
    "trials": (
        {"run": "sample_runs/agent"},
        [("/", "task_id=t02 or task_id=t05"), "b", "enter"],
        ["adds    refund_order"],
    ),
    "spans": ({"run": "sample_runs/entities"}, ["E"], ["Mira", "boundary", "never-seen"]),
    "compare": (
        {**TICKETS, "against": "sample_runs/tickets/word-model.csv"},
        [],
        ["word-model.csv. Of 900, it fixes 14 and breaks 29", ".036"],
    ),
}


@asynccontextmanager
async def toured(name):
    options, steps, said = SHOTS[name]
    async with opened(size=(100, 27), **options) as screen:
        for step in steps:
            await (screen.press(step) if isinstance(step, str) else screen.answer(*step))
        for words in said:
            await screen.until(words)
        yield screen
