import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

import workbench
from tests.files import refusal, report, said, write
from workbench.core.column import take


def texts(content, name="run.csv", **options):
    return [each["text"] for each in workbench.load(write(name, content), **options).show(sort="id")]


@pytest.mark.parametrize("name", ["run.csv", "run.tsv", "run.jsonl", "run.parquet"])
def test_ids_and_texts_stay_as_written_in_each_format(name):
    ids, words = ["0007", "7", "9007199254740993", "NA"], ["2024-01-02", "None", 'a, "b"\nc', "1e3"]
    frame = pd.DataFrame({"id": ids, "text": words, "gold": "a", "pred": "b"})
    if name.endswith("sv"):
        frame.to_csv(name, index=False, sep="," if name == "run.csv" else "\t")
    else:
        frame.to_parquet(name) if name == "run.parquet" else frame.to_json(name, orient="records", lines=True)
    errors = workbench.load(name).errors()
    assert (errors.id.tolist(), errors.text.tolist()) == (ids, words)


def test_the_content_decides_the_format_and_not_the_name():
    assert (
        report("gold\tpred\na\tb\n", "run.csv")["n"]
        == report('{"gold": "a", "pred": "b"}\n', "run.tsv")["n"]
        == 1
    )


def test_a_ragged_row_is_refused_by_line_without_its_text():
    message = refusal('id,text,gold,pred\n1,"two\nlines",a,a\n2,secret, words,a,a\n3,x,a\n')
    assert "run.csv, line 4" in message and "5 field" in message and "secret" not in message


def test_a_stray_quote_swallows_no_rows():
    content = 'id\ttext\tgold\tpred\n1\t"open\ta\ta\n2\tmiddle\ta\tb\n3\tclosed"\ta\ta\n'
    assert texts(content) == ['"open', "middle", 'closed"']
    assert "3 rows and not 1" in said(report(content))


def test_quotes_are_read_as_quoting_only_if_all_are_well_formed():
    assert texts('text\tgold\tpred\n"whole"\ta\ta\n12" wide\ta\ta\n') == ["whole", '12" wide']
    assert texts('text\tgold\tpred\n"whole"\ta\ta\n"so" he said\ta\ta\n') == ['"whole"', '"so" he said']


def test_a_file_cut_inside_a_quote_is_refused():
    assert "line 3" in refusal('gold,pred,text\na,a,"x, y"\na,b,"cut sh')


def test_a_repeated_id_is_named():
    assert "line 4" in (message := refusal("id,gold,pred\nk1,a,a\nk2,a,a\nk1,a,b\n")) and "k1" in message


def test_json_values_are_not_changed_by_their_neighbours():
    content = '{"id": 9007199254740993, "text": "2024-01-02", "gold": 1, "pred": "1"}\n'
    content += '{"id": 1.5, "text": "2024-01-03", "gold": 2.0, "pred": 1}\n'
    assert texts(content) == ["2024-01-03", "2024-01-02"]
    assert (report(content)["labels"], report(content, where="is:correct", error_when="gold=1")["n"]) == (
        ["1", "2"],
        1,
    )
    assert report(content, error_when="gold=1")["error_ids"] == ["9007199254740993"]


def test_a_broken_json_line_is_refused_unless_it_is_still_being_written():
    whole = '{"gold": "a", "pred": "a"}\n'
    assert "line 2" in refusal(whole + '{"gold": "a", "pr\n' + whole)
    assert "half-written" in said(report(whole + '{"gold": "a", "pr'))


def test_parallel_files_pair_line_by_line_blank_lines_included():
    run = workbench.load(
        ref=write("ref.txt", "\ufeffone\u2028two\r\n\r\nthree\r\n"),
        hyp=write("hyp.txt", "one two\nuh\nthree"),
    )
    assert (len(run), run.report()["error_ids"]) == (3, ["2"])
    with pytest.raises(workbench.WorkbenchError, match=r"short.txt has 1 .* ref.txt has 3"):
        workbench.load(ref="ref.txt", hyp=write("short.txt", "one\n"))


CLEAN = "id,text,gold,score\na,café au lait,1,0.75\nb,tea,0,0.5\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";").replace("0.", "0,"),
        "sep=|\n" + CLEAN.replace(",", "|"),
        "Results of the March run\n\n" + CLEAN,
        "Results,,,\n,,,\n" + CLEAN + ",,,\n  \n",
        CLEAN + "Total,,1,1.25\n",
        "```csv\n" + CLEAN + "```\n",
        "# model: small, v2\n" + CLEAN,
        CLEAN.replace("\nb", "\n\nid,text,gold,score\nb"),
        CLEAN.replace("0.75", " 75% ").replace("0.5", "5E-1"),
        CLEAN.replace("5\n", "5,\n"),
        ",id,text,gold,score\n0,a,café au lait,1,0.75\n1,b,tea,0,0.5",
    ],
)
def test_a_table_saved_in_an_everyday_way_reads_like_its_clean_twin(content):
    shown = workbench.load(write("run.csv", content)).show(sort="id")
    assert [(e["id"], e["text"], e["gold"], e["score"]) for e in shown] == [
        ("a", "café au lait", "1", 0.75),
        ("b", "tea", "0", 0.5),
    ]


def test_without_a_header_the_first_row_is_data():
    content = "a fine film\tpos\tpos\ndull\tneg\tpos\n"
    assert report(content, col=["text=1", "gold=2", "pred=3"])["n"] == 2
    assert "column_1" in (message := refusal(content)) and "film" not in message


def test_a_lone_surrogate_and_a_very_long_field_are_read():
    assert texts('{"text": "a \\ud83d b", "gold": 1, "pred": 1}\n') == ["a \ufffd b"]
    assert len(texts("text,gold,pred\n" + "long " * 10**6 + ",a,a\n")[0]) == 5 * 10**6


def test_a_workbook_is_read_from_the_sheet_that_has_the_columns():
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    for name, pred in (("small", 1), ("large", 0)):
        for row in (["Results"], [], [None, "id", "gold", "pred"], [None, 12, True, bool(pred)]):
            (book[name] if name in book else book.create_sheet(name)).append(row)
    book.save("run.xlsx")
    assert "--sheet picks" in said(workbench.load("run.xlsx").report())
    assert workbench.load("run.xlsx", sheet="large").report()["error_ids"] == ["12"]


def test_partition_folders_are_columns_and_splits_are_not_pooled():
    pd.DataFrame({"gold": [*"aab"], "pred": "a", "shop": ["007", "7", "7"]}).to_parquet(
        "spark", partition_cols=["shop"]
    )
    assert len(workbench.load("spark").where('shop~"007"')) == 1
    Path("hub").mkdir()
    for split, size in (("train", 5), ("test", 2)):
        pd.DataFrame({"gold": ["a"] * size, "pred": "a"}).to_parquet(f"hub/{split}-00000-of-00001.parquet")
    assert len(workbench.load("hub")) == 2


def test_two_models_in_one_folder_are_not_parts_of_one_run():
    Path("runs").mkdir()
    for name in ("bert", "lstm"):
        pd.DataFrame({"gold": ["a"], "pred": "a"}).to_parquet(f"runs/{name}.parquet")
    with pytest.raises(workbench.WorkbenchError, match="Name one file"):
        workbench.load("runs")


def test_a_few_rows_of_a_column_in_many_chunks_are_taken_in_order():
    values = pa.chunked_array(
        [[], *([str(10 * i + j) for j in range(10)] for i in range(20)), []], pa.string()
    )
    rows = np.array([199, 0, 57, 50, 57, 10])
    assert take(values, rows).to_pylist() == [str(row) for row in rows]


def test_a_command_reads_nanosecond_times_without_importing_pandas():
    moment = pa.array([1_700_000_000_123_456_789], pa.timestamp("ns"))
    parquet.write_table(
        pa.table(
            {"gold": ["a"], "pred": ["b"], "at": moment, "spans": pa.ListArray.from_arrays([0, 1], moment)}
        ),
        "run.parquet",
    )
    script = "import sys; from workbench import cli; print(cli.run(['show', 'run.parquet']), 'pandas' in sys.modules)"
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert printed.count("20.123456789") == 2 and printed.endswith("0 False\n")


def test_a_file_read_in_several_threads_is_read_whole(monkeypatch):
    monkeypatch.setattr("workbench.readers.source._CHUNK", 7)
    monkeypatch.setattr("os.cpu_count", lambda: 3)
    texts = [f"line {i},\nand more" for i in range(20)]
    path = write("run.csv", "text,gold,pred\n" + "".join(f'"{text}",x,y\n' for text in texts))
    assert workbench.load(path).errors().text.tolist() == texts


def test_one_record_with_tokens_and_log_probabilities_is_one_example():
    run = workbench.load(write("one.jsonl", '{"tokens": ["a", "b"], "logprobs": [-1.0, -3.0]}\n'))
    assert len(run) == 1 and run.report(["perplexity"], 0)["metrics"]["perplexity"] == pytest.approx(
        math.exp(2)
    )
