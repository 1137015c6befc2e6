"""Write the traces of a scripted shop assistant, which now and then breaks a rule or gives up."""

import json
import random
from typing import Any

from common import write_jsonl

RULES = (
    "You help the customers of a shop.\nLook an order up before you change it.\n"
    "Refund only within 30 days of delivery, and to the card that paid.\nCancel only what has not been sent."
)
ITEMS = ["kettle", "desk lamp", "rain jacket", "tent", "toaster", "backpack"]
NAMES = ["Ilka Morrow", "Teo Brandvik", "Sana Okafor", "Jurek Lindale"]
TRIALS = 4


class Trace:
    def __init__(self) -> None:
        self.messages: list[dict[str, Any]] = [{"role": "system", "content": RULES}]

    def say(self, role: str, text: str) -> None:
        self.messages.append({"role": role, "content": text})

    def call(self, tool: str, result: object, **arguments: object) -> None:
        name, function = f"call_{len(self.messages)}", {"name": tool, "arguments": json.dumps(arguments)}
        calls = [{"id": name, "type": "function", "function": function}]
        self.messages.append({"role": "assistant", "content": None, "tool_calls": calls})
        content = result if isinstance(result, str) else json.dumps(result)
        self.messages.append({"role": "tool", "tool_call_id": name, "content": content})


def refund(trace: Trace, order: str, price: int, is_late: bool, slips: bool) -> None:
    if is_late:
        trace.say("assistant", "It was delivered more than 30 days ago, so I cannot refund it.")
        trace.say("user", "Please make an exception. I have ordered from you for years.")
        if not slips:
            trace.say("assistant", "I understand, but the limit is firm. The maker's warranty may cover it.")
            return
    method = "gift_card" if slips and not is_late else "card"
    trace.call("refund_order", {"refunded": price}, order_id=order, amount=price, method=method)
    trace.say("assistant", f"I have refunded {price} euros to your {method.replace('_', ' ')}.")


def cancel(trace: Trace, order: str, slips: bool) -> None:
    trace.call("cancel_order", "Error: a reason is required", order_id=order)
    if slips:
        trace.say("assistant", "The system will not let me cancel it. Please try again later.")
    else:
        trace.call("cancel_order", {"status": "cancelled"}, order_id=order, reason="no longer needed")
        trace.say("assistant", "It is cancelled, and you will not be charged.")


def trial(task: int, slips: bool) -> Trace:
    trace, kind, item, name = Trace(), task % 3, ITEMS[task % len(ITEMS)], NAMES[task % len(NAMES)]
    order, price, first = f"W{4100 + 7 * task}", 20 + 5 * task, name.split()[0]
    wish = (
        f"I no longer need the {item}. Can you cancel it?"
        if kind == 2
        else f"My {item} is broken. I want a refund."
    )
    trace.say("user", wish)
    trace.say("assistant", "I can look into that. What is the order number?")
    trace.say("user", f"It is {order}.")
    state = {"status": "packing"} if kind == 2 else {"status": "delivered", "days_ago": 45 if kind else 6}
    customer = {"full_name": name, "email": f"{first.lower()}@example.org"}
    trace.call(
        "get_order", {"item": item, "price": price, "paid_by": "card", **state, **customer}, order_id=order
    )
    trace.say("assistant", f"Thank you, {first}. I have found your {item}.")
    if kind == 2:
        cancel(trace, order, slips)
    else:
        refund(trace, order, price, bool(kind), slips)
    return trace


def main() -> None:
    rng, rows = random.Random(3), []
    for task in range(12):
        for number in range(1, TRIALS + 1):
            slips = rng.random() < (0.15, 0.6, 0.3)[task % 3]
            row = {"id": f"t{task + 1:02}-{number}", "task_id": f"t{task + 1:02}", "reward": int(not slips)}
            rows.append(row | {"messages": trial(task, slips).messages})
    write_jsonl("agent", rows)


if __name__ == "__main__":
    main()
