import json
import shutil

import pytest

import workbench
from tests.files import write
from tests.redaction import generated
from workbench.config import policy_for
from workbench.options import Options
from workbench.redaction import Redactor, names

pytestmark = pytest.mark.slow

CONFIG = "config/workbench/config.toml"


@pytest.fixture
def redactor():
    return Redactor(policy=policy_for(Options(names=True)))


def test_most_generated_names_are_fully_hidden(redactor):
    hidden = [each.is_hidden(redactor.spans(each.text)) for each in generated.planted(generated.name, 200, 0)]
    assert sum(hidden) >= 0.95 * len(hidden)


@pytest.mark.parametrize("case", [str, str.lower, str.upper])
def test_a_name_is_one_placeholder_in_any_case(redactor, case):
    assert redactor.text(case("We met Hannah Okafor at the station.")) == case(
        "We met {} at the station."
    ).format("[NAME_1]")


@pytest.mark.parametrize("filler", ["The parcel was late again. ", "?!", "字"])
def test_a_name_is_found_at_the_end_of_a_long_text(redactor, filler):
    assert redactor.text(filler * (2400 // len(filler)) + " We met Hannah Okafor there.").endswith(
        "[NAME_1] there."
    )


def test_a_text_is_read_by_the_model_once(redactor, monkeypatch):
    first = redactor.text("Hannah Okafor called twice.")
    monkeypatch.setattr(redactor.policy.model, "_model", None)
    assert redactor.text("Hannah Okafor called twice.") == first


def test_names_leave_no_part_of_a_run_and_tags_do_not_depend_on_them():
    path = write("run.csv", "id,text,gold,pred,by\nHannah_Okafor_1,I paid Oscar Whitlock.,a,b,Liam Brown\n")
    run = workbench.load(path, names=True)
    shown = json.dumps([run.show(), run.report()])
    assert [word for word in ("Okafor", "Whitlock", "Brown") if word in shown] == []
    run.tag(run.report()["error_ids"], add="kept")
    assert workbench.load(path).errors().tags.tolist() == [["kept"]]


def test_an_allowed_name_stays(command):
    write(CONFIG, '[redact]\nallow = ["Hannah Okafor"]')
    done = command("redact", write("a.txt", "Hannah Okafor met Oscar Whitlock."), "--names")
    assert (done.out, done.err) == ("Hannah Okafor met [NAME_1].\n", "")


def test_the_config_can_name_a_folder_and_an_incomplete_one_is_refused(command, tmp_path):
    model, path = names.load(names.DEFAULT_MODEL), write("a.txt", "We met Hannah Okafor.")
    write(CONFIG, f"[redact]\nmodel = '{tmp_path / 'ner'}'")
    assert "cannot be loaded" in command.refusal("redact", path, "--names")
    model._model.save_pretrained("ner")
    assert "cannot be loaded" in command.refusal("redact", path, "--names")
    model._tokenizer.save_pretrained("ner")
    assert command("redact", path, "--names").out == "We met [NAME_1].\n"
    shutil.rmtree("ner")
