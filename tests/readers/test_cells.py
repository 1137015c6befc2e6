"""Cells as programs print them."""

import json
import unicodedata

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import feather, parquet

import workbench
from tests.files import refusal, report, said, write, write_jsonl
from tests.readers import predictions as p
from tests.readers.predictions import assert_read_as, saved
from workbench.readers.cells import literal


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("tensor(3, device='cuda:0')", 3),
        ("tensor([0.25, 0.75], grad_fn=<SoftmaxBackward0>)", [0.25, 0.75]),
        ("array([[1.5]], dtype=float32)", [[1.5]]),
        ("tf.Tensor([0.25 0.75], shape=(2,), dtype=float32)", [0.25, 0.75]),
        ("[np.int64(0), np.str_('a b'), np.True_]", [0, "a b", True]),
        ("[ True False]", [True, False]),
        ("['a b' 'c']", ["a b", "c"]),
        ("('a',)", ["a"]),
        ("set()", []),
        ("b'oak'", "oak"),
        ('c("a", "b")', ["a", "b"]),
        ("[red oak, elm]", ["red oak", "elm"]),
        ("DenseVector([0.5, 0.5])", [0.5, 0.5]),
        ("(3,[1],[1.0])", [0, 1, 0]),
        ("{0: np.float32(0.5)}", {"0": 0.5}),
    ],
)
def test_a_printed_value_is_read(text, value):
    assert literal(text) == value


@given(st.lists(st.floats(-1e9, 1e9), min_size=1, max_size=30))
def test_numbers_are_read_back_from_each_way_that_numpy_prints_them(numbers):
    array = np.array(numbers)
    for text in (str(array), repr(array), str(list(array))):
        assert literal(text) == pytest.approx(numbers, rel=1e-7, abs=1e-7)


def test_a_cell_is_never_executed():
    assert "cannot be read" in refusal(
        "gold,pred\n1,tensor(1)\n0,tensor(0)\n1,\"tensor(open('made', 'w'))\"\n"
    )
    with pytest.raises(FileNotFoundError):
        open("made")  # noqa: PTH123, SIM115


RANKED_ORDER = np.argsort(-p.PROBS, axis=1)
CELLS = {
    "tensors": ({"gold": p.CLASS, "pred": [f"tensor({each})" for each in p.TOP]}, p.CLASSES),
    "default names": ({"gold": p.CLASS, "pred": [f"LABEL_{each}" for each in p.TOP]}, p.CLASSES),
    "lists of one label": ({"gold": p.CLASS, "pred": p.TOP[:, None].tolist()}, p.CLASSES),
    "probabilities": ({"gold": p.CLASS, "pred": p.PROBS.tolist()}, p.SCORED),
    "one-hot gold": ({"gold": np.eye(3, dtype=int)[p.CLASS].tolist(), "pred": p.PROBS.tolist()}, p.SCORED),
    "a map of probabilities": (
        {
            "gold": p.NAMES[p.CLASS],
            "pred": [dict(zip(p.NAMES.tolist(), row, strict=True)) for row in p.PROBS.tolist()],
        },
        p.SCORED,
    ),
    "a name and a confidence": (
        {
            "gold": p.NAMES[p.FLAG],
            "pred": [
                {"name": a, "confidence": b}
                for a, b in zip(p.NAMES[p.DECISION].tolist(), p.CONFIDENCE.tolist(), strict=True)
            ],
        },
        p.RANKED,
    ),
    "labels sorted by score": (
        {
            "labels": p.NAMES[RANKED_ORDER].tolist(),
            "scores": np.take_along_axis(p.PROBS, RANKED_ORDER, 1).tolist(),
            "truth": p.NAMES[p.CLASS],
        },
        p.SCORED,
    ),
    "NumPy's scalars in lists": (
        {
            "gold": [np.flatnonzero(row).tolist() for row in p.HELD],
            "pred": [str(list(np.flatnonzero(row))) for row in p.CHOSEN],
        },
        p.SETS,
    ),
    "lists of one number": ({"gold": p.VALUE, "pred": p.ESTIMATE[:, None].tolist()}, p.QUANTITIES),
    "printed lists of references": (
        {"references": [[each, "something else"] for each in p.SAID], "prediction": p.HEARD},
        p.TEXTS,
    ),
    "a pipeline's text": (
        [{"reference": a, "output": [{"generated_text": b}]} for a, b in zip(p.SAID, p.HEARD, strict=True)],
        p.TEXTS,
    ),
}


@pytest.mark.parametrize("name", CELLS)
def test_cells_are_decoded_before_they_are_scored(name):
    table, expected = CELLS[name]
    assert_read_as(expected, saved(table))


def test_minus_100_is_no_label_unless_the_model_predicts_it_too():
    result = report("gold,pred\n0,0\n-100,1\n1,0\n")
    assert (result["n"], result["unlabelled"], result["labels"]) == (2, 1, ["0", "1"])
    assert report("gold,pred\n100,-100\n-100,-100\n100,100\n")["n"] == 3
    assert report('gold,pred\n"[0, 1, -100]","[0, 1]"\n"[1, -100, -100]",[1]\n')["error_ids"] == []


def test_one_label_in_two_unicode_forms_is_one_class():
    composed, decomposed = (unicodedata.normalize(form, "thé") for form in ("NFC", "NFD"))
    result = report(f"gold,pred\n{composed},{decomposed}\nmilk,{composed}\n", positive=decomposed)
    assert (result["labels"], result["error_ids"], result["positive"]) == (
        ["milk", composed],
        ["2"],
        composed,
    )


def test_probabilities_in_half_precision_are_a_distribution_and_others_are_said_not_to_be():
    halved = (p.PROBS.astype(np.float32).view(np.uint32) & 0xFFFF0000).view(np.float32).astype(float)
    result = workbench.load(saved({"gold": p.CLASS, "probs": halved.tolist()})).report(resamples=0)
    assert result["metrics"]["log_loss"] == pytest.approx(p.SCORED["log_loss"], abs=0.005)
    result = workbench.load(saved({"gold": p.CLASS, "probs": (0.9 * p.PROBS).tolist()})).report(resamples=0)
    assert result["metrics"]["log_loss"] is None and "In 40 rows, the probabilities do not add up" in said(
        result
    )


def test_a_spark_vector_is_a_list_of_probabilities():
    vectors = [
        {"type": 1, "size": None, "indices": None, "values": [0.25, 0.75]},
        {"type": 0, "size": 2, "indices": [0], "values": [1.0]},
    ]
    parquet.write_table(pa.table({"label": [1.0, 0.0], "probability": vectors}), "run.parquet")
    assert_read_as({"task": "classification", "log_loss": -np.log(0.75) / 2}, "run.parquet")


def test_string_views_and_categoricals_are_read_at_any_depth():
    def categorical(*codes):
        return pa.DictionaryArray.from_arrays(
            pa.array(codes, pa.uint32()), pa.array(["a", "b"], pa.string_view())
        )

    nested = pa.array([["x"], ["y", "z"]], pa.large_list(pa.string_view()))
    feather.write_feather(
        pa.table({"gold": categorical(0, 1), "pred": categorical(0, 0), "words": nested}), "run.arrow"
    )
    assert [(each["gold"], each["words"]) for each in workbench.load("run.arrow").show(top=1)] == [
        ("b", '["y", "z"]')
    ]


def data_set(gold, pred):
    features = {"label": {"_type": "ClassLabel", "names": ["poor", "fine"]}}
    return pa.table(
        {"label": gold, "pred": pred}, metadata={"huggingface": json.dumps({"info": {"features": features}})}
    )


@pytest.mark.parametrize("pred", [[0, 0, 1], ["poor", "poor", "fine"]])
def test_a_data_sets_class_numbers_take_their_names(pred):
    parquet.write_table(data_set([0, 1, -1], pred), "run.parquet")
    result = workbench.load("run.parquet", positive=1).report(resamples=0)
    assert (result["labels"], result["error_ids"], result["unlabelled"]) == (["poor", "fine"], ["2"], 1)
    assert result["positive"] == "fine"


def test_a_saved_data_set_opens_without_its_caches_and_one_split_at_a_time():
    write("saved/dataset_dict.json", "{}")
    for name, pred in (
        ("test/data-00000-of-00001", 0),
        ("test/cache-1f", 0),
        ("train/data-00000-of-00001", 1),
    ):
        table = data_set([1], [pred])
        with pa.ipc.new_stream(write(f"saved/{name}.arrow", b""), table.schema) as stream:
            stream.write_table(table)
    result = workbench.load("saved").report(resamples=0)
    assert (result["split"], result["confusion"]) == ("test", [[0, 0], [1, 0]])


@pytest.mark.parametrize("name", ["run.jsonl", "run.json"])
def test_nested_json_stays_as_it_was_written(name):
    objects = [{"n": 1, "to": "x"}, {"to": "y", "n": 2.5}, {"n": 3, "via": [{"at": 1}, {}]}]
    records = [{"reference": each, "hypothesis": each, "extra": each} for each in objects]
    path = write_jsonl(name, records) if name.endswith("l") else write(name, json.dumps(records))
    shown = workbench.load(path).show(sort="id")
    for field in ("reference", "extra"):
        assert [each[field] for each in shown] == [json.dumps(each) for each in objects]


def test_a_null_reference_is_left_out_and_an_empty_one_is_silence():
    records = [{"reference": each, "hypothesis": "so long"} for each in ("so long", None, "")]
    result = workbench.load(write_jsonl("run.jsonl", records)).report(["wer"], 0)
    assert (result["n"], result["metrics"]["wer"]) == (2, 1) and "1 row has no reference" in said(result)


@pytest.mark.parametrize(
    "path", ["reply.choices.0.label", "reply.choices[0].label", "reply.choices[-2].label"]
)
def test_col_takes_a_path_into_objects_and_printed_objects(path):
    replies = [{"choices": [{"label": each}, {"label": "yew"}]} for each in p.NAMES[p.TOP].tolist()]
    table = {"gold": p.NAMES[p.CLASS].tolist(), "reply": replies}
    parquet.write_table(pa.table(table), "run.parquet")
    for run in (saved(table), "run.parquet"):
        assert_read_as(p.CLASSES, run, col=f"pred={path}")
    with pytest.raises(workbench.WorkbenchError, match=r"no column reply\.nope"):
        workbench.load("run.csv", col="pred=reply.nope")


def test_what_is_taken_from_a_masked_column_is_masked():
    write_jsonl("run.jsonl", [{"user": {"note": "Larch ward"}, "n": 1, "gold": "a", "pred": "b"}])
    write("run.toml", 'predictions = "run.jsonl"\n[redact]\ncolumns = ["user"]\n')
    for col in ("text=user.note", "id=n+user.note"):
        assert "Larch" not in json.dumps(workbench.load("run.toml", col=col).show())
