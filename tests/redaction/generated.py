"""Made-up sensitive values in everyday spellings, and figures that are not sensitive, in short sentences."""

import random
import string
from datetime import date, timedelta
from ipaddress import IPv4Address, IPv6Address
from typing import NamedTuple

import phonenumbers
from stdnum import iban, luhn, verhoeff
from stdnum.es import dni

GIVEN = """Abena Aiko Alejandro Amara Anders Beatriz Bogdan Callum Chidi Dagny Dmitri Eleanor Emeka Farid Fiona Grace
Hamza Hannah Ingrid Isaac Jamal José Katarzyna Kenji Lakshmi Liam Mark Mei Nadia Niamh Olu Oscar Priya Rafael Renée
Rose Samir Siobhan Thandiwe Tom Ursula Viktor Wei Yusuf Zoë""".split()  # noqa: SIM905
FAMILY = """Abernathy Adeyemi Baker Bianchi Brown Castellanos Chaudhry Dubois Eriksen Fitzgerald García Haddad Hill
Ivanova Jovanović Kowalczyk Lindqvist McAllister Mensah Müller Nakamura Nguyen O'Rourke Okafor Park Petrenko Quigley
Ramaswamy Santos Smith-Okoro Tanaka Underwood Venkatesan Whitlock Yilmaz Zhang""".split()  # noqa: SIM905
STREETS = ["Alder", "Harbour View", "Kestrel", "Old Mill", "St. Anne's", "North Quarry", "5th", "Juniper"]
TOWNS = ["Marlow", "East Fenwick", "Dunmore", "Port Ellery"]
REGIONS = "US CA GB DE FR ES IT NL SE PL IN CN JP AU BR MX ZA NG RU TR KR CH".split()  # noqa: SIM905
DIGITS = "zero one two three four five six seven eight nine".split()  # noqa: SIM905
BASE62 = string.ascii_letters + string.digits
ANYWHERE = [
    "{}",
    "it should be {} I think",
    "We have {} on file.",
    "wrong again ({}), please fix",
    'got "{}"',
]


class Planted(NamedTuple):
    text: str
    start: int
    end: int

    def is_hidden(self, spans):
        """Whether no letter or digit of the value is left."""
        hidden = {i for span in spans for i in range(span.start, span.end)}
        return all(i in hidden for i in range(self.start, self.end) if self.text[i].isalnum())


def _some(r, count, alphabet=string.digits):
    return "".join(r.choices(alphabet, k=count))


def _grouped(text, gap, size=4):
    return gap.join(text[i : i + size] for i in range(0, len(text), size))


def email(r):
    given, family = r.choice(GIVEN).lower(), r.choice(FAMILY).lower()
    local = r.choice([f"{given}.{family}", f"{given}{_some(r, 2)}", f"{given[0]}_{family}", f"{given}+shop"])
    domain = r.choice(["example.com", "mail.example.org", "example.co.uk"])
    spelled = [f"{given} at {domain.replace('.', ' dot ')}", f"{given} [at] {domain}"]
    return r.choice([f"{local}@{domain}"] * 6 + [f"{local}@{domain}".upper(), *spelled]), ANYWHERE


def phone(r):
    region, kind = r.choice(REGIONS), r.choice([0, 1])  # fixed or mobile
    number = phonenumbers.example_number_for_type(region, kind)
    number.national_number = number.national_number // 10**4 * 10**4 + r.randrange(10**4)
    style = r.choice(["E164", "INTERNATIONAL", "NATIONAL", "NATIONAL"])
    written = phonenumbers.format_number(number, getattr(phonenumbers.PhoneNumberFormat, style))
    return written, [*ANYWHERE, "call me on {} tomorrow", "Tel: {}", "my number is {}."]


def card(r):
    prefix, length = r.choice([("4", 16), ("51", 16), ("2221", 16), ("6011", 16), ("37", 15), ("36", 14)])
    body = prefix + _some(r, length - len(prefix) - 1)
    digits, gap = body + luhn.calc_check_digit(body), r.choice(["", " ", "-"])
    return _grouped(digits, gap) if length == 16 else gap.join(
        [digits[:4], digits[4:10], digits[10:]]
    ), ANYWHERE


def bank_account(r):
    country, bank, length = r.choice([("DE", "", 18), ("GB", "WXYZ", 14), ("NL", "WXYZ", 10), ("FR", "", 23)])
    body = bank + _some(r, length)
    number = country + iban.calc_check_digits(f"{country}00{body}") + body
    return r.choice([number, _grouped(number, " "), number.lower()]), ANYWHERE


def national_id(r):
    ssn = [str(r.randrange(100, 666)), str(r.randrange(10, 99)), _some(r, 4)]
    eight, eleven = _some(r, 8), "4" + _some(r, 10)
    nino = [r.choice(["AB", "JK", "PW"]), *(_some(r, 2) for _ in range(3)), r.choice("ABCD")]
    return r.choice(
        [
            (r.choice("- ").join(ssn), ANYWHERE),
            ("".join(ssn), ["my SSN is {}", "social security number: {}", "ssn={}"]),
            (r.choice(["", " "]).join(nino), ANYWHERE),
            (eight + r.choice(["", "-"]) + dni.calc_check_digit(eight), ANYWHERE),
            (_grouped(eleven + verhoeff.calc_check_digit(eleven), " "), ANYWHERE),
            (f"{_grouped(_some(r, 9), '.', 3)}-{_some(r, 2)}", ANYWHERE),
            (r.choice("CKX") + eight, ["passport no. {} expires soon", "My driver's license is {}."]),
            (eleven, ["PESEL {}", "national ID number is {}", "tax id: {}"]),
        ]
    )


def ip_address(r):
    groups = [r.choice([0, r.getrandbits(16)]) for _ in range(5)]
    six = IPv6Address(":".join(f"{each:x}" for each in [0x2001, 0xDB8, *groups, r.randrange(1, 2**16)]))
    return r.choice(
        [str(IPv4Address(r.getrandbits(32)))] * 3 + [str(six), six.exploded, str(six).upper()]
    ), ANYWHERE


def credential(r):
    prefix, length = r.choice([("sk-", 48), ("ghp_", 36), ("hf_", 34), ("xoxb-", 40), ("AIza", 35), ("", 40)])
    password = r.choice(FAMILY[:8]) + r.choice(["", "!", "_", "#"]) + _some(r, 2)
    opaque = _some(r, 32, "0123456789abcdef")
    return r.choice(
        [
            (prefix + _some(r, length, BASE62), ANYWHERE),
            ("AKIA" + _some(r, 16, string.ascii_uppercase + "234567"), ANYWHERE),
            ("eyJ" + ".".join(_some(r, n, BASE62 + "-_") for n in (17, 40, 43)), ANYWHERE),
            (
                password,
                ["my password is {} but it fails", "pwd: {}", '{{"password": "{}"}}', "DB_PASSWORD={}"],
            ),
            (password, ["postgres://app:{}@db.example.com/main", "I changed the password to {}."]),
            (
                opaque,
                ["https://example.com/a?x=1&access_token={}&y=2", "Authorization: Bearer {}", "api key: {}"],
            ),
            (_some(r, 4), ["my PIN is {}", "verification code: {}"]),
        ]
    )


def handle(r):
    given, family = r.choice(GIVEN), r.choice(FAMILY[:16])
    return "@" + r.choice([given + family, f"{given}_{_some(r, 2)}", f"{given}.{family}".lower()]), ANYWHERE


def address(r):
    number, town, code = r.randrange(1, r.choice([99, 9999])), r.choice(TOWNS), _some(r, 5)
    kind = r.choice(["Street", "St", "Road", "Rd", "Avenue", "Ave", "Lane", "Drive", "Court", "Way", "Blvd"])
    street = f"{number} {r.choice(STREETS)} {kind}"
    small = number % 200 + 1
    spellings = [
        street,
        street.upper(),
        f"{number} {r.choice(STREETS)} {r.choice(['street', 'road', 'avenue'])}".lower(),
        f"{street}, Apt {small}, {town}, OR {code}",
        f"{street}\n{town}, TX {code}-{_some(r, 4)}",
        f"Flat {small}, {street}, {town} LS{small % 20} 4QT",
        f"{r.choice(['Erlenweg', 'Lindenstraße', 'Kölner Str.'])} {small}, {code} {town}",
        f"{small} rue des Tilleuls, {code} {town}",
        f"{r.choice(['Calle del Olmo', 'Via dei Pini', 'Rua das Flores'])} {small}",
        f"PO Box {number}",
    ]
    return r.choice(spellings), [*ANYWHERE, "I live at {} now"]


def birth_date(r):
    day = date(1940, 1, 1) + timedelta(r.randrange(25_000))
    forms = [
        "%Y-%m-%d",
        "%d/%m/%Y",
        "%m/%d/%y",
        "%d.%m.%Y",
        "%d %B %Y",
        "%B %d, %Y",
        "%d-%b-%Y",
        "%b %dth %Y",
    ]
    spoken = (
        f"{r.choice(['third', 'twenty first'])} of {day:%B} nineteen eighty {r.choice(DIGITS[1:])}".lower()
    )
    cues = ["DOB: {}", "I was born on {} in a small town", "my date of birth is {}.", "{} is my birthday"]
    return r.choice([*map(day.strftime, forms), spoken]), cues


def spoken_digits(r):
    words = r.choices([*DIGITS, "oh"], k=r.choice([7, 9, 10, 11, 16]))
    if r.random() < 0.3:
        words[r.randrange(len(words) - 1)] = "double"
    return r.choice([" ", " ", ", ", "-"]).join(words), ["{}", "yes it's {} thank you", "uh the number is {}"]


def cued_name(r):
    given, family = r.choice(GIVEN), r.choice(FAMILY)
    name = r.choice([given, f"{given} {family}"])
    return r.choice(
        [
            (
                name,
                ["My name is {} and I need help", "Hello, this is {} from accounts", "Dear {},\nit failed"],
            ),
            (name.lower(), ["hi my name is {} and i lost my card", "my name's {}"]),
            (
                r.choice([family, f"{given} {family}"]),
                ["ask Dr. {} first", "Mrs {} called", "for Mr. {}'s file"],
            ),
            (name, ["It failed.\n\nKind regards,\n{}", "Please fix it. Thanks, {}", "Sincerely, {}"]),
        ]
    )


def name(r):
    """With no cue, so that only a model finds it. One in five is in a text without capitals."""
    given, family = r.choice(GIVEN), r.choice(FAMILY)
    written = r.choice([given, f"{given} {family}", f"{given} {family}", f"{given[0]}. {family}"])
    sentences = [
        "{} never got the refund.",
        "I sent the money to {} on Friday.",
        "Can you add {} to my account?",
        "The form was signed by {}, who has since left.",
        "My landlord, {}, wants a receipt.",
        "We met {} at the station.",
    ]
    return (
        (written.lower(), [each.lower() for each in sentences]) if r.random() < 0.2 else (written, sentences)
    )


def version(r):
    three = ".".join(str(r.randrange(30)) for _ in range(3))
    return r.choice([three, f"v{three}", f"{three}-rc1", f"version {three}.{r.randrange(999)}"]), ANYWHERE


def price(r):
    amount = r.randrange(10 ** r.randrange(2, 11)) / 100
    english = f"{amount:,.2f}"
    german, french = (english.replace(",", "_").replace(".", ",").replace("_", gap) for gap in ". ")
    return r.choice([f"${english}", f"£{amount:.0f}", f"{german} €", f"{french} EUR", english]), ANYWHERE


def timestamp(r):
    day, clock = (
        date(2000, 1, 1) + timedelta(r.randrange(11_000)),
        f"{r.randrange(24):02}:{r.randrange(60):02}:07",
    )
    epoch = r.randrange(1_400_000_000, 1_900_000_000)
    forms = [f"{day} {clock}", f"{day}T{clock}.123+02:00", f"{day:%d/%m/%Y} {clock}", f"{day:%Y%m%d}", clock]
    return r.choice([*forms, str(epoch), f"{epoch}{_some(r, 3)}"]), ANYWHERE


def decimal(r):
    return f"{r.uniform(-1, 1) * 10 ** r.randrange(5):.{r.randrange(1, 17)}{r.choice('fffe')}}", ANYWHERE


PATTERNED = (
    *(email, phone, card, bank_account, national_id, ip_address),
    *(credential, handle, address, birth_date, spoken_digits, cued_name),
)
HARMLESS = version, price, timestamp, decimal


def planted(maker, count, seed):
    r = random.Random(f"{maker.__name__} {seed}")
    for _ in range(count):
        value, sentences = maker(r)
        before, after = r.choice(sentences).format("\0").split("\0")
        yield Planted(before + value + after, len(before), len(before) + len(value))
