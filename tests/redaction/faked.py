"""Values from a Faker that the caller supplies, in short sentences. Credentials and spoken digits are made here."""

import string
from datetime import date

from tests.redaction.generated import BASE62, DIGITS, Planted

# The detectors are corrected against the first list only. Misses in the second must stay unread.
TUNING = """en_US en_GB en_IN de_DE fr_FR es_ES it_IT nl_NL pt_BR en_CA en_AU en_IE de_AT fr_CH es_MX pt_PT nl_BE sv_SE
pl_PL no_NO hr_HR sk_SK ru_RU es_AR es_CL vi_VN id_ID ja_JP ko_KR zh_CN th_TH
az_AZ bn_BD fa_IR hi_IN hy_AM ka_GE ne_NP ta_IN mk_MK zu_ZA""".split()  # noqa: SIM905
HELD_OUT = """cs_CZ da_DK de_CH el_GR en_NZ es_CO fi_FI fr_CA he_IL hu_HU ro_RO sl_SI uk_UA zh_TW""".split()  # noqa: SIM905
NO_CUE = [
    "{}",
    "Sorry, I meant {}.",
    "Is {} still the right one?",
    "They wrote down {}, which is wrong",
    "the old one ({}) no longer works",
    'It says "{}" on the form.',
    "ok...{}!",
    "Changed it yesterday:{};nothing since",
    "{} appears twice in the file.",
    "The form shows {}. Nobody answered.",
    "Use {} instead, Thomas says",
]
HELD_OUT_NO_CUE = [
    "{} was on the label when it came.",
    "I asked twice and got {} both times",
    "Could you check {} for me?",
    "Nothing matches {}. What now?",
    "we tried [{}] and gave up",
    "Her last message only said: {}",
    "Not that one - {} - sorry about that",
    "Please replace it with {} before Friday.",
]


def email(fake, r):
    value = r.choice([fake.email, fake.free_email, fake.company_email])()
    if r.random() < 0.15:
        value = value.replace("@", " at ").replace(".", r.choice([" dot ", " dot ", "."]))
    return value, ["My email is {}.", "Email me: {}", "E-mail:<{}>"]


def phone(fake, r):
    return fake.phone_number(), [
        "Call me on {} after six.",
        "Phone:{}",
        "You can reach us at {}, any day",
        "Her number is {}.",
        "Text {} if it is late",
        "{} is my mobile",
        "Mob. {}",
    ]


def card(fake, r):
    digits, gap = fake.credit_card_number(), r.choice(["", " ", "-"])
    value = gap.join(digits[i : i + 4] for i in range(0, len(digits), 4))
    return value, ["My card number is {}.", "I paid with my Visa, {}, on Monday", "Charge the card {} please"]


def iban(fake, r):
    value = fake.iban()
    spaced = " ".join(value[i : i + 4] for i in range(0, len(value), 4))
    return r.choice([value, spaced]), ["IBAN:{}", "Please pay into {} by Friday.", "My account is {}."]


def national_id(fake, r):
    return fake.ssn(), [
        "My social security number is {}.",
        "National ID:{}",
        "The ID number on it is {}, I think",
        "Her tax number ({}) was refused",
        "{} is my SSN",
    ]


def ip_address(fake, r):
    return r.choice([fake.ipv4, fake.ipv6])(), ["My IP is {}.", "Login from {}, blocked", "ip={}"]


def street(fake, r):
    return fake.street_address().replace("\n", ", "), [
        "I live at {}.",
        "My address is {} and has been for years",
        "Please send it to {}, thanks",
        "We moved to {} last spring.",
        "Address: {}",
    ]


def full_address(fake, r):
    return fake.address().replace("\n", r.choice(["\n", ", "])), street(fake, r)[1]


def birth_date(fake, r):
    day = fake.date_between(date(1930, 1, 1), date(2010, 1, 1))
    forms = [
        "%Y-%m-%d",
        "%d/%m/%Y",
        "%m-%d-%y",
        "%d.%m.%y",
        "%B %d %Y",
        "%d %b, %Y",
        "%d%b%Y",
        "%A, %d %B %Y",
    ]
    local = f"{day.day} {fake.month_name()} {day.year}"
    return r.choice([*map(day.strftime, forms), local, local]), [
        "I was born on {}.",
        "D.O.B.:{}",
        "Date of birth ({}) does not match",
        "Her birthday's {}, I think",
        "{} is my date of birth",
    ]


def handle(fake, r):
    if r.random() < 0.5:
        return "@" + fake.user_name(), ["Follow {}!", "cc:{}"]
    return fake.user_name(), ["My username is {}.", "Username: {}", "My Instagram handle is {}, add me"]


def name(fake, r):
    """A title may stand before it, and is no part of the value."""
    parts = [
        fake.first_name(),
        *r.choice([[], [], [fake.first_name()], [fake.last_name()]]),
        fake.last_name(),
    ]
    title = r.choice(["", "", "", f"{fake.prefix()} ".lstrip()])
    sentences = [
        "My name is {} and I have a question.",
        "Hello, this is {} from the bank",
        "Name: {}",
        "It is still broken. Kind regards, {}",
        "Dear {}, your parcel is late",
        "You are speaking with {}, how can I help?",
    ]
    titled = [each.replace("{}", title + "{}") for each in sentences]
    return " ".join(parts), [*titled, "Please ask Mrs. {} about it"]


def credential(fake, r):
    if r.random() < 0.5:
        password = fake.password(r.randrange(8, 17), special_chars=r.random() < 0.5)
        return password, [
            "My password is {} and it fails",
            "pw: {}",
            "The password for the router is {}",
            "PASS={}",
        ]
    token = r.choice([fake.sha1(), fake.uuid4(), "".join(r.choices(BASE62, k=24))])
    return token, ["Use the API key {} for now.", "X-Auth-Token: {}", "client_secret={}", "run --token {} -v"]


def spoken_digits(fake, r):
    digits = r.choices(string.digits, k=r.randrange(7, 17))
    words = [r.choice(["zero", "oh"]) if each == "0" else DIGITS[int(each)] for each in digits]
    gap = r.choice([" ", ", ", " uh ", "... ", " and ", " sorry "])
    value = gap.join(" ".join(words[i : i + 4]) for i in range(0, len(words), 4))
    return value, ["My number is {}.", "so the account is {} okay"]


MAKERS = (
    *(email, phone, card, iban, national_id, ip_address, street, full_address),
    *(birth_date, handle, name, credential, spoken_digits),
)
# Nothing in these tells them from other text.
NEED_CUE = birth_date, credential


def planted(maker, fake, count, *, cued, lower, no_cue=NO_CUE):
    r = fake.random
    while count:
        value, sentences = maker(fake, r)
        if maker is handle and not cued and value[0] != "@":
            continue
        before, after = r.choice(sentences if cued else no_cue).split("{}")
        if lower:
            before, value, after = before.lower(), value.lower(), after.lower()
        yield Planted(before + value + after, len(before), len(before) + len(value))
        count -= 1
