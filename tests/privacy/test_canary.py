"""Sensitive values are planted in every field. No byte of any output may hold one, or a part of one."""

import re
import zipfile
from pathlib import Path

import pytest
from pyarrow import parquet

from tests.files import write_jsonl
from tests.tui.driving import opened
from workbench.export import WRITERS
from workbench.tui.actions import ACTIONS
from workbench.workspace import selection

SAID = "my name is Quillon Zarvex, mail vorquel@xanthip.example or ring +44 7911 384726, card 4929 7531 8642 0976"
GARBLED = (
    "my name is Quillon Zarvix, mail vorquel at xanthip.example or ring 44 7911 384727, card 4929 7531 8642"
)
FRAGMENTS = [
    "quillon",
    "zarv",
    "vorquel",
    "xanthip",
    "7911",
    "38472",
    "4929",
    "7531",
    "8642",
    "203.0.113",
    "wexlor",
]
LABELS = ["plain", "vorquel@xanthip.example", "other"]
SIZE = 60


def record(task, i, version):
    is_marked = i % 3 == 0
    is_wrong = (i + version) % 2 == 0 or (is_marked and not version)
    common = {
        "id": f"wexlor{i}@xanthip.example",
        "text": f"{SAID} item" if is_marked else f"an everyday sentence about item {'abcdefg'[i % 7]}",
        "contact": f"vorquel{i % 3}@xanthip.example",
        "phone": 7911384726 + i,
        "host": f"203.0.113.{i % 3}",
        "vorquel@xanthip.example": i % 5,
    }
    gold, pred = LABELS[i % 3], LABELS[(i + is_wrong) % 3]
    probs = {label: 0.9 if label == pred else 0.05 for label in LABELS}
    reference = SAID if is_marked else "the plain words"
    return (
        common
        | {
            "classification": {"gold": gold, "probs": probs},
            "multilabel": {"gold": [gold], "probs": probs},
            "regression": {"gold": i / 7, "pred": i / 7 + is_wrong},
            "generation": {
                "reference": reference,
                "hypothesis": (GARBLED if is_marked else "plain word") if is_wrong else reference,
            },
        }[task]
    )


@pytest.fixture(params=["classification", "multilabel", "regression", "generation"])
def options(request, command):
    for version, name in enumerate(("test.jsonl", "other.jsonl")):
        write_jsonl(name, [record(request.param, i, version) for i in range(SIZE)])
    write_jsonl("train.jsonl", [record(request.param, i, 0) | {"text": f"{SAID} items"} for i in range(3)])
    named = ["test.jsonl", "--why", SAID]
    for done in (
        command("tag", *named, "wexlor0@xanthip.example", "--add", "vorquel@xanthip.example", "--note", SAID),
        command("tags", *named, "--rule", "mail=text~vorquel@xanthip.example", "--describe", f"mail={SAID}"),
        command(
            "slices",
            *named,
            "--where",
            "contact=vorquel0@xanthip.example",
            "--save",
            "vorquel@xanthip.example",
        ),
        command("sample", *named, "--where", "host=203.0.113.0"),
    ):
        assert done.status == 0 and leaks(done.out + done.err) == []
    return {"against": "other.jsonl", "train": "train.jsonl"}


def leaks(output):
    # A score or a hash may hold four digits by chance.
    text = re.sub(r"\d?\.\d{4,}|[0-9a-f]{64}", "", output.lower())
    return [text[max(0, text.index(each) - 60) : text.index(each) + 30] for each in FRAGMENTS if each in text]


def contents(path):
    if path.suffix == ".xlsx":
        with zipfile.ZipFile(path) as book:
            return " ".join(book.read(name).decode() for name in book.namelist() if "theme" not in name)
    if path.suffix == ".parquet":
        table = parquet.read_table(path)
        return f"{table.to_pylist()} {table.schema.metadata}"
    return path.read_text("utf-8")


def test_no_command_or_export_lets_a_planted_value_out(command, options):
    named = ["test.jsonl", *(word for name, value in options.items() for word in (f"--{name}", value))]
    commands = [
        *([name] for name in ("confusions", "scores", "log", "slices", "leaks", "suspects", "tags")),
        *([name, "--resamples", 20] for name in ("report", "compare")),
        ["show", "--top", 9],
        ["slices", "--clusters"],
        ["scores", "--of", "phone"],
        *(
            ["slices", "--resamples", 0, "--by", field]
            for field in ("contact", "phone", "host", "gold", "tag", "id", "text")
        ),
        ["check", "--metrics", "nosuch", "--by", "contact"],
        ["report", "--where", "vorquel@xanthip.example<"],
        ["show", "vorquel9@xanthip.example"],
    ]
    for words in commands:
        for form in ([], ["--json"]):
            done = command(words[0], *named, *words[1:], *form)
            assert done.status in (0, 2) and leaks(done.out + done.err) == [], words
    for suffix in WRITERS:
        assert command("export", *named, "--all", "-o", f"out{suffix}").status == 0
        assert leaks(contents(Path(f"out{suffix}"))) == [], suffix
    assert len(leaks(command("show", *named, "--raw", "--json").out)) == len(FRAGMENTS)


async def test_no_view_lets_a_planted_value_out(options):
    seen = []
    async with opened("test.jsonl", size=(200, 70), **options) as screen:

        async def press(*keys):
            for key in keys:
                await screen.app.press(key)
                await screen.settle()
                seen.append(screen.text)

        for view in screen.desk.tabs:
            await press(ACTIONS[view.ACTION].keys[0])
            for _ in getattr(view, "sections", lambda: [0])():
                await press("j", "m")
        await press("E", *"vvvvvv", "y", "n", "escape", "t", "tab", "escape", "s", "escape", "?", "G", "i")
        for field in ("contact", "phone", "host", "gold", "tag", "slice"):
            await screen.app.press("/")
            screen.desk.paste(f"{field}=")
            await press("tab", "escape")
        seen.append(screen.app.clipboard)
    assert "[EMAIL_1]" in " ".join(seen)
    assert [found for text in seen for found in leaks(text)] == []


def test_a_crash_and_the_review_file_let_nothing_out(command, monkeypatch):
    write_jsonl("run.jsonl", [record("classification", i, 0) for i in range(3)])
    command("tag", "run.jsonl", "wexlor0@xanthip.example", "--add", "plain", "--correct", LABELS[1])
    command("sample", "run.jsonl")
    assert leaks(next(Path("reviews").iterdir()).read_bytes().decode("latin-1")) == []

    def crash(self, name):
        raise ValueError(SAID)

    monkeypatch.setattr(selection.Selection, "metric", crash)
    done = command("report", "run.jsonl")
    assert done.status == 70 and leaks(done.out + done.err) == []
