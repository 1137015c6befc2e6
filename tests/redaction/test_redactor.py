import json
import re

import pyarrow as pa
import pyarrow.compute as pc
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.redaction import generated
from workbench.errors import WorkbenchError
from workbench.redaction import Redactor
from workbench.redaction.controls import as_json
from workbench.redaction.policy import Policy
from workbench.redaction.pseudonyms import MAY_BE_SENSITIVE_NAME, review_key

OBEYED = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def test_the_same_value_has_one_number_across_an_examples_fields():
    placeholders = Redactor().placeholders()
    assert placeholders.text("212-555-0148 or 212-555-0149") == "[PHONE_1] or [PHONE_2]"
    assert placeholders.text("(212) 555 0149") == "[PHONE_2]"


def test_text_edited_behind_placeholders_gets_its_values_back():
    placeholders = Redactor().placeholders()
    assert (
        placeholders.restore(placeholders.text("ask jo@example.com") + " [PHONE_9]")
        == "ask jo@example.com [PHONE_9]"
    )


@given(st.text(st.sampled_from("a \x1b\x07\x9b\u202e\r\n\x7f")))
def test_no_control_code_passes_even_without_redaction(text):
    assert not OBEYED.search(Redactor(raw=True).text(text))
    assert not OBEYED.search(as_json(text))
    assert json.loads(as_json(text)) == text


def test_joiners_stay():
    assert Redactor().text("👩\u200d🚀 می\u200cرود") == "👩\u200d🚀 می\u200cرود"


@pytest.mark.parametrize(
    "name",
    [
        "jo@example.com",
        "+12125550148",
        "212-555-0148",
        "192.0.2.9",
        "2001:db8::1",
        "call_212-555-0148.wav",
        "4242424242424242",
        "card 4242 4242 4242 4242",
        "GB82WEST12345698765432",
    ],
)
def test_a_sensitive_id_gets_a_pseudonym_that_the_quick_filter_does_not_miss(name):
    assert re.fullmatch(r"[a-z]+-[a-z]{12}", Policy().pseudonym(name))
    assert pc.match_substring_regex(pa.scalar(name), MAY_BE_SENSITIVE_NAME).as_py()


@pytest.mark.parametrize(
    "name", ["0007", "2125550148", "utt-234-5678", "1272-128104-0000", "550e8400-e29b-41d4-a716-446655440000"]
)
def test_an_ordinary_id_stays(name):
    assert Policy().pseudonym(name) == name


def test_pseudonyms_never_change_since_reviews_store_them():
    assert Policy().pseudonym("jo@example.com") == "email-fmehsdfjepcp"


def test_an_errors_text_is_redacted_and_its_values_are_not_templates():
    error = WorkbenchError("Bad {value}.", value="{x} jo@example.com\x1b", file="a.csv", line=3)
    assert str(error) == "a.csv, line 3: Bad {x} [EMAIL_1]␛."


@pytest.mark.parametrize("name", ["219-09-9999", "@quinby", "12345678Z", "AB123456C", "hf_" + "aB1c" * 9])
def test_an_id_that_is_a_national_id_handle_or_token_is_kept_out_of_the_review(name):
    assert re.fullmatch(r"(id|handle|secret)-[a-z]{12}", review_key(name))
    assert pc.match_substring_regex(pa.scalar(name), MAY_BE_SENSITIVE_NAME).as_py()


@pytest.mark.parametrize(
    "form", ["{:06}-0004", "{:08}a", "046-{:03}-286", "2345-{:04}-0001", "x{:07}l", "q{}@top5"]
)
def test_no_id_of_a_counter_is_hit_by_chance(form):
    names = [form.format(850100 + i if "06" in form else i) for i in range(300)]
    assert [name for name in names if review_key(name).startswith(("id-", "handle-", "secret-"))] == []


@pytest.mark.parametrize("maker", generated.PATTERNED)
def test_the_quick_filter_misses_no_id_that_gets_a_pseudonym(maker):
    values = [each.text[each.start : each.end] for each in generated.planted(maker, 200, 0)]
    hidden = pa.array([value for value in values if Policy().pseudonym(value) != value], pa.string())
    assert hidden.filter(pc.invert(pc.match_substring_regex(hidden, MAY_BE_SENSITIVE_NAME))).to_pylist() == []


def test_an_address_that_ends_in_zero_is_not_taken_for_a_number():
    assert Redactor().placeholders().cell("host", "198.51.100.0") == "[IP_1]"
