"""Write hotel requests with their fields, and outputs into which faults are put at random."""

import json
import random
from typing import Any

from common import write_jsonl

CITIES = ["Ghent", "Porto", "Tartu", "Lyon", "Graz", "Cork", "Turku", "Split"]
ROOMS = {
    "single": "a single room",
    "double": "a double room",
    "twin": "a room with two beds",
    "suite": "a suite",
}
EXTRAS = {
    "breakfast": "breakfast",
    "parking": "somewhere to park",
    "cot": "a cot",
    "late checkout": "a late checkout",
}
NIGHTS = {1: "one night", 2: "two nights", 3: "3 nights", 7: "a week"}


def request(rng: random.Random) -> tuple[str, dict[str, Any]]:
    city, room, nights = rng.choice(CITIES), rng.choice(list(ROOMS)), rng.choice(list(NIGHTS))
    extras, day = rng.sample(list(EXTRAS), rng.choice([0, 1, 1, 2])), rng.randint(1, 28)
    text = (
        f"{rng.choice(['I need', 'Please book', 'Can I have'])} {ROOMS[room]} in {city} for {NIGHTS[nights]}"
    )
    text += f" from {day} May" + (
        f", with {' and '.join(EXTRAS[each] for each in extras)}." if extras else "."
    )
    return text, {
        "city": city,
        "room": room,
        "stay": {"from": f"{day} May", "nights": nights},
        "extras": extras,
    }


def output(gold: dict[str, Any], rng: random.Random) -> str:
    found = json.loads(json.dumps(gold))
    if gold["room"] == "twin" and rng.random() < 0.6:
        found["room"] = "double"
    if gold["stay"]["nights"] == 7 and rng.random() < 0.3:
        found["stay"]["nights"] = 1
    if "parking" in gold["extras"] and rng.random() < 0.4:
        found["extras"].remove("parking")
    fault = rng.random()
    if fault < 0.06:
        found["stay"]["nights"] = str(found["stay"]["nights"])
    elif fault < 0.1:
        found["city"] = found["city"].lower()
    elif fault < 0.13:
        found["location"] = found.pop("city")
    elif fault < 0.17:
        found["guests"] = 2
    elif fault < 0.19:
        return json.dumps(found)[:-20]
    elif fault < 0.21:
        return str(found)
    return rng.choice(["{}", "{}", "```json\n{}\n```", "Here is the booking: {}"]).format(json.dumps(found))


def main() -> None:
    rng, rows = random.Random(5), []
    for number in range(1, 121):
        text, gold = request(rng)
        rows.append(
            {"id": f"b-{number:03}", "text": text, "reference": gold, "hypothesis": output(gold, rng)}
        )
    write_jsonl("json", rows)


if __name__ == "__main__":
    main()
