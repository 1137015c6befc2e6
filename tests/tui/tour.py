"""The steps of the manual's guides, which a test follows and the screenshots show."""

from contextlib import asynccontextmanager

from tests.tui.driving import opened

TICKETS = {"run": "sample_runs/tickets/predictions.csv"}

# Each picture's options, its keys (a pair answers a prompt), and what the manual says of it.
SHOTS = {
    "matrix": (TICKETS, [], ["0.884", "0.809", "11 examples of refund taken for billing", "top cause"]),
    "causes": (TICKETS, ["N", "C"], ["104 errors come from", "language is de: 52% of 31", "nearly copy"]),
    "examples": (
        TICKETS,
        ["N", "C", "j", "enter"],
        ["Invoices still show", "cause thin-class", "gold feature"],
    ),
    "queue": (
        TICKETS,
        ["Q", "enter", ("t", "too short"), ("t", "not English"), "f12"],
        ["2 of 100 reviewed", "1 too short", "2 not English"],
    ),
    "threshold": (TICKETS, ["N", "M", "j", "j", "c", ("=", "0.15")], ["threshold for feature 0.15", "14▲"]),
    "rules": (TICKETS, ["N", "H", "2"], ["review at most 10%", "gap by language"]),
    "alignment": ({"run": "sample_runs/speech"}, [("/", "snr_db=10 edits>2")], ["ref ", "hyp "]),
    "trials": (
        {"run": "sample_runs/agent"},
        [("/", "task_id=t02 or task_id=t05"), "b", "enter"],
        ["adds    refund_order"],
    ),
    "spans": ({"run": "sample_runs/entities"}, ["N", "E"], ["Mira", "boundary", "never-seen"]),
    "compare": (
        {**TICKETS, "against": "sample_runs/tickets/word-model.csv"},
        ["N", "P"],
        ["word-model.csv. Of 900, it fixes 14 and breaks 29", ".036"],
    ),
}


@asynccontextmanager
async def toured(name):
    options, steps, said = SHOTS[name]
    async with opened(size=(80, 24), **options) as screen:
        for step in steps:
            await (screen.press(step) if isinstance(step, str) else screen.answer(*step))
        for words in said:
            await screen.until(words)
        yield screen
