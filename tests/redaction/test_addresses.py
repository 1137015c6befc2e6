import pytest

from workbench.redaction import Redactor

WITH_POSTCODE = [
    "731 Juniper Hollow Apt. 12\nPort Ellery, OR 97001",
    "Flat 3b, Kestrel Wharf, Marlow, SL7 4QT",
    "18 Kestrel Quoin, Marlow, SL7 4QT",
    "12/408, Tilak Nagar, Dunmore-411038",
    "Amselring 7, 60311 Fenwick am Main",
    "85, chemin des Aulnes\n64100 Saint Ellery",
    "Ronda del Olmo 19 Piso 4, Dunmore, 36201",
    "Vicolo dei Pini, 6\n39020, San Fenwick (BZ)",
    "Elzensteeg 11, 3788 OK, Dunmore",
    "Praça das Flores, 21, Centro, 38145-010 Ellery do Sul / AM",
    "PSC 1204, Box 77\nAPO AE 09012",
]


@pytest.mark.parametrize("value", WITH_POSTCODE)
@pytest.mark.parametrize("sentence", ["{}", "Is {} still right?", "the old one ({}).", "now:{};thanks"])
def test_an_address_is_hidden_to_its_end(value, sentence):
    assert Redactor().text(sentence.format(value)) == sentence.format("[ADDRESS_1]")


@pytest.mark.parametrize("value", WITH_POSTCODE[:2] + WITH_POSTCODE[3:4] + WITH_POSTCODE[5:])
def test_a_postcode_makes_up_for_missing_capitals(value):
    assert Redactor().text(f"is {value.lower()} still right") == "is [ADDRESS_1] still right"


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("I live at 7 Kestrel Quoin these days", "I live at [ADDRESS_1] these days"),
        ("my address is 7 kestrel quoin and it is new", "my address is [ADDRESS_1] and it is new"),
        ("send it to 41 juniper ridge please", "send it to [ADDRESS_1] please"),
        ("to Olsova 14, 602 00 Dunmore now", "to [ADDRESS_1] now"),
        ("at H.No. 52, Dunmore now", "at [ADDRESS_1] now"),
    ],
)
def test_a_cue_or_a_postcode_gives_an_unknown_street_away(text, shown):
    assert Redactor().text(text) == shown


@pytest.mark.parametrize(
    "text",
    [
        "5 Key Points from the 2008 Central Bank report",
        "Android 12 Dev Center",
        "Epoch 3, Step 12345",
        "Section 4, 1234 Words",
        "level 2, 1500 points",
        "Plan C costs 4, 12345 in all",
        "the address is wrong 2 times",
        "During 3 days in Spring 2020",
    ],
)
def test_counts_and_titles_are_no_addresses(text):
    assert Redactor().text(text) == text
