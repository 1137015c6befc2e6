"""--equivalents and --keywords."""

import jiwer
import pytest

import workbench
from tests.files import pairs, said, write, write_jsonl
from tests.tui.driving import opened


def edits(same, reference, output, **options):
    run = pairs((reference, output), equivalents=write("same.txt", same), **options)
    (shown,) = run.show()
    assert shown["edits"] == sum(pair["op"] != "match" for pair in shown["alignment"])
    return shown["edits"]


@pytest.mark.parametrize(
    ("same", "reference", "output", "count"),
    [
        ("okay\tok", "Okay, that is okay.", "Ok, that is ok.", 0),
        ("okay\tok", "okay", "Ok", 1),
        ("okay\tok", "book okay-ish", "bookay ok-ish", 2),
        ("five\t5", "five 5.5", "5 five.five", 1),
        ("all right\talright", "it is all  right", "it is alright", 0),
        ("okay\tok\nk\tkay\nkay\tok", "okay okay", "k kay", 0),
        ("okay\tok\tk\nalright\tok then", "alright alright", "okay then k then", 0),
        ("ny\tnew york\nnyc\tnew york city", "nyc ny", "new york city new york", 0),
        ("percent\t%", "5 percent", "5%", 0),
        ("哪里\t哪儿", "你去哪里了", "你去哪儿了", 0),
    ],
)
def test_equivalent_spellings_are_whole_words_that_count_as_one(same, reference, output, count):
    assert edits(same, reference, output) == count


def test_spellings_are_normalised_with_the_texts():
    assert edits("Doctor\tDr.", "Doctor who", "dr who") == 1
    assert edits("Doctor\tDr.", "Doctor who", "dr who", normalize="lower,punct") == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_is_read_as_people_save_it(encoding):
    assert edits("café\tcafe\t\r\n\r\n okay \tok\r\n".encode(encoding), "café okay", "cafe ok") == 0


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("a\tb\nokay,ok\n", "line 2: This line has commas and no tab"),
        ("okay ok", "only one spelling"),
        ("\n", "empty"),
    ],
)
def test_a_file_that_lists_no_equivalents_is_refused(content, words):
    with pytest.raises(workbench.WorkbenchError, match=words):
        edits(content, "a", "a")


def recall(keywords, *examples, **options):
    run = pairs(*examples, keywords=write("keywords.txt", keywords), **options)
    return run.report(metrics="keyword_recall", resamples=0)["metrics"]["keyword_recall"]


@pytest.mark.parametrize(
    ("keywords", "reference", "output", "wanted"),
    [
        ("tile", "a tile, a Tile and tiles", "TILE textile", 1 / 2),
        ("tile\nroof", "tile roof", "tile tile tile", 1 / 2),
        ("red tile\ntile\nTile", "a red tile", "a bread tile", 1 / 2),
        ("ha ha", "ha ha ha", "ha ha", 1),
        ("火车\niPhone", "在火车上用iPhone看火车", "在货车上用iphone看火车", 2 / 3),
        ("मौसम", "आज मौसम मौसमी", "आज मौसमी", 0),
        ("tile", "no such word", "tile", None),
    ],
)
def test_keywords_are_whole_words_in_any_case_and_are_clipped(keywords, reference, output, wanted):
    assert recall(keywords, (reference, output)) == pytest.approx(wanted)


def test_keywords_are_summed_over_examples_and_follow_the_equivalents():
    assert recall(
        "OK\nE-mail",
        ("okay okay", "ok"),
        ("email", "e-mail"),
        ("none", "ok"),
        equivalents=write("same.txt", "okay\tok"),
        normalize="punct",
    ) == pytest.approx(2 / 3)


def test_keywords_that_never_occur_and_a_missing_list_are_named(command):
    assert "No reference holds" in said(
        pairs(("a b", "a"), keywords=write("k.txt", "a,b")).report(resamples=0)
    )
    assert "--keywords FILE" in command.refusal("report", "pairs.jsonl", "--metrics", "keyword_recall")


def test_run_toml_names_the_lists_for_every_compared_run(command):
    for name, text in {
        "ref": "okay ring Varn",
        "hyp": "ok ring barn",
        "same": "okay\tok",
        "words": "Varn",
    }.items():
        write(f"run/{name}.txt", text + "\n")
    write(
        "run/run.toml", 'ref = "ref.txt"\nhyp = "hyp.txt"\nequivalents = "same.txt"\nkeywords = "words.txt"\n'
    )
    report = command.json("report", "run")
    assert report["metrics"]["wer"] == pytest.approx(jiwer.wer("okay ring Varn", "okay ring barn"))
    assert "equivalents" in str(report["signature"]) and "Varn" not in str(report["signature"])
    (shown,) = command.json("show", "run", "--against", write("other.txt", "ok ring Varn\n"))["examples"]
    assert (shown["keyword_recall"], shown["b.keyword_recall"], shown["b.wer"]) == (0, 1, 0)


def test_neither_list_gives_away_a_hidden_value(command):
    write_jsonl(
        "run.jsonl", [{"reference": "ask Mr. Jfk and then see zorb", "hypothesis": "ask mist and then see"}]
    )
    write("same.txt", "John Fitzgerald Kennedy\tJfk\nZorblat\tzorb\n")
    write("words.txt", "Jfk\nzorb\n")
    write("run.toml", 'equivalents = "same.txt"\nkeywords = "words.txt"\n[redact]\nterms = ["Zorblat"]\n')
    for name in ("confusions", "causes", "show"):
        printed = command(name, ".").out.lower() + command(name, ".", "--json").out.lower()
        assert printed and not any(
            each in printed for each in ("jfk", "john", "gerald", "kennedy", "zorblat")
        )


async def test_a_missed_keyword_opens_its_examples_and_follows_the_normalisation():
    rows = [("send the e-mail", "send the email"), ("the e-mail came", "the e-mail came")]
    run = write_jsonl("run.jsonl", [{"reference": a, "hypothesis": b} for a, b in rows])
    async with opened(run, keywords=write("words.txt", "e-mail\n")) as screen:
        await screen.press("D", "m")
        assert "1   2   0.500  e-mail" in screen.text
        await screen.press("enter")
        assert screen.listed == ["1"] and "error 1 of 1" in screen.text
        await screen.press("escape", "z", "p")
        assert "No keyword is missed" in screen.text
