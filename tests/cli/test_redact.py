import io
import sys

import pytest

from tests.files import write


def test_each_line_gives_one_line_and_is_numbered_by_itself(command):
    path = write("a.txt", "\ufeffto jo@example.com\r\n\nodd\u2028break\x1b\rhere\nto al@example.com")
    assert command("redact", path).out == "to [EMAIL_1]\n\nodd<U+2028>break␛␍here\nto [EMAIL_1]\n"


@pytest.mark.parametrize("args", [[], ["-"]])
def test_without_a_file_stdin_is_read(command, monkeypatch, args):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"from 192.0.2.4\n")))
    assert command("redact", *args).out == "from [IP_1]\n"


def test_json_has_the_lines_and_counts_each_kind(command):
    result = command.json("redact", write("a.txt", "jo@example.com, al@example.com\nplain\n"))
    assert (result["lines"], result["counts"]) == (["[EMAIL_1], [EMAIL_2]", "plain"], {"EMAIL": 2})


@pytest.mark.parametrize(
    "content", ["jo@example.com".encode("utf-16-le"), "zoë@example.com".encode("latin-1")]
)
def test_another_encoding_is_refused_since_its_values_would_be_missed(command, content):
    assert "line 1: This is not UTF-8" in command.refusal("redact", write("a.txt", content))


def test_a_missing_file_is_refused(command):
    assert "absent.txt: It cannot be read" in command.refusal("redact", "absent.txt")
