import json
from collections import Counter

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import precision_recall_fscore_support
from sklearn.preprocessing import MultiLabelBinarizer

import workbench
from tests.files import SAMPLES, pairs, refusal, write_jsonl
from tests.tui.driving import opened

GOLD = {"city": "Ghent", "nights": 2}
WRITTEN = json.dumps(GOLD)


def metrics_of(gold, output, **options):
    return pairs((json.dumps(gold), output), outputs="json", **options).report(
        "json_valid,json_match,field_f1", 0
    )["metrics"]


@pytest.mark.parametrize(
    "output",
    [
        '{"nights":2.0,"city":"Ghent"}',
        f"```json\n{WRITTEN}\n```",
        f"As asked [1], in {{braces}}: {WRITTEN}. Anything else?",
        f'<think>{{"city": "Lyon", "nights": 2, "a": 1}}</think>{WRITTEN}',
        f'The form is {{"city": "the name of it", "nights": 0}}:\n```\n{WRITTEN}\n```',
    ],
)
def test_json_is_found_in_a_fence_or_in_prose(output):
    assert metrics_of(GOLD, output) == {"json_valid": 1, "json_match": 1, "field_f1": 1}


@pytest.mark.parametrize(
    "output",
    [
        "",
        "See [1].",
        '{"a": {"city": "Ghent"}, "b":',
        "{'city': 'Ghent'}",
        '{"nights": NaN}',
        '{"a": 1,}',
        "[" * 9999 + "]" * 9999,
    ],
)
def test_broken_json_is_not_valid_though_a_part_of_it_is(output):
    assert metrics_of(GOLD, output) == {"json_valid": 0, "json_match": 0, "field_f1": 0}


@pytest.mark.parametrize(
    ("gold", "output", "match", "f1"),
    [
        ({"a": [1, 2, 2]}, {"a": [2, 1, 2]}, 1, 1),
        ({"a": [1, 2, 2]}, {"a": [1, 2]}, 0, 0.8),
        ({"a": [{"t": 1, "v": 2}]}, {"a": [{"t": 1, "v": 3}]}, 0, 0),
        ({"a": {"t": 1, "v": 2}}, {"a": {"t": 1, "v": 3}}, 0, 0.5),
        ({"a": True}, {"a": 1}, 0, 0),
        ({"a": 2**60}, {"a": 2**60 + 1}, 0, 0),
        ({"a": 1, "b": []}, {"a": 1}, 0, 1),
        ({"a": 1, "b": None}, {"a": 1}, 0, 2 / 3),
        ({"a.b": 1}, {"a": {"b": 1}}, 0, 0),
    ],
)
def test_a_field_is_a_path_and_a_list_is_a_multiset_of_whole_items(gold, output, match, f1):
    assert metrics_of(gold, json.dumps(output)) == {
        "json_valid": 1,
        "json_match": match,
        "field_f1": pytest.approx(f1),
    }


def fields_of(value, path=""):
    if isinstance(value, dict):
        return [each for key in value for each in fields_of(value[key], f"{path}.{key}")]
    items = (
        Counter(json.dumps(each, sort_keys=True) for each in value)
        if isinstance(value, list)
        else {f"={value!r}": 1}
    )
    return [f"{path} {item} {n}" for item, count in items.items() for n in range(count)]


LEAVES = st.sampled_from(["x", "x y", 1, 2, None])
ITEMS = LEAVES | st.dictionaries(st.sampled_from("tv"), LEAVES, min_size=1)
DOCUMENTS = st.dictionaries(st.sampled_from("abc"), ITEMS | st.lists(ITEMS, max_size=3), min_size=1)


@settings(max_examples=25)
@given(st.lists(st.tuples(DOCUMENTS, DOCUMENTS), min_size=1, max_size=6))
def test_precision_recall_and_f1_equal_scikit_learns_and_the_causes_add_up(examples):
    examples = [*examples, ({"a": 1, "b": 1}, {"a": 1, "b": 2})]
    run = pairs(*([json.dumps(side) for side in each] for each in examples), outputs="json")
    sides = [[fields_of(side) for side in each] for each in zip(*examples, strict=True)]
    binarizer = MultiLabelBinarizer().fit(sides[0] + sides[1])
    wanted = precision_recall_fscore_support(*map(binarizer.transform, sides), average="micro")[:3]
    report = run.report("field_precision,field_recall,field_f1", 0)
    assert list(report["metrics"].values()) == pytest.approx(wanted)
    counts = sum(
        each[kind] for each in report["per_field"].values() for kind in ("wrong", "missing", "extra")
    )
    assert sum(each["count"] for each in run.causes()["causes"]) == counts


@pytest.mark.parametrize(
    ("gold", "output", "cause"),
    [
        (GOLD, WRITTEN[:-3], "cut-off"),
        (GOLD, "Ghent, for two nights", "invalid-json"),
        (GOLD, GOLD | {"nights": "2"}, "wrong-type"),
        (GOLD, GOLD | {"city": ["Ghent"]}, "wrong-type"),
        (GOLD, GOLD | {"city": "ghent."}, "format"),
        (GOLD, {"town": "Ghent", "nights": 2}, "wrong-key"),
        (GOLD, GOLD | {"city": "old Ghent"}, "partial-value"),
        (GOLD, GOLD | {"nights": -2}, "wrong-value"),
        ({"price": "1.5"}, {"price": "15"}, "wrong-value"),
        (GOLD, {"city": "Ghent"}, "missing-field"),
        (GOLD, GOLD | {"cot": True}, "extra-field"),
    ],
)
def test_each_way_of_going_wrong_has_its_cause_and_mending_it_mends_the_score(gold, output, cause):
    run = pairs((json.dumps(gold), output if isinstance(output, str) else json.dumps(output)), outputs="json")
    assert [(each["kind"], each["if_fixed"]) for each in run.causes()["causes"]] == [(cause, {"field_f1": 1})]


def test_each_row_of_the_two_tables_opens_its_examples():
    run = workbench.load(SAMPLES / "json")
    found = run.confusions(top=8)
    assert next(iter(found["per_field"])) == "stay.nights"
    for each in found["per_field"].values():
        assert (
            len(run.where(each["query"])) == each["wrong"] + each["missing"] + each["extra"]
            or each["support"] > 120
        )
    assert [found["mistakes"][0][key] for key in ("field", "gold", "output")] == ["room", "twin", "double"]
    assert all(len(run.where(each["query"])) == each["count"] for each in found["mistakes"])


def test_objects_give_the_same_scores_however_they_were_saved(tmp_path):
    frame = pd.DataFrame(
        {
            "gold": [GOLD, GOLD, {"city": "Lyon"}],
            "pred": [GOLD, {"city": "Ghent"}, {"city": "Lyon", "cot": True}],
        }
    )
    (
        frame.to_csv("run.csv", index=False),
        frame.to_parquet("run.parquet"),
        frame.to_json("run.jsonl", orient="records", lines=True),
    )
    for source in ("run.csv", "run.parquet", "run.jsonl", frame):
        report = workbench.load(source).report("field_f1", 0)
        assert (report["outputs"], report["errors"], report["metrics"]["field_f1"]) == ("json", 2, 0.8)


def test_gold_that_is_not_json_is_refused_with_its_line():
    lines = [
        json.dumps({"reference": each, "hypothesis": WRITTEN}) for each in [WRITTEN] * 12 + ['{"city": ']
    ]
    said = refusal("\n".join(lines), "run.jsonl")
    assert "13" in said and "not JSON" in said and "--outputs text" in said


def test_a_normalisation_applies_to_the_values():
    assert metrics_of(GOLD, json.dumps(GOLD | {"city": "GHENT!"}), normalize="lower,punct")["json_match"] == 1


def test_a_value_is_hidden_by_its_key_and_so_is_the_one_that_faces_it(command):
    pairs(
        (
            json.dumps({"zip": "78750", "phone": "555 010 4477"}),
            json.dumps({"zip": "78751", "phone": "5 010 447"}),
        )
    )
    said = "".join(command(name, "pairs.jsonl").out for name in ("show", "confusions", "causes"))
    assert "phone" in said and not any(each in said for each in ("7875", "010 447"))


async def test_the_pane_is_a_diff_and_a_cell_of_the_table_opens_its_examples():
    pairs((WRITTEN, json.dumps({"city": "Lyon", "cot": True})), (WRITTEN, WRITTEN))
    async with opened("pairs.jsonl") as screen:
        assert screen.line("│ wrong").split()[1:5] == ["wrong", "city", "Ghent", "Lyon"]
        assert "nights" in screen.line("│ missing") and "cot" in screen.line("│ extra")
        await screen.press("D", "l", "l", "enter")
        assert "Fields" in screen.lines[1] and "wrong_field=city" in screen.text and screen.listed == ["1"]


def test_a_function_call_is_scored_with_its_arguments_though_they_are_a_string():
    calls = [
        {"name": "book", "arguments": each} for each in (GOLD, WRITTEN, json.dumps(GOLD | {"nights": 3}))
    ]
    records = [{"expected": calls[0], "output": calls[1 + i % 2]} for i in range(8)]
    report = workbench.load(write_jsonl("run.jsonl", records)).report(resamples=0)
    assert (report["errors"], report["per_field"]["arguments.nights"]["wrong"]) == (4, 4)


def test_the_keys_that_parquet_fills_in_on_one_side_are_no_errors():
    golds = [{"a": 1, "c": 1}, {"b": 2, "c": 1}]
    pd.DataFrame({"gold": golds, "pred": [*map(json.dumps, golds)]}).to_parquet("run.parquet")
    assert workbench.load("run.parquet").report("json_match", 0)["metrics"] == {"json_match": 1}


def test_two_runs_are_compared_by_field(command):
    pairs(*[(WRITTEN, WRITTEN)] * 2)
    write_jsonl("b.jsonl", [{"reference": GOLD, "hypothesis": GOLD | {"nights": n}} for n in (2, 3)])
    asked = "compare", "pairs.jsonl", "--against", "b.jsonl"
    first = command.json(*asked)["comparisons"][0]["by_field"][0]
    assert [first[key] for key in ("field", "a", "b")] == ["nights", 1, 0.5] and "words" not in command(
        *asked
    ).out
    assert len(workbench.load("pairs.jsonl", against="b.jsonl").where(first["query"])) == 1


def test_a_grade_says_which_examples_are_errors():
    rows = [(GOLD, 0), (GOLD | {"nights": 3}, 1), (GOLD | {"city": "Lyon"}, 0)]
    run = workbench.load(
        write_jsonl("run.jsonl", [{"reference": GOLD, "hypothesis": a, "grade": b} for a, b in rows])
    )
    assert run.report(resamples=0)["error_ids"] == ["1", "3"]
    assert run.causes()["total"] == 1 and "Every field is right in 1 error" in run.causes()["notes"][0]
