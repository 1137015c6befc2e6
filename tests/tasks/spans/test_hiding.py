"""What redaction does with entities, and with tokenised text."""

from pathlib import Path

import pytest

import workbench
from tests.contract.planted import contents
from tests.files import said, write, write_jsonl
from tests.tasks.spans.runs import conll, loaded, records
from tests.tui.driving import opened
from workbench.features.export import WRITERS
from workbench.tui.actions import ACTIONS

NAMES = ("zorvane", "quilp", "yestrel", "wexlo", "brandix")
SENTENCES = [
    *["Zorvane/B-PER/O Quilp/I-PER/O paid Corby/B-LOC/B-ORG", "then Yestrel/O/B-PER sailed off"] * 20,
    *[f"zorvane quilp wrote about number {i}" for i in range(20)],
    "Wexlo is new",
]


def shown(text):
    return [name for name in NAMES if name in text.lower()]


@pytest.fixture
def named():
    write_jsonl("run.jsonl", records(SENTENCES))
    write_jsonl("b.jsonl", records([*SENTENCES[:-1], "Wexlo/O/B-PER is new"]))
    write(
        "train.conll",
        conll(0, 1, sentences=["Brandix/B-PER paid Corby/B-LOC", "then Brandix/B-PER sailed off"]),
    )
    return ["run.jsonl", "--against", "b.jsonl", "--train", "train.conll"]


def test_entities_are_shown_and_the_run_says_so(named, command):
    assert shown(command("show", *named, "--top", 99, "--show-names").out) == list(NAMES)
    assert "--hide-type PER" in said(command.json("report", *named))


def test_a_hidden_type_is_in_no_output(named, command):
    named += ["--hide-type", "per"]
    command.json("tag", *named, "1", "--add", "odd", "--span", "2:10", "--note", "is Zorvane Quilp real?")
    calls = [
        ["show", "--top", 99],
        ["slices", "--clusters"],
        *([each] for each in ("causes", "confusions", "leaks", "tags")),
    ]
    for name, *words in [*calls, ["compare", "--resamples", 0]]:
        for form in ([], ["--json"]):
            done = command(name, *named, *words, *form)
            assert done.status == 0 and shown(done.out + done.err) == [], name
    for suffix in WRITERS:
        command.json("export", *named, "--all", "-o", f"out{suffix}")
        assert shown(written := contents(Path(f"out{suffix}"))) == [] and "Corby" in written, suffix


@pytest.mark.slow
async def test_a_hidden_type_is_on_no_screen(named):
    seen = []
    async with opened(
        "run.jsonl", size=(200, 70), against="b.jsonl", train="train.conll", hide_type="PER"
    ) as screen:
        for view in screen.main.views:
            await screen.press(ACTIONS[view.ACTION].keys[0])
            for _ in getattr(view, "sections", lambda: [0])():
                await screen.press("j", "m")
                seen.append(screen.text)
    assert "[PER_1]" in "".join(seen) and shown("".join(seen)) == []


def test_the_query_of_a_hidden_entity_still_opens_it():
    run = loaded(SENTENCES, hide_type="PER")
    assert [(each["entity"], len(run.where(each["query"]))) for each in run.confusions()["entities"]] == [
        ("[MASKED]", 20)
    ] * 2


def test_run_toml_and_the_config_hide_a_type(monkeypatch):
    write_jsonl("run/p.jsonl", records(SENTENCES))
    write("run/run.toml", '[redact]\ntypes = ["PER", "PRE"]')
    run = workbench.load("run")
    assert run.show("1")[0]["text"] == "[PER_1] paid Corby" and "PRE, which this run lacks" in said(
        run.report()
    )
    monkeypatch.setenv("WORKBENCH_CONFIG", str(write("config.toml", '[redact]\ntypes = ["loc", "other"]')))
    assert workbench.load("run").show("1")[0]["text"] == "[PER_1] paid [LOC_1]"
    assert workbench.load("run", raw=True).show("1")[0]["text"] == "Zorvane Quilp paid Corby"


def test_a_misspelt_type_is_refused():
    with pytest.raises(workbench.WorkbenchError, match="no type of this run"):
        loaded(hide_type="PERS")


def test_entities_that_cannot_be_found_in_the_text_are_not_taken_for_hidden():
    run = write_jsonl(
        "run.jsonl", [{"text": "Zorvane's here", "tags": ["B-PER", "O", "O"], "pred": ["O"] * 3}]
    )
    assert workbench.load(run).show("1")[0]["gold_spans"] == [
        {"start": 0, "end": 1, "label": "PER", "outcome": "missed"}
    ]
    with pytest.raises(workbench.WorkbenchError, match="cannot be hidden"):
        workbench.load(run, hide_type="PER")


def test_an_everyday_word_is_hidden_only_where_it_is_an_entity():
    run = loaded(
        ["ask Al/B-PER/O now", "et al wrote", "in 12/B-AGE/O days", "12 more"], hide_type=["PER", "AGE"]
    )
    texts = [each["text"] for each in run.show("1", "2", "3", "4")]
    assert texts == ["ask [PER_1] now", "et al wrote", "in [AGE_1] days", "12 more"]


@pytest.mark.parametrize(
    "tokens, text",
    [
        ("mail jo . lee @ example . com now", "mail [EMAIL_1] now"),
        ("ring ( 415 ) 555 - 0132 now", "ring [PHONE_1] now"),
        ("host 203 . 0 . 113 . 5 fell", "host [IP_1] fell"),
        ("mail jo @ exam ##ple . com now", "mail [EMAIL_1] now"),
    ],
)
def test_a_value_that_a_tokenizer_cut_up_is_still_hidden(tokens, text):
    assert loaded([tokens, "Ines/B-PER/O left"]).show("1")[0]["text"] == text


@pytest.mark.parametrize("scheme", ["iob2", "none"])
def test_a_name_is_hidden_though_the_scheme_makes_no_span_of_it(scheme, command):
    write_jsonl("run.jsonl", records(["Zorvane/O/I-PER met Quilp/B-PER/B-PER"]))
    done = command("show", "run.jsonl", "1", "--scheme", scheme, "--hide-type", "PER")
    assert "met" in done.out and shown(done.out) == []


def test_words_that_the_spans_do_not_fit_are_not_shown(command):
    spans = [{"start": 30, "end": 37, "label": "PER"}]
    write_jsonl("run.jsonl", [{"said": "Zorvane left", "spans": spans, "pred_spans": spans}] * 2)
    done = command("show", "run.jsonl", "1", "--hide-type", "PER")
    assert done.status == 2 and "cannot be hidden" in done.err and shown(done.err) == []


def test_a_refusal_shows_no_words_while_a_type_is_to_be_hidden(command):
    write("gold.conll", conll(0, 1, sentences=SENTENCES))
    assert shown(command("report", "gold.conll").err)
    done = command("report", "gold.conll", "--hide-type", "PER")
    assert "B-PER" in done.err and shown(done.err) == []


def test_a_refusal_shows_no_words_from_a_column_that_is_mostly_tags(command):
    write_jsonl("run.jsonl", [{"line": "Zorvane B-PER B-PER"}] * 2)
    done = command("report", "run.jsonl", "--hide-type", "PER")
    assert "[MASKED]" in done.err and shown(done.err) == []
