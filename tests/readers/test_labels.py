import pytest

from tests.files import refusal, report, said, write


@pytest.mark.parametrize(
    ("rows", "labels", "errors"),
    [
        ("1,1.0\n2,2.00\n10,10\n", ["1", "2", "10"], 0),
        ("3.1,3.10\n3.0,3.0\n", ["3.0", "3.1", "3.10"], 1),
        ("NA,None\nnull,null\n", ["NA", "None", "null"], 1),
        ("007,7\n7,7\n", ["7", "007"], 1),
        (" cat ,cat\ndog,dog \n", ["cat", "dog"], 0),
        ("cat,CAT\ndog,Dog\n", ["cat", "dog"], 0),
        ("us,US\nUS,us\n", ["US", "us"], 2),
        ("True,1\nFalse,0.0\n", ["0", "1"], 0),
        ("c10,c10\nc2,c2\n", ["c2", "c10"], 0),
        ("-1,-1\n-2,3\n", ["-2", "-1", "3"], 1),
    ],
)
def test_spellings_become_classes(rows, labels, errors):
    result = report("gold,pred\n" + rows)
    assert (result["labels"], len(result["error_ids"])) == (labels, errors)


def test_a_merge_by_case_is_reported():
    assert "CAT as cat" in said(report("gold,pred\ncat,CAT\n"))


def test_labels_name_class_numbers_and_set_the_order():
    names = write("labels.txt", "zebra\r\nant\r\n\r\n")
    result = report("gold,pred\n0,zebra\n1,zebra\n", labels=names)
    assert (result["labels"], result["confusion"]) == (["zebra", "ant"], [[1, 0], [1, 0]])
    assert "number 2 has no name" in refusal("gold,pred\n1,2\n", labels=names)


def test_labels_that_are_numbers_rename_both_sides_or_neither():
    assert report("gold,pred\n0,1\n1,1\n2,2\n", labels=[1, 2, 3])["confusion"] == [
        [0, 1, 0],
        [0, 1, 0],
        [0, 0, 1],
    ]
    assert report("gold,pred\n1,1\n3,3\n", labels=[3, 2, 1])["confusion"] == [[1, 0, 0], [0, 0, 0], [0, 0, 1]]


def test_a_probability_column_finds_its_label_through_case_and_spacing():
    result = report("gold,PROB_VERY_GOOD,Prob_Bad\nvery good,0.9,0.1\nbad,0.2,0.8\n")
    assert (result["labels"], result["error_ids"]) == (["very good", "bad"], [])


def test_numbered_scores_beside_named_gold_need_labels():
    content = 'gold,probs\ncat,"[0.1, 0.9]"\ndog,"[0.8, 0.2]"\n'
    assert "--labels" in refusal(content)
    assert report(content, labels=["dog", "cat"])["error_ids"] == []


def test_rows_without_gold_are_left_out_and_rows_without_a_prediction_are_wrong():
    result = report("id,gold,pred\na,x,x\nb,,x\nc,y,\n")
    assert (result["n"], result["unlabelled"], result["error_ids"]) == (2, 1, ["c"])
    assert "no gold label" in said(result) and "no prediction" in said(result)


def test_a_hidden_test_split_is_not_a_bare_zero():
    assert "unlabelled" in said(report("gold,pred\n-1,0\n-1,1\n"))
