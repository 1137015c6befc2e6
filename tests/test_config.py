import sys

import pytest

from tests.files import write
from tests.test_docs import blocks
from workbench.config import Config, read_config
from workbench.errors import WorkbenchError
from workbench.tasks import TASKS

USUAL = "config/workbench/config.toml"


def test_there_need_be_no_config():
    assert read_config() == Config()


def test_the_variable_names_another_file_which_must_exist(monkeypatch):
    write(USUAL, '[redact]\nterms = ["usual"]')
    monkeypatch.setenv("WORKBENCH_CONFIG", "other.toml")
    with pytest.raises(WorkbenchError, match="WORKBENCH_CONFIG"):
        read_config()
    write("other.toml", '\ufeff[redact]\nterms = "other"')
    assert read_config().redact.terms == ("other",)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("[redcat]", "Did you mean redact?"),
        ("[redact]\ncolums = []", "Did you mean columns?"),
        ("redact = true", "must be a table"),
        ("[redact]\nterms = [7]", "texts in quotes"),
        ("[redact]\nterms = [' ']", "blank"),
        ("[redact]\nmodel = ['a', 'b']", "one name"),
        ("[redact]\npatterns = ['a', '(?<=a)b']", "Pattern 2 cannot be used"),
        ("[redact]\npatterns = ['a*']", "empty text"),
        ("[redact]\npatterns = ['a\\C']", "half a character"),
        ("[redact.patterns]\n'a b' = 'c'", "cannot name a placeholder"),
        ('[redact]\npatterns = ["\\d"]', "line 2"),
        (b"\xff\xfe", "not UTF-8"),
    ],
)
def test_a_mistake_stops_the_command_and_is_named(command, content, said):
    write(USUAL, content)
    refusal = command.refusal("redact", write("a.txt", "text"))
    assert "config.toml" in refusal and said in refusal


def test_a_models_folder_is_relative_to_the_config(tmp_path):
    write("config/workbench/ner/config.json", "{}")
    write(USUAL, '[redact]\nmodel = "ner"')
    assert read_config().redact.model == str(tmp_path / "config/workbench/ner")


def test_names_without_the_extra_is_refused_and_prints_no_text(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    write(USUAL, '[redact]\nmodel = "never-loaded"')
    run = write("run.csv", "text,gold,pred\nAda Quinby,a,b\n")
    for name in ("redact", "show"):
        assert "pip install '.[models]'" in command.refusal(name, run, "--names")
    assert command("show", run, "--names", "--raw").status == 0


def test_the_manuals_example_is_a_valid_config():
    write(USUAL, blocks("redaction.md", "toml")[0])
    assert read_config().redact.patterns[0].kind == "STAFF"


def test_a_models_folder_in_run_toml_is_relative_to_it_and_a_hub_name_is_not(tmp_path):
    (tmp_path / "run" / "model").mkdir(parents=True)
    named = [
        TASKS.parse({"bertscore": each}).relative_to(tmp_path / "run").given["bertscore"]
        for each in ("model", "org/model")
    ]
    assert named == [str(tmp_path / "run" / "model"), "org/model"]
