import jiwer
import pytest
import sacrebleu

from tests.files import pairs, said, write, write_jsonl
from tests.tasks.generation.causes.diagnosed import Diagnosed
from tests.tui.driving import opened

CHINESE = [
    ("火车明天早上八点到站。", "火车明天晚上八点到站"),
    ("我用iPhone给妈妈打电话。", "我用iPad给妈妈打电话。"),
    ("这家商店周末休息。", "这家商店周末休息。"),
]
THAI = [("วันนี้อากาศดีมาก เราจะไปทะเลกัน", "วันนี้อากาศดูมาก เราจะไปทะเลกัน"), ("ฉันชอบกินข้าวผัด", "ฉันชอบกินข้าว")]


@pytest.mark.parametrize("texts", [CHINESE, THAI])
@pytest.mark.parametrize(
    ("kind", "first"), [("text", "cer"), ("speech", "cer"), ("translation", "chrf"), ("summary", "chrf")]
)
def test_a_character_metric_leads_and_wer_keeps_its_meaning(texts, kind, first):
    references, outputs = map(list, zip(*texts, strict=True))
    report = pairs(*texts, outputs=kind).report(metrics="wer,cer,chrf", resamples=0)
    assert report["headline"][0] == first and not {"wer", "bleu", "rougeL"} & set(report["headline"])
    chrf = sacrebleu.corpus_chrf(outputs, [references]).score / 100
    wanted = {"wer": jiwer.wer(references, outputs), "cer": jiwer.cer(references, outputs), "chrf": chrf}
    assert report["metrics"] == pytest.approx(wanted)


def test_text_that_is_cut_into_words_on_both_sides_is_scored_by_word():
    cut = "火车 明天 早上 八点 到站 。"
    assert pairs((cut, cut)).report(resamples=0)["headline"][0] == "wer"
    assert pairs((cut, cut.replace(" ", ""))).report(resamples=0)["headline"][0] == "cer"


def test_a_minority_without_spaces_gets_a_warning():
    report = pairs(*[("we took 北京 in our stride",) * 2] * 3, CHINESE[0]).report(resamples=0)
    assert report["headline"][0] == "wer" and "25% of the references have no spaces" in said(report)


def test_edits_keep_latin_words_and_marked_letters_whole():
    run = pairs(*CHINESE, *THAI)
    edits = {(each["ref"], each["hyp"]) for each in run.confusions()["confusions"]}
    assert edits == {("早", "晚"), ("。", None), ("iPhone", "iPad"), ("ดี", "ดู"), ("ผัด", None)}
    assert len(run.where("missed=早上")) == len(run.where('edit="早→晚"')) == 1


@pytest.mark.parametrize(
    ("output", "kinds"),
    [
        ("他在三月用App买了15本书，然后坐火车回到了家。", {}),
        ("他在三月用app买了15本书,然后坐火车 回到了家。", {"case": 1, "punctuation": 1, "spacing": 1}),
        ("他在五月用App买了1.5本书，然后坐火车回到了家。", {"number": 2}),
        ("三月他在用App买了15本书，然后坐汽车回到了家。", {"reordering": 4, "unexplained": 1}),
        ("他在三月用App买了15本书。", {"omission": 10}),
    ],
)
def test_causes_are_of_the_edits_that_cer_counts(output, kinds):
    found = Diagnosed(("他在三月用App买了15本书，然后坐火车回到了家。", output), CHINESE[2])
    assert found.kinds() == kinds


def test_a_cause_gains_what_mending_its_edits_would():
    found = pairs(*CHINESE).causes()
    references, outputs = map(list, zip(*CHINESE, strict=True))
    assert found["total"] == round(jiwer.cer(references, outputs) * len("".join(references)))
    outputs[0] += "。"
    assert found["causes"][0]["if_fixed"] == pytest.approx({"cer": jiwer.cer(references, outputs)})


def test_runs_are_ranked_by_character(command):
    write("ref.txt", "火车明天早上到站\n这家商店周末休息\n")
    write("near.txt", "火车明天晚上到站\n这家商店周日休息\n")
    write("far.txt", "火车明天早上到站\n完全是另外一句话\n")
    write("none.txt", "没有\n没有\n")
    args = "--ref", "ref.txt", "--hyp", "far.txt", "--against", "near.txt", "--against", "none.txt"
    assert command.json("compare", *args, "--resamples", "0")["ranking"]["runs"][0]["name"] == "near.txt"


def test_no_piece_of_a_hidden_value_shows(command):
    write_jsonl(
        "run.jsonl",
        [
            {
                "reference": "请写信到 zqxv@example.org 或者打212-555-0147找我们的经理吧",
                "hypothesis": "请写信到 zqxw@example.org 或者打212-555-0193找我们的经理吧",
            }
        ],
    )
    for name in ("confusions", "causes", "show"):
        printed = command(name, "run.jsonl").out + command(name, "run.jsonl", "--json").out
        assert printed and not any(each in printed for each in ("zqx", "0147", "0193", "555"))


async def test_a_row_of_the_edits_opens_at_its_characters():
    run = write_jsonl("run.jsonl", [{"reference": a, "hypothesis": b} for a, b in CHINESE[1:]])
    async with opened(run) as screen:
        assert "WER" not in screen.text.replace(screen.line("--tokenize"), "")
        await screen.press("D", "enter")
        assert "iPhone" in screen.line("ref ") and "error 1-4 of 4" in screen.text
