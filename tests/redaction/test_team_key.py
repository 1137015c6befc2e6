"""Pseudonyms that are keyed with a team's secret."""

import json
import re
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet

import workbench
from tests.files import write
from workbench.redaction import Redactor
from workbench.redaction.pseudonyms import KEYED, UNKEYED, keyed, masked, masked_key, review_key, unkeyed
from workbench.redaction.team_key import VARIABLE, permuted, restored

KEY, OTHER_KEY = "harbour-lantern-quince-41", "another-team-has-this-one"
JO, DESK = "jo@example.com", "desk@example.org"
FORMATS = ["csv", "tsv", "jsonl", "parquet", "xlsx", "md", "html"]
NOTICE = "pseudonyms are not keyed"


@pytest.fixture
def run():
    rows = [f"{JO},where is it,{DESK},other,+1 415 555 0132", f"t2,thank you,other,{DESK},+1 415 555 0133"]
    rows += [f"t{i},fine,other,other,+1 415 555 0132" for i in range(3, 6)]
    return write("run.csv", "id,text,gold,pred,phone\n" + "\n".join(rows) + "\n")


@pytest.fixture
def key(monkeypatch):
    monkeypatch.setenv(VARIABLE, KEY)


def text_of(path):
    if path.endswith(".parquet"):
        table = parquet.read_table(path)
        return f"{table.to_pylist()} {table.schema.metadata}"
    if path.endswith(".xlsx"):
        with zipfile.ZipFile(path) as book:
            return book.read("xl/sharedStrings.xml").decode()
    return Path(path).read_text()


@given(st.binary(min_size=8, max_size=8))
def test_only_the_same_key_leads_back(block):
    scrambled = permuted(b"one", block)
    assert restored(b"one", scrambled) == block != restored(b"two", scrambled)


def test_a_keyed_pseudonym_is_stable_and_depends_on_the_key(monkeypatch):
    shown = {}
    for secret in (KEY, f"{KEY}\n", OTHER_KEY):
        monkeypatch.setenv(VARIABLE, secret)
        shown[secret] = Redactor().name(JO)
    assert shown[KEY] == shown[f"{KEY}\n"] == "email-fmkgncmmfafrmksm" != shown[OTHER_KEY]
    assert unkeyed(shown[OTHER_KEY]) == review_key(JO)
    assert unkeyed(shown[KEY]) == shown[KEY]


def test_a_keyed_pseudonym_passes_through_redaction_unchanged(key):
    kinds = ["masked", "email", "ip", "phone", "card", "iban", "id", "secret", "handle"]
    names = [masked(str(i)).replace("masked", kind) for kind in kinds for i in range(20)]
    assert [Redactor().text(f"gold={each}") for each in names] == [f"gold={each}" for each in names]
    assert list(map(Redactor().name, names)) == names


@pytest.mark.parametrize(("secret", "why"), [("", "empty"), (" \n", "empty"), ("tangerine", "too short")])
def test_a_key_that_protects_nothing_is_refused(run, command, monkeypatch, secret, why):
    monkeypatch.setenv(VARIABLE, secret)
    said = command.refusal("export", run, "-o", "out.csv")
    assert f"${VARIABLE} is {why}" in said and "tangerine" not in said
    with pytest.raises(workbench.WorkbenchError, match=why):
        workbench.load(run)


@pytest.mark.parametrize("suffix", FORMATS)
def test_an_export_under_a_key_holds_neither_it_nor_an_unkeyed_pseudonym(run, command, key, suffix):
    command("tag", run, JO, "--add", "late", "--note", f"like {review_key(DESK)}")
    query = f"gold={review_key(DESK)} or phone={masked_key('+1 415 555 0133')}"
    done = command.json("export", run, "-o", f"out.{suffix}", "--where", query)
    everything = text_of(f"out.{suffix}") + json.dumps(done)
    assert (done["rows"], done["unkeyed_pseudonyms"]) == (2, False)
    assert keyed(review_key(JO)) in everything
    assert not UNKEYED.search(everything) and KEY not in everything and NOTICE not in everything


@pytest.mark.parametrize("words", ["report", "show", "confusions", "slices --by phone", "sample", "tags"])
def test_no_command_shows_an_unkeyed_pseudonym_under_a_key(run, command, key, words):
    name, *rest = words.split()
    command("tag", run, "t2", "--correct", DESK)
    command("tags", run, "--rule", f"desk=gold={review_key(DESK)}")
    shown = json.dumps(command.json(name, run, *rest))
    assert KEYED.search(shown) and not UNKEYED.search(shown) and KEY not in shown


@pytest.mark.parametrize("suffix", FORMATS)
def test_an_export_says_that_its_pseudonyms_are_not_keyed(run, command, suffix):
    assert NOTICE in command("export", run, "-o", f"out.{suffix}").out.replace("\n", " ")
    assert (NOTICE in text_of(f"out.{suffix}")) == (suffix not in ("csv", "tsv", "jsonl"))


def test_an_export_without_pseudonyms_gives_no_notice(run, command):
    plain = write("plain.csv", f"id,gold,pred\n{JO},a,a\nt2,a,b\nt3,b,b\n")
    assert not command.json("export", plain, "-o", "errors.csv")["unkeyed_pseudonyms"]
    assert command.json("export", plain, "-o", "all.csv", "--all")["unkeyed_pseudonyms"]
    assert not command.json("export", run, "-o", "raw.csv", "--raw")["unkeyed_pseudonyms"]


@pytest.mark.parametrize("name", ["memo.md", "memo.html"])
def test_a_memo_says_that_its_pseudonyms_are_not_keyed(run, command, name):
    assert NOTICE in command("causes", run, "-o", name).err
    assert NOTICE in text_of(name)


def test_both_forms_can_be_typed_under_a_key(run, command, key):
    for form in (str, keyed):
        for typed in (review_key(JO), masked_key(JO)):
            assert len(workbench.load(run).where(f"id={form(typed)}")) == 1
        assert len(workbench.load(run).where(f"gold={form(review_key(DESK))}")) == 1
        assert len(workbench.load(run).where(f"phone={form(masked_key('+1 415 555 0132'))}")) == 4


def test_a_pseudonym_of_another_key_is_explained(run, command, key, monkeypatch):
    theirs = keyed(review_key(JO))
    monkeypatch.setenv(VARIABLE, OTHER_KEY)
    assert f"only with the ${VARIABLE}" in command.refusal("show", run, theirs)


def test_an_export_from_before_the_key_is_imported_and_opened_as_a_run(run, command, monkeypatch):
    command("tag", run, JO, "--add", "late", "--review", "theirs.sqlite")
    command("export", run, "-o", "old.csv", "--no-text", "--all", "--review", "theirs.sqlite")
    monkeypatch.setenv(VARIABLE, KEY)
    assert not command.json("tags", run, "--import", "old.csv")["warnings"]
    assert len(workbench.load(run).where("tag=late")) == 1
    shown = command("show", "old.csv", keyed(review_key(JO))).out
    assert re.search(keyed(review_key(JO)), shown) and not UNKEYED.search(shown)


def test_the_key_is_in_no_repr(run, key):
    opened = workbench.load(run)
    assert KEY not in repr((opened, opened._workspace.redactor, opened._workspace.run.options))
