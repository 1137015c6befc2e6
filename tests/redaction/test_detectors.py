import pytest

from workbench.redaction import Redactor


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        *(
            ("EMAIL", v)
            for v in ["jo@example.com", "rené.o'hara+x@mail.example.co.uk", "rene\u0301@example.org"]
        ),
        ("EMAIL", "jo @ example.com"),
        *(
            ("PHONE", v)
            for v in ["(212) 555-0148", "212.555.0148", "1-800-555-0199", "555-0134", "2125550148"]
        ),
        *(("PHONE", v) for v in ["+44 20 7946 0321", "+44 (0)20 7946 0321", "+4930901820", "0049 30 901820"]),
        *(
            ("PHONE", v)
            for v in ["020 7946 0321", "07700 900123", "01 99 00 12 34", "030/901820", "(02) 5550 1234"]
        ),
        *(("CARD", v) for v in ["4242 4242 4242 4242", "4242-4242-4242-4242", "4242424242424242"]),
        *(("CARD", v) for v in ["3782 822463 10005", "2221 0000 0000 0009", "4242 4242 4242 4243"]),
        *(("IP", v) for v in ["192.0.2.17", "2001:db8::ff00:42:8329", "fe80::1", "::ffff:192.0.2.1"]),
        ("IP", "2001:0db8:0000:0000:0000:ff00:0042:8329"),
        *(("IBAN", v) for v in ["DE89 3704 0044 0532 0130 00", "GB82WEST12345698765432"]),
    ],
)
@pytest.mark.parametrize("sentence", ["{}", "it is {} now", "see ({}).", "so: {}, yes"])
def test_the_whole_value_is_hidden(kind, value, sentence):
    assert Redactor().text(sentence.format(value)) == sentence.format(f"[{kind}_1]")


@pytest.mark.parametrize(
    "text",
    [
        "finished at 1700000123459 ms",
        "finished at 1700000123",
        "the loss was 0.4242424242424242 today",
        "std::map broke at 09:41:07",
        "take x[::2] or a[1::3]",
        "version 10.2.3.4 and v1.2.3.4",
        "on 2024-03-05 10:15, or 05.03.2024 12",
        "it cost $1,299.00, then 1 250 000",
        "from 2019 2020 2021 2022",
        "between 200-3000 units",
        "meet @ noon.",
        "pi is 3.14159265",
    ],
)
def test_other_figures_are_left_alone(text):
    assert Redactor().text(text) == text


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("phone #2125550148", "phone #[PHONE_1]"),
        ("Bo,32,2125550148", "Bo,32,[PHONE_1]"),
        ("212-555-0148,212-555-0149", "[PHONE_1],[PHONE_2]"),
        ("电话13812345678", "电话[PHONE_1]"),
        ("hold...192.0.2.20", "hold...[IP_1]"),
        ("?email=jo%40example.com", "?email=[EMAIL_1]"),
        (r'"hi\n212-555-0148\n2001:db8::1"', r'"hi\n[PHONE_1]\n[IP_1]"'),
    ],
)
def test_a_value_is_found_against_punctuation(text, shown):
    assert Redactor().text(text) == shown


def test_a_columns_name_is_a_cue():
    assert Redactor().placeholders().cell("phone_number", "5550134.0") == "[PHONE_1].0"


def test_a_card_is_found_between_other_figures():
    assert Redactor().text("order 771 4242 4242 4242 4242 12/29") == "order 771 [CARD_1] 12/29"


def test_a_cue_makes_bare_digits_a_phone_number():
    assert Redactor().text("ticket 5550134") == "ticket 5550134"
    assert Redactor().text("call me on 5550134") == "call me on [PHONE_1]"


def test_an_address_keeps_its_port():
    assert Redactor().text("[2001:db8::7]:443 and 192.0.2.1:80") == "[[IP_1]]:443 and [IP_2]:80"
