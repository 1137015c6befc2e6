import math

import pytest

import workbench
from tests.files import refusal, report, said, write
from workbench.options import Options
from workbench.readers.formats import read_sheet
from workbench.readers.sheet import Reading

INFO = "2024-01-02 10:00:00 | INFO | fairseq_cli.generate | loading the model\n"


def entry(i, word):
    given = f"S-{i}\tquelle {i}\nT-{i}\tthe {word}\n"
    return given + f"H-{i}\t-0.5\tthe @@ {word}\nD-{i}\t-0.5\tthe {word}\nP-{i}\t-1.0 -2.0\n"


def sheet(content):
    return read_sheet(write("log.txt", content), Reading(Options())).table.to_pydict()


LOG = INFO + entry(2, "cat") + INFO + entry(0, "dog") + entry(1, "hen") + "Generate test with beam=5\n"


def test_rows_come_in_id_order_with_the_detokenized_hypothesis():
    found = sheet("".join(entry(i, f"w{i}") for i in (10, *range(10))))
    assert found["id"] == [str(i) for i in range(11)] and found["hypothesis"][10] == "the w10"
    assert (found["text"][2], found["reference"][2], found["model_score"][2]) == ("quelle 2", "the w2", -0.5)


def test_log_probabilities_become_natural_and_only_once():
    assert sheet(LOG)["logprobs"][0] == pytest.approx([math.log(0.5), math.log(0.25)])
    assert "--log-base" in refusal(LOG, "log.txt", log_base="2")


def test_h_serves_when_there_is_no_d_and_may_be_empty():
    assert sheet("H-1\t-0.1\ta b\nH-0\t-9e-05\t\nH-2\t-inf\n")["hypothesis"] == ["", "a b", ""]


def test_a_long_preamble_and_a_progress_bar_hide_nothing():
    assert sheet(INFO * 5000 + "\r  0%|  | 0/1 [00:00<?, ?it/s]" + entry(0, "dog"))["text"] == ["quelle 0"]


def test_the_first_of_an_n_best_list_is_kept():
    result = report(entry(0, "dog") + "H-0\t-2.0\tno\nD-0\t-2.0\tno\nP-0\t-3.0\n", "log.txt")
    assert result["metrics"]["wer"] == 0 and "n-best" in said(result)


@pytest.mark.parametrize("format", [None, "fairseq"])
def test_plain_references_pair_in_id_order_and_replace_the_logs(format):
    ref = write("ref.txt", "the dog\nthe fox\nthe cat\n")
    as_side = workbench.load(ref=ref, hyp=write("log.txt", LOG), format=format).report(resamples=0)
    assert as_side["error_ids"] == report(LOG, "log.txt", ref=ref, format=format)["error_ids"] == ["1"]


def test_a_gap_is_named_and_never_paired_by_position():
    log, ref = entry(0, "dog") + entry(2, "cat"), write("ref.txt", "the dog\nthe hen\n")
    assert "skips 1 ID: 1" in said(report(log, "log.txt"))
    assert "skips 1 ID: 1" in refusal(log, "log.txt", ref=ref)
    with pytest.raises(workbench.WorkbenchError, match="skips 1"):
        workbench.load(ref=ref, hyp="log.txt")


@pytest.mark.parametrize(
    ("tail", "cause"),
    [
        ("S-1\tsecret\n", "line 6: 1 ID has no T line"),
        (entry(1, "secret")[:-3], "line 10: The log stops"),
        (entry(0, "secret"), "line 6: S-0 is repeated"),
        (entry(1, "secret").replace("D-1\t-0.5", "D-1"), "line 9: This D line has no score"),
        (entry(1, "a").replace("-2.0", "secret"), "line 10: Log-probability 2"),
    ],
)
def test_a_damaged_log_is_refused_by_line(tail, cause):
    message = refusal(entry(0, "dog") + tail, "log.txt")
    assert cause in message and "secret" not in message


def test_a_table_whose_ids_look_like_records_is_a_table():
    assert list(sheet("id\tmargin\tgold\nH-1\t-0.5\ta\nD-1\t-0.2\tb\n")) == ["id", "margin", "gold"]
