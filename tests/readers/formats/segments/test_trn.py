import itertools
import random

import pytest

from tests.files import said
from tests.readers.formats.segments.test_kaldi import load, refusal, report
from workbench.readers.formats.segments import lattice


def chosen(ref, hyp, **options):
    return load(f"{ref} (s_1)\n", f"{hyp} (s_1)\n", **options).show()[0]["reference"]


def test_ids_match_in_any_case_and_order_and_keep_the_references_spelling():
    result = report(";; a comment\nshut it (Spk1_002)\n(spk1_003)\n", "oh (SPK1_003)\nshut it(spk1_002)\n")
    assert (result["metrics"]["wer"], result["error_ids"]) == (0.5, ["spk1_003"]) and "trn" in said(result)


@pytest.mark.parametrize(
    ("ref", "hyp", "best"),
    [
        ("{ ok / okay / @ } shut it", "okay shut it", "okay shut it"),
        ("{ ok / okay / @ } shut it", "shut it", "shut it"),
        ("{ ok / @ } shut it", "well shut it", "shut it"),
        ("{ we are / we're } in", "we are on", "we are in"),
        ("{a / { b / c {d / e} } f} g", "c e f g", "c e f g"),
        ("{ and/or / and } {breath} a / b @", "and/or", "and/or {breath} a / b"),
    ],
)
def test_the_closest_alternative_is_scored(ref, hyp, best):
    assert chosen(ref, hyp) == best


def test_alternatives_are_compared_normalised_and_kept_as_written():
    assert chosen("{ OK / OKAY } then", "okay then") == "OK then"
    assert chosen("{ OK / OKAY } then", "okay then", normalize="lower") == "OKAY then"
    assert chosen("{ twenty / twenty one } cats", "21 cats", normalize="english") == "twenty one cats"


def test_the_line_as_written_is_kept():
    run = load("{ a / b } c (s_1)\nd (s_2)\n", "x c (s_1)\ny (s_2)\n")
    assert "{ a / b } c" in str(run.show("s_1")) and "{ a / b }" not in str(run.show("s_2"))


def test_many_or_deep_alternatives_take_no_time():
    assert chosen("{ a / b } " * 300, "b a " * 150) == ("b a " * 150).strip()
    assert chosen("{ a / " * 2000 + "b" + " }" * 2000, "b") == "b"


def distance(a, b):
    row = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        above, row = row, [i]
        for j, y in enumerate(b):
            row.append(min(above[j] + (x != y), above[j + 1] + 1, row[j] + 1))
    return row[-1]


def test_no_path_is_closer_than_the_one_chosen():
    rng = random.Random(0)

    def sequence(depth):
        texts, options = [], []
        for _ in range(rng.randint(0, 3)):
            if depth and rng.random() < 0.4:
                branches = [sequence(depth - 1) for _ in range(rng.randint(1, 3))]
                texts.append("{ " + " / ".join(text or "@" for text, _ in branches) + " }")
                options.append({path for _, paths in branches for path in paths})
            else:
                texts.append(rng.choice("abc"))
                options.append({texts[-1]})
        return " ".join(texts), {"".join(each) for each in itertools.product(*options)}

    for _ in range(300):
        (text, paths), heard = sequence(2), rng.choices("abc", k=rng.randint(0, 6))
        path = "".join(lattice.closest_path(lattice.parse(text), heard, str.split, "ref")).replace(" ", "")
        assert path in paths and distance(path, heard) == min(distance(each, heard) for each in paths)


@pytest.mark.parametrize("line", ["{ secret / b", "secret }", "{secret/b}"])
def test_broken_alternatives_are_refused_by_line(line):
    message = refusal(f"a (s_1)\n{line} (s_2)\n", "b (s_2)\na (s_1)\n")
    assert "ref.txt, line 2" in message and "secret" not in message


def test_a_hypothesis_may_not_hedge():
    assert "hyp.txt, line 1" in refusal("a (s_1)\nb (s_2)\n", "{ a / b } (s_2)\na (s_1)\n")


def test_a_file_cut_in_its_last_line_is_refused():
    whole = "a (s_1)\nb (s_2)\nc (s_3)\n"
    assert "hyp.txt, line 3" in refusal(whole, whole[:-3])


def test_ids_that_differ_only_in_case_are_a_repeat():
    assert "repeated: s_1" in refusal("a (s_1)\nb (S_1)\nc (s_2)\n", "a (s_1)\nc (s_2)\n")


@pytest.mark.parametrize(
    "prose", ["Thanks. (Applause)\nNo. (Laughter)\n", "Go. (Applause)\nBye. (Applause)\n"]
)
def test_prose_that_ends_in_brackets_stays_plain(prose):
    run = load(prose, prose)
    assert "(Applause)" in run.show("1")[0]["reference"] and not run.report(resamples=0)["warnings"]


def test_the_format_can_be_named_for_ids_that_look_like_words():
    assert report("a (one)\nb (two)\n", "b (two)\na (one)\n", format="trn")["metrics"]["wer"] == 0


@pytest.mark.parametrize("format", [None, "trn"])
@pytest.mark.parametrize("in_reference", ["", " 0"])
@pytest.mark.parametrize("score", [" -5120", " 37", "\t-0.25", "  1.5e-3"])
def test_a_score_after_the_id_is_neither_id_nor_word(score, in_reference, format):
    ref = f"feed the cat (s_1{in_reference})\nsit (s_2{in_reference})\n"
    result = report(ref, f" (s_2{score})\nfeed the cat (s_1{score})\n", format=format)
    assert (result["metrics"]["wer"], result["error_ids"], result["warnings"]) == (0.25, ["s_2"], [])


@pytest.mark.parametrize(
    "remarks", [("Figure 1", "Table 2"), ("Q1 2021", "Q2 2021"), ("B12 pills", "D3 drops")]
)
def test_a_remark_with_a_number_is_no_id_and_score(remarks):
    prose = "It rose ({})\nIt fell ({})\n".format(*remarks)
    run = load(prose, prose)
    assert run.show("1")[0]["reference"] == f"It rose ({remarks[0]})"
    assert not run.report(resamples=0)["warnings"]
