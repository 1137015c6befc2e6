import json

import pytest

import workbench
from tests.files import pairs, write


def test_scores_use_the_raw_text_and_marks_stay_on_masked_words():
    (shown,) = pairs(("dial 212 555 0148 now", "dial 212 555 0149 now")).show()
    assert shown["wer"] == 0.2
    assert [step["op"] for step in shown["alignment"]] == ["match", "match", "match", "sub", "match"]
    assert shown["alignment"][3] == {"op": "sub", "ref": "[PHONE_1]", "hyp": "[PHONE_2]"}


@pytest.mark.parametrize("tokenize", ["13a", "intl", "char", "zh"])
@pytest.mark.parametrize(
    ("reference", "hypothesis", "fragments"),
    [
        ("mail quinby@example.org today", "mail quinby at example dot org today", ["quinby", "org"]),
        ("it moved to 212-555-0148.", "it moved. 212.55. 0148", ["212", "0148"]),
        ("pay &amp; use 4242 4242 4242 4242", "pay &amp; use 4242 4242 42", ["42"]),
        ("ask for them", "ask for (quinby@example.org), then", ["quinby"]),
    ],
)
def test_a_garbled_copy_of_a_sensitive_value_is_masked_too(tokenize, reference, hypothesis, fragments):
    (shown,) = pairs((reference, hypothesis), tokenize=tokenize).show()
    texts = json.dumps([shown["reference"], shown["hypothesis"], shown["alignment"]])
    texts += "".join(token["token"] for token in shown["bleu_tokens"])
    assert [fragment for fragment in fragments if fragment in texts] == []
    assert shown["alignment"][0]["hyp"] == hypothesis.split()[0]


def test_metadata_ids_labels_and_notes_are_redacted():
    content = (
        "id,gold,pred,phone,age\nquinby@example.org,a@example.org,b@example.org,5550134,41\nplain,x,x,,7\n"
    )
    run = workbench.load(write("run.csv", content))
    (name,) = run.report()["error_ids"]
    run.tag(name, note="wrote from 192.0.2.4")
    (row,) = run.errors().to_dict("records")
    assert (row["id"], row["phone"], row["age"], row["note"]) == (name, "[PHONE_1]", 41, "wrote from [IP_1]")
    assert "example.org" not in json.dumps([row, run.report()])
    assert len(run.where(f"gold={row['gold']} id={name}")) == 1
    assert run.errors(raw=True).id.tolist() == ["quinby@example.org"]


def test_digits_hidden_in_one_text_are_hidden_wherever_they_come_again():
    record = {
        "source": "Call me: 212 55 50 148",
        "reference": "Ruf an: 212 55 50 148",
        "hypothesis": "212 555 01 ruf an",
    }
    (shown,) = workbench.load(write("run.jsonl", json.dumps(record))).show()
    assert (shown["reference"][-9:], shown["hypothesis"][:8]) == ("[PHONE_1]", "[NUMBER_")


def test_a_name_is_hidden_where_it_comes_again_without_its_cue():
    (shown,) = pairs(("Mr Quinby left. Quinby was late.", "Quinby")).show()
    assert "Quinby" not in json.dumps(shown)


def test_notes_and_metadata_do_not_repeat_what_the_text_hides():
    run = workbench.load(
        write("run.csv", 'id,text,gold,pred,code\n1,"my name is Ada Quill, on +1 415 555 2600",x,y,5552600\n')
    )
    run.tag("1", note="Quill at 555 2600 called")
    (shown,) = run.show()
    assert (shown["note"], shown["code"]) == ("[NAME_2] at [NUMBER_1] called", "[MASKED_1]")


def test_a_masked_column_has_no_histogram_under_the_name_of_its_role():
    write("run.csv", "gold,pred,pay\nx,y,5552610\nx,x,5552620\n")
    write("run.toml", 'predictions = "run.csv"\n[redact]\ncolumns = ["pay"]\n')
    with pytest.raises(workbench.WorkbenchError):
        workbench.load(".", col="group=pay").scores("group")
