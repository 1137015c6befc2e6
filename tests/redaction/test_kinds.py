import pytest

from tests.redaction import generated
from workbench.redaction import Redactor


def test_ninety_nine_in_a_hundred_generated_values_are_fully_hidden():
    shares = {
        maker.__name__: sum(
            each.is_hidden(Redactor().spans(each.text)) for each in generated.planted(maker, 300, 0)
        )
        / 300
        for maker in generated.PATTERNED
    }
    assert {kind: share for kind, share in shares.items() if share < 0.99} == {}


@pytest.mark.parametrize("maker", generated.HARMLESS)
def test_versions_prices_timestamps_and_decimals_are_left_alone(maker):
    assert [each.text for each in generated.planted(maker, 500, 0) if Redactor().spans(each.text)] == []


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("it is 219-09-9999.", "it is [NATIONAL_ID_1]."),
        ("SSN 219099999 on file", "SSN [NATIONAL_ID_1] on file"),
        ("use 12345678Z, not 12345678A", "use [NATIONAL_ID_1], not [NUMBER_1]"),
        ("account number 40512377, sort code 20-00-41", "account number [ACCOUNT_1], sort code [ACCOUNT_2]"),
        ("card no. 4242424242424243", "card no. [CARD_1]"),
        ("try 212-555-0148 x204 later", "try [PHONE_1] later"),
        ("es el 612 34 56 78", "es el [PHONE_1]"),
        ("my password is tulip42!", "my password is [SECRET_1]"),
        ('password = "two words"', 'password = "[SECRET_1]"'),
        ("ftp://jo:tulip@localhost/a", "ftp://[SECRET_1]@localhost/a"),
        ("/cb?token=abcd1234&page=2", "/cb?token=[SECRET_1]&page=2"),
        (f"-----BEGIN PRIVATE KEY-----\n{'A' * 64}\nAA==\n-----END PRIVATE KEY----- ok", "[SECRET_1] ok"),
        ("cc @quin_by. See u/quinby", "cc [HANDLE_1]. See u/[HANDLE_2]"),
        ("to 14 Alder Road, Flat 2, Marlow SL7 4QT today", "to [ADDRESS_1] today"),
        ("at 14 alder street on the road north", "at [ADDRESS_1] on the road north"),
        ("Erlenweg 4a, 12345 Dunmore ist neu", "[ADDRESS_1] ist neu"),
        ("born 3 May 1971, joined 3 May 2001", "born [BIRTH_DATE_1], joined 3 May 2001"),
        ("it's five five five oh one double four thanks", "it's [DIGITS_1] thanks"),
        ("the pin is four oh four one", "the pin is [DIGITS_1]"),
        ("my name is ada quinby and i am late", "my name is [NAME_1] and i am late"),
        ("Ask Prof. Dr. J. van der Quinby's aide", "Ask Prof. Dr. [NAME_1]'s aide"),
        (
            "you are speaking with ada quinby, how can i help",
            "you are speaking with [NAME_1], how can i help",
        ),
        ("hello this is ada de la quinby from sales", "hello this is [NAME_1] from sales"),
        ("Dear Dott. Ada Quinby, hello", "Dear Dott. [NAME_1], hello"),
        ("try quinby42 at example.org.", "try [EMAIL_1]."),
        ("Mob. 7000000123, or 7000000124 is my landline", "Mob. [PHONE_1], or [PHONE_2] is my landline"),
        ("try 001-212-155-0148x12 or 11 5550-0148", "try [PHONE_1] or [PHONE_2]"),
        ("with 6759 0000 0000 today", "with [CARD_1] today"),
        ("tax number (QQ 12 34 56 T)", "tax number ([NATIONAL_ID_1])"),
        ("219099999 is my SSN", "[NATIONAL_ID_1] is my SSN"),
        ("it is 11144477735", "it is [NATIONAL_ID_1]"),
        ("my username is quinby.", "my username is [HANDLE_1]."),
        ("the password for the router is tulip42", "the password for the router is [SECRET_1]"),
        ("pw: tulip, DB_PASS=tulip4242", "pw: [SECRET_1], DB_PASS=[SECRET_2]"),
        ("born Monday, 3 maggio 1971.", "born [BIRTH_DATE_1]."),
        ("five five five... oh one sorry four eight ok", "[DIGITS_1] ok"),
        ("Best wishes,\nAda Quinby\nSales", "Best wishes,\n[NAME_1]\nSales"),
    ],
)
def test_a_value_is_hidden_and_its_surroundings_stay(text, shown):
    assert Redactor().text(text) == shown


@pytest.mark.parametrize(
    "text",
    [
        "my password is incorrect and my PIN was blocked 3 times",
        "password = getpass()",
        "the next token is probable, token: running",
        "commit 3f786850e387550fdab836ed7e6dc881de23001b",
        "models/Llama2ForSequenceClassification/checkpoint-1500",
        "pass@1 rose; un@@ related; @property; @user said so @5pm",
        "a 2 hour drive, 5 minutes down the road, 3 Supreme Court judges",
        "she was born in 1985 and left on 2020-01-02",
        "from nineteen eighty four to two thousand and one",
        "pi is three point one four one five nine two six",
        "1 2 3 4 5 6 7 8 9 and 1 0 1 1 0 0 1 0 1",
        "my name is spelled wrong on the card",
        "Dear Sir, I miss London. Thanks, everyone",
        "it took 30 ms. Then it failed",
        "my passport expires 2031-04-05",
        "we met at the dot com fair",
        "it cost 512 345 678 EUR",
        "shop at example.com",
        "first pass: 12ms, pass: test_add_1, pass=0.93333333",
        "my username is wrong and my twitter is full of ads",
        "name: bert base",
        "parameters: 8190000360",
        "one and two and three and four and five and six and seven",
    ],
)
def test_what_only_resembles_a_value_is_left_alone(text):
    assert Redactor().text(text) == text


@pytest.mark.parametrize(
    ("column", "value", "shown"),
    [
        ("lastName", "quinby", "[NAME_1]"),
        ("author", "Ada Quinby", "[NAME_1]"),
        ("author", "a17", "a17"),
        ("model_name", "Big Model", "Big Model"),
        ("Date of Birth", "1971-05-03", "[BIRTH_DATE_1]"),
        ("created", "1971-05-03", "1971-05-03"),
        ("home_address", "The Old Forge, Dunmore", "[ADDRESS_1]"),
        ("ssn", "219099999", "[NATIONAL_ID_1]"),
        ("username", "quinby", "[HANDLE_1]"),
        ("password", "", ""),
    ],
)
def test_a_columns_name_tells_what_its_values_are(column, value, shown):
    assert Redactor().placeholders().cell(column, value) == shown


@pytest.mark.slow
@pytest.mark.parametrize(
    "unit",
    ["a", "Aa-", "1 Aa ", "eyJaaaaaaaaa-", "://a:", "a dot ", "Mr. A ", " ", "aB1", "1 rue ", "a at a."],
)
def test_a_value_is_found_after_a_long_run_of_near_misses(unit):
    cues = "my name is, password at born ssn regards one 1234567890123 . "
    assert Redactor().text(cues + unit * (200_000 // len(unit)) + " ; jo@example.com").endswith("; [EMAIL_1]")
