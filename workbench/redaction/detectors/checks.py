"""Check digits, by python-stdnum, which is loaded only once a text holds something to check."""

from importlib import import_module


def passes(scheme: str, number: str) -> bool:
    return bool(import_module(f"stdnum.{scheme}").is_valid(number))
