"""The user's `config.toml`, and the `[redact]` table that it shares with `run.toml`."""

import os
import re
import tomllib
from collections.abc import Collection
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from platformdirs import user_config_path

from workbench.errors import GET_MODELS_EXTRA, WorkbenchError, nearest, redacting
from workbench.options import Options
from workbench.redaction import names, patterns, team_key
from workbench.redaction.policy import Policy
from workbench.redaction.rules import MASKED, Pattern, Rules

VARIABLE = "WORKBENCH_CONFIG"
_REDACT_KEYS = ("patterns", "terms", "allow", "columns", "model", "types")


def parse_toml(text: str, file: Path) -> dict[str, Any]:
    try:
        return {key.lower(): value for key, value in tomllib.loads(text).items()}
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        raise WorkbenchError(
            "This is not valid TOML: {why}.",
            "Put text in straight quotes and patterns in single ones, and write / in paths.",
            file=file,
            line=int(line[1]) if line else None,
            why=str(error).partition(" (at")[0],
        ) from None


def table(value: object, name: str, known: Collection[str], file: Path) -> dict[str, Any]:
    """A table that may hold only the known keys."""
    if not isinstance(value, dict):
        raise WorkbenchError(
            "{name} must be a table.", "Start it with a line that says [{name}].", file=file, name=name
        )
    values = {key.lower(): each for key, each in value.items()}
    for key in values:
        if key not in known:
            cause = "[{name}] has no key {key}." if name else "There is no setting {key}."
            raise WorkbenchError(cause, "{hint}", file=file, name=name, key=key, hint=nearest(key, known))
    return values


def read_rules(value: object, file: Path) -> Rules:
    values = table(value, "redact", _REDACT_KEYS, file)
    terms, allow, columns, model, types = (_texts(values.get(key, []), key, file) for key in _REDACT_KEYS[1:])
    if len(model) > 1:
        raise WorkbenchError("model takes one name or folder.", file=file)
    found = _patterns(values.get("patterns", []), file)
    return Rules(found, terms, allow, columns, model=_model(model[0], file) if model else "", types=types)


def _texts(value: object, key: str, file: Path) -> tuple[str, ...]:
    texts: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(each, str) and each.strip() for each in texts):
        raise WorkbenchError(
            "{key} takes texts in quotes, none of them blank.", 'Write {key} = ["…"].', file=file, key=key
        )
    return tuple(texts)


def _patterns(value: object, file: Path) -> tuple[Pattern, ...]:
    """A list, or a table whose keys name the placeholders."""
    found: list[Pattern] = []
    for name, sources in (value if isinstance(value, dict) else {MASKED: value}).items():
        if not re.fullmatch(r"[A-Za-z][A-Za-z_-]*", name):
            raise WorkbenchError(
                "{name} cannot name a placeholder.", "Use the letters A to Z and _.", file=file, name=name
            )
        found += [Pattern(name.upper().replace("-", "_"), each) for each in _texts(sources, "patterns", file)]
    for number, pattern in enumerate(found, 1):
        if why := patterns.fault(pattern.source):
            raise WorkbenchError(
                "Pattern {number} cannot be used: {why}.",
                "Patterns are RE2, which has no look-around or back-references.",
                file=file,
                number=number,
                why=why.partition(": ")[0],  # The rest quotes the pattern, which may spell out a secret.
            )
    return tuple(found)


def _model(name: str, file: Path) -> str:
    folder = file.parent / os.path.expanduser(name)  # noqa: PTH111 (Path.expanduser fails on an unknown ~name)
    return str(folder.absolute()) if os.path.isdir(folder) else name  # noqa: PTH112 (is_dir fails on a long name)


def _read_keys(value: object, file: Path) -> dict[str, tuple[str, ...]]:
    """The screen checks the names, as only it knows its actions."""
    keys = table(value, "keys", [each.lower() for each in value] if isinstance(value, dict) else (), file)
    return {action: _texts(each, action, file) for action, each in keys.items()}


def _read_theme(value: object, file: Path) -> str:
    return _texts([value], "theme", file)[0].lower()


def _read_ascii(value: object, file: Path) -> bool:
    return bool(Options.parse({"ascii": value}, file).ascii)


@dataclass(frozen=True)
class Config:
    """A field is a top-level key, with its default and the function that checks and converts its value."""

    redact: Rules = field(default_factory=Rules, metadata={"read": read_rules})
    keys: dict[str, tuple[str, ...]] = field(default_factory=dict, metadata={"read": _read_keys})
    theme: str = field(default="", metadata={"read": _read_theme})
    ascii: bool = field(default=False, metadata={"read": _read_ascii})


def config_path() -> Path:
    return Path(os.environ.get(VARIABLE) or user_config_path("workbench") / "config.toml")


def read_config() -> Config:
    path = config_path()
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeError:
        raise WorkbenchError("This is not UTF-8.", "Save it in that encoding.", file=path) from None
    except OSError as error:
        # A config that was named and is missing must not mean less redaction.
        is_named = bool(os.environ.get(VARIABLE))
        if isinstance(error, FileNotFoundError | NotADirectoryError) and not is_named:
            return Config()
        remedy = f"Correct or unset ${VARIABLE}." if is_named else ""
        raise WorkbenchError(
            "The config cannot be read: {why}.", remedy, file=path, why=error.strerror
        ) from None
    readers = {each.name: each.metadata["read"] for each in fields(Config)}
    values = table(parse_toml(text, path), "", readers, path)
    return Config(**{key: readers[key](value, path) for key, value in values.items()})


def policy_for(options: Options) -> Policy:
    """The redaction that the config and these options ask for."""
    _check_team_key()
    rules = (
        read_config().redact | (options.redact or Rules()) | Rules(types=options.given.get("hide_type", ()))
    )
    if options.show_names and not options.names:
        rules |= Rules(shows_names=True)
    if options.names and not options.raw:
        with redacting(lambda: Policy(rules)):
            return Policy(rules, _name_model(rules.model or names.DEFAULT_MODEL))
    return Policy(rules)


def _check_team_key() -> None:
    """A secret that failed to load leaves the variable empty, which must not mean weaker pseudonyms."""
    if (key := team_key.team_key()) is not None and len(key) < team_key.SHORTEST:
        raise WorkbenchError(
            f"${team_key.VARIABLE} is {'too short to be safe from guessing' if key else 'empty'}.",
            "Set it to your team's secret of {least} or more characters, or unset it for unkeyed pseudonyms.",
            least=team_key.SHORTEST,
        )


def _name_model(name: str) -> names.NameModel:
    try:
        return names.load(name)
    except ImportError as error:
        raise WorkbenchError(
            "--names needs the models extra, and {module} cannot be imported.",
            GET_MODELS_EXTRA,
            module=error.name or "a part of it",
        ) from None
    except Exception as error:  # The hub, the weights and the tokenizer each have errors of their own.
        raise WorkbenchError(
            "The model for --names, {name}, cannot be loaded: {why}.",
            "Connect once to download it, or name a folder that holds one with model = under [redact].",
            name=name,
            why=str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__,
        ) from None
