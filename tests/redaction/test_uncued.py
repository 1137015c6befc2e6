"""Names, addresses and long numbers are hidden with no cue, and what only resembles them stays readable."""

import subprocess
import sys

import pytest

from tests.files import write, write_jsonl
from tests.redaction import generated
from workbench.redaction import Redactor
from workbench.redaction.policy import Policy
from workbench.redaction.rules import Rules

SENTENCES = ["we got {} again today", "It says ({}) on the form.", "Is {} the right one?"]
VALUES = {
    "NAME": [
        *(
            "Tamsin Okoro",
            "Oluwaseun Adebayo-Clark",
            "J. R. Whitlock",
            "Grace Hill",
            "Jean DUVERNOY",
            "Ingrid",
        ),
        *("Zbyněk Přikryl", "Marta de la Riva", "Siobhan O'Rourke", "Ольга Ветрова", "Ada Lamp"),
        *("jennifer okoro", "tom baker", "田中 陽子", "王秀英", "سمير الحداد"),
    ],
    "ADDRESS": [
        *("Lipová 12/3", "Koivukuja 7 B", "14 Kestrel Quoin", "ul. Polna 5, 00-950 Dunmore", "rue Morvan"),
        *(
            "Calle Los Olmos 41 Of. 3",
            "ул. Лесная, д. 4, кв. 12",
            "7 Jalan Kenanga",
            "中山路88号",
            "Avenida 9 N° 139",
            "Варшавска 1б/4",
            "Petőfi u. 12",
            "hlavní 12",
        ),
    ],
    "NUMBER": [
        "38271946",
        "71 382 94 6",
        "850317/4821",
        "3827 1946",
        "K38271946",
        "38.271.946-K",
        "ZZ 38 27 19 T",
    ],
}


@pytest.mark.parametrize("sentence", SENTENCES)
@pytest.mark.parametrize(("kind", "value"), [(kind, each) for kind in VALUES for each in VALUES[kind]])
def test_a_value_is_hidden_whole(kind, value, sentence):
    if value == "hlavní 12":
        sentence = sentence.lower()
    assert Redactor().text(sentence.format(value)) == sentence.format(f"[{kind}_1]")


def test_nine_in_ten_generated_names_with_capitals_are_hidden():
    names = [each for each in generated.planted(generated.name, 400, 0) if not each.text.islower()]
    assert sum(each.is_hidden(Redactor().spans(each.text)) for each in names) > 0.9 * len(names) > 200


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Gestern hat Jürgen Hölzl die Rechnung bezahlt.", "Gestern hat [NAME_1] die Rechnung bezahlt."),
        ("Včera mi Marta Vrábľová poslala 12 kníh.", "Včera mi [NAME_1] poslala 12 kníh."),
        ("Wysłał list na ul. Długa 5/3 do mnie wczoraj.", "Wysłał list na [ADDRESS_1] do mnie wczoraj."),
        ("Ingrid gave Kylar 15 more. How many has he?", "[NAME_1] gave [NAME_2] 15 more. How many has he?"),
    ],
)
def test_the_rest_of_the_sentence_stays(text, shown):
    assert Redactor().text(text) == shown


@pytest.mark.parametrize(
    "text",
    [
        "Mark the box. Will you come on Monday? Don't wait. Whre is it?",
        "The Eiffel Tower is in Paris, and we flew from Houston to New York.",
        "I use Apple Pay with my Monzo card, and Claude Opus or Llama 3 for English.",
        "ValueError in MyClass at /home/Maria/run.py, Figure 3",
        "Die Rechnung für den Drucker ist seit 14 Tagen offen.",
        "Der Bus nach Kassel fährt von Gleis 4 ab.",
        "この 20 年間 で 科学 は 進み まし た",
        "order #48213975, ticket number is 48213975, INV-2024-00123",
        "on 20240305, 2024-03-05T10:15:22Z, 1990-1995, 9.00-17.30",
        "it costs 12 345 678 kr, $12345678 or 12,345,678, for 25000000 people",
        "Chrome 120.0.6099.109 has 4294967296 of them",
        "1250000 + 3487512 = 4737512, so 12345678 / 2 is less. #### 14285714",
        "Compute the remainder of 48213975 by 7, then 4532-1278.",
        "see utt_0012345678 and cu12345678901237_0022",
    ],
)
def test_other_words_and_figures_stay(text):
    assert Redactor().text(text) == text


def test_a_card_that_touches_a_word_is_still_hidden():
    assert Redactor().text("card4242424242424242") == "card[CARD_1]"


@pytest.mark.parametrize(
    ("column", "value", "shown"),
    [
        ("handled by", "Tamsin Okoro", "[NAME_1]"),
        ("model", "Tamsin Okoro", "Tamsin Okoro"),
        ("document_id", "K38271946", "K38271946"),
        ("document_id", "cu12345678901237_0022", "cu12345678901237_0022"),
        ("bytes", "38271946", "38271946"),
    ],
)
def test_a_cell_is_guessed_at_unless_its_column_holds_other_things(column, value, shown):
    assert Redactor().placeholders().cell(column, value) == shown


def write_run():
    labels = ["Ada Lamp", "Ingrid"]
    rows = [
        {"id": f"K3827194{i}", "text": "ask Tamsin Okoro or jo@example.org", "Marta Riva": i % 2}
        | {"gold": labels[i % 2], "pred": labels[i % 3 > 0]}
        for i in range(6)
    ]
    write_jsonl("Siobhan.jsonl", rows)


def test_ids_labels_columns_and_runs_keep_their_names(command):
    write_run()
    shown = command("show", "Siobhan.jsonl", "--json").out
    assert all(each in shown for each in ("K3827194", "Ada Lamp", "Marta Riva", "ask [NAME_1] or"))
    for name in ("report", "confusions"):
        said = command(name, "Siobhan.jsonl", "--json").out
        assert "Ada Lamp" in said and "[NAME" not in said and "masked-" not in said


def test_names_can_be_shown_while_the_rest_stays_hidden(command):
    write_run()
    assert "ask Tamsin Okoro or [EMAIL_1]" in command("show", "Siobhan.jsonl", "--show-names", "--json").out
    write("notes.txt", "My name is Ingrid, of Lipová 12\n")
    assert command("redact", "notes.txt", "--show-names").out == "My name is Ingrid, of [ADDRESS_1]\n"


def test_a_name_that_is_shown_takes_no_other_value_with_it():
    redactor = Redactor(policy=Policy(Rules(shows_names=True)))
    assert redactor.text("My name is Ada Lamp@example.org") == "My name is Ada [EMAIL_1]"
    assert redactor.placeholders().cell("last_name", "Okoro") == "Okoro"


def test_the_users_rules_come_before_a_guess():
    redactor = Redactor(policy=Policy(Rules(terms=("Ingrid",), allow=("Tamsin Okoro",))))
    assert redactor.text("ask Ingrid or Tamsin Okoro") == "ask [TERM_1] or Tamsin Okoro"


def test_a_value_is_found_in_a_long_text_as_in_a_short_one():
    texts = [each.text for maker in generated.PATTERNED for each in generated.planted(maker, 12, 4)]
    texts += [
        SENTENCES[0].format(each) for each in (*VALUES["NAME"], *VALUES["NUMBER"], "21\u200b2-555-0148")
    ]
    filler = "\n\n" + "and so it goes on " * 150 + "\n\n"
    for text in texts:
        start = len(filler)
        found = [(a - start, b - start, kind) for a, b, kind in Redactor().spans(filler + text + filler)]
        assert found == [
            (a - 2, b - 2, kind) for a, b, kind in Redactor().spans(f"\n\n{text}{filler[:99]}")
        ], text


def test_the_first_frame_reads_no_list_of_words():
    code = (
        "from workbench.progress import Progress; from workbench.redaction.detectors import lexicon;"
        "lexicon._folder = None; print(Progress(stage='Reading Ingrid for jo@example.org').shown_stage)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout == "Reading Ingrid for [EMAIL_1]\n"


def test_the_packages_that_hold_the_word_lists_are_not_imported():
    code = (
        "import sys, workbench.redaction as r; print(r.Redactor().text('ask Ingrid'),"
        " {'mimesis', 'textblob', 'nltk'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout == "ask [NAME_1] set()\n"
