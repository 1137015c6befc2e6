import json

import pytest

from workbench.redaction import Redactor

RECORD = {
    "first_name": "Tovel",
    "address2": "Suite 217",
    "zip": "78750",
    "user_id": "tovel_quist_12",
    "seat": "12A",
}


@pytest.mark.parametrize(
    "written", [json.dumps(RECORD), str(RECORD), json.dumps({"arguments": json.dumps(RECORD)})]
)
def test_a_key_in_json_is_a_cue_as_a_columns_name_is(written):
    shown = Redactor().text(written)
    assert "12A" in shown and not any(each in shown.lower() for each in ("tovel", "217", "78750"))


def test_an_account_made_of_a_name_is_hidden_wherever_it_comes():
    assert Redactor().text("I am tovel_quist_12. Yes, my user ID is tovel_quist_12.").count("[HANDLE_1]") == 2


@pytest.mark.parametrize(
    "text", ['{"name": "get_order", "user_id": 7}', "My user ID is missing. Please help."]
)
def test_other_values_stay(text):
    assert Redactor().text(text) == text


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"content": str({"name": "Tovel Quist"})}),
        json.dumps({"name": "Tövel Quist"}),
        json.dumps({"names": ["Ilse Maro", "Tovel Quist"]}),
        "Customer(name='Tovel Quist')",
        "<name>Tovel Quist</name>",
        "id: 4\nname: Tovel Quist\n",
    ],
)
def test_a_name_is_hidden_under_a_key_in_other_forms(text):
    assert "Quist" not in Redactor().text(text)
