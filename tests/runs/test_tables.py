import pandas as pd
import pytest

import workbench
from tests.files import refusal, report, said, write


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
