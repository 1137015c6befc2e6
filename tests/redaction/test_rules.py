import json
from pathlib import Path

import pytest

import workbench
from tests.files import write
from workbench.redaction import Redactor
from workbench.redaction.policy import Policy
from workbench.redaction.rules import Pattern, Rules

RUN = """id,text,gold,pred,Ward Name,site
bluejay-1,ask Project Bluejay about E-104233,bluejay,other,Larkspur,north
r2,write to help@example.com or jo@example.com,other,bluejay,Foxglove,south
"""
RULES = """
[redact]
terms = ["bluejay"]
allow = ["help@example.com"]
columns = ["ward_name"]
patterns.staff = 'E-\\d{6}'
"""


def redactor(**rules):
    return Redactor(policy=Policy(Rules(**rules)))


def opened(rules=RULES, run=RUN, **options):
    write("run/predictions.csv", run)
    write("run/run.toml", rules)
    return workbench.load("run", **options)


def test_terms_match_whole_words_in_any_case_and_spacing():
    shown = redactor(terms=("Blue Jay", "blue", "C++", "青鸟", "Zoë")).text(
        "BLUE  jay, blue_jay, blues, blue, c++, 是青鸟吗 zoe\u0308"
    )
    assert shown == "[TERM_1], [TERM_2], blues, [TERM_3], [TERM_4], 是[TERM_5]吗 [TERM_6]"


def test_an_allowed_term_must_hold_the_whole_value():
    shown = redactor(allow=("help@example.com", "example.org")).text(
        "help@example.com, self.help@example.com a@example.org"
    )
    assert shown == "help@example.com, [EMAIL_1] [EMAIL_2]"


def test_a_pattern_is_found_everywhere_in_a_long_text_of_any_characters():
    text = "é\x00\x01\ud800 E-104233 " * 3000
    spans = redactor(patterns=(Pattern("STAFF", r"E-\d{6}"),)).spans(text)
    assert [text[start:end] for start, end, _ in spans] == ["E-104233"] * 3000


def test_a_pattern_that_would_backtrack_for_ever_ends():
    assert redactor(patterns=(Pattern("X", "(a+)+b"),)).spans("a" * 100_000) == []


def test_the_rules_of_run_toml_reach_texts_metadata_labels_and_ids():
    run = opened()
    first, second = run.errors().to_dict("records")
    assert first["text"] == "ask Project [TERM_1] about [STAFF_1]"
    assert second["text"] == "write to help@example.com or [EMAIL_1]"
    assert (first["Ward Name"], first["site"]) == ("[MASKED_1]", "north")
    assert "bluejay" not in json.dumps([first, second, run.report(), run.show()]).lower()
    assert len(run.where(f"id={first['id']} gold={first['gold']}")) == 1
    assert run.errors(raw=True)["Ward Name"].tolist() == ["Larkspur", "Foxglove"]


def test_the_users_config_adds_to_run_toml():
    write("config/workbench/config.toml", '[redact]\nterms = ["north"]')
    assert opened().errors().loc[0, ["site", "Ward Name"]].tolist() == ["[TERM_2]", "[MASKED_1]"]


def test_a_query_on_a_masked_column_does_not_show_its_value():
    assert "Larkspur" not in json.dumps(opened().where('"Ward Name"=Larkspur').report())


@pytest.mark.parametrize("columns", ['"id", "text", "gold"', '"key", "Sentence", "label"'])
def test_a_column_with_a_role_is_masked_by_either_name(columns):
    content = "key,Sentence,label,pred\nkestrel,a quiet word,heron,egret\nplover,more,,egret\n"
    run = opened(f'col = ["id=key"]\n[redact]\ncolumns = [{columns}]', content)
    shown = json.dumps([run.report(), run.show()])
    assert [word for word in ("kestrel", "plover", "quiet", "heron", "egret") if word in shown] == []
    assert len(run.show(run.report()["error_ids"])) == 1


def test_a_misspelt_column_gets_a_warning():
    warnings = opened('[redact]\ncolumns = ["ward nam"]').report()["warnings"]
    assert any("Did you mean Ward Name?" in warning for warning in warnings)


def test_errors_hide_what_the_rules_add_even_while_the_run_is_read(command):
    write("run/run.toml", '[redact]\nterms = ["bluejay"]')
    write("run/predictions.csv", "id,gold,pred\nbluejay,a,a\nbluejay,a,b\n")
    assert "repeated: [TERM_1]" in command.refusal("report", "run")


def test_mistakes_of_usage_hide_what_the_config_adds(command):
    write("config/workbench/config.toml", '[redact]\nterms = ["bluejay"]')
    assert "[TERM_1]" in command.refusal("report", "--resamples", "bluejay")


def test_tags_outlast_any_change_of_rules():
    run = opened()
    run.tag(run.report()["error_ids"][0], add="kept")
    for rules in ("", '[redact]\ncolumns = ["id", "text"]', RULES):
        assert opened(rules).errors().tags.tolist() == [["kept"], []]


def test_an_allowed_id_is_shown_but_still_not_stored():
    run = opened(run="id,gold,pred\nhelp@example.com,a,b\n")
    assert run.report()["error_ids"] == ["help@example.com"]
    run.tag("help@example.com", add="kept")
    assert b"example.com" not in next(Path("reviews").glob("*.sqlite")).read_bytes()


def test_the_coverage_counts_the_rules_without_naming_them():
    coverage = opened()._workspace.redactor.policy.coverage()
    assert coverage.endswith("[redact] adds 1 pattern, 1 term, 1 column. It allows 1 term.")


def test_each_run_keeps_its_own_policy_for_its_messages():
    def refusal(run, word):
        with pytest.raises(workbench.WorkbenchError) as caught:
            run.where(f'"{word}"=1')
        return f"{caught.value} {caught.value!r}"

    plain = workbench.load(write("plain.csv", RUN))
    with_rules = opened()
    assert "help@example.com" not in refusal(plain, "help@example.com")
    assert "bluejay" in refusal(plain, "bluejay")
    workbench.load("plain.csv")
    assert "help@example.com" in refusal(with_rules, "help@example.com")
    assert "bluejay" not in refusal(with_rules, "bluejay")
    assert plain.report(resamples=0)["per_class"]["bluejay"]["queries"]["support"] == "gold=bluejay"


@pytest.mark.parametrize("column", ["gold", "truth", "ward"])
@pytest.mark.parametrize(
    "option",
    ["--threshold=larkspr=0.4", "--cost=larkspr:other=2", "--merge=larkspr+other", "--positive=larkspr"],
)
def test_a_mistyped_label_gets_no_hint_that_names_a_masked_one(command, option, column):
    write("a/p.csv", "truth,ward,prob_larkspur,prob_other\nlarkspur,x,0.9,0.1\nother,y,0.2,0.8\n")
    write("a/run.toml", f'predictions = "p.csv"\ncol = ["gold=truth"]\n[redact]\ncolumns = ["{column}"]')
    refusal = command.refusal("report", "a", option)
    assert "larkspr" in refusal and ("larkspur" in refusal) == (column == "ward")
