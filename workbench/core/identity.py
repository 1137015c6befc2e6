"""Telling examples apart: the IDs that people see and type, and the keys that the review file keeps."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Ints, Mask
from workbench.core.column import Column, take, to_mask
from workbench.core.run import ROW_NUMBER, Run, stamp_of
from workbench.errors import WorkbenchError
from workbench.redaction import Redactor, SafeText
from workbench.redaction.policy import Policy
from workbench.redaction.pseudonyms import (
    KEYED,
    MASKED_PREFIX,
    MAY_BE_PSEUDONYM,
    MAY_BE_SENSITIVE_NAME,
    UNKEYED,
    keyed,
    masked,
    masked_key,
    review_key,
    unkeyed,
)
from workbench.redaction.team_key import VARIABLE

_WORTH_FILTERING = 300  # Arrow compiles a pattern anew at each call.
OF_ANOTHER_KEY = f"A keyed pseudonym is understood only with the ${VARIABLE} that it was made with."


class Identity:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._ids = run.columns["id"].strings
        self.policy: Policy | None = None  # once the run's policy is known
        self.stored: Mapping[
            int, str
        ] = {}  # by row, the keys in the review file, whichever settings made them

    def shown(self, rows: Ints, redactor: Redactor) -> list[SafeText]:
        return shown_ids(take(self._ids, rows), redactor)

    def hides_any(self, rows: Ints, redactor: Redactor) -> bool:
        """Whether any of these rows' IDs is shown as a pseudonym."""
        if redactor.masks("id"):
            return bool(len(rows))
        if not self._run.has_ids and redactor.policy.is_built_in:
            return False
        ids = take(self._ids, rows)
        doubtful = ids.filter(_doubtful(ids, redactor)).to_pylist()
        return any(redactor.policy.pseudonym(each) != each for each in doubtful)

    @cached_property
    def by_id(self) -> Ints:
        """The rows in the order of their IDs, which two files of the same examples share."""
        return (
            pc.sort_indices(self._ids).to_numpy().astype(np.int64)
            if self._run.has_ids
            else np.arange(len(self._ids))
        )

    def find(self, name: str) -> int | None:
        return self.rows_by_name([name]).get(name)

    def rows(self, names: Sequence[str]) -> Ints:
        """The rows of these IDs or pseudonyms, in the order given."""
        found = self.rows_by_name(names)
        if unknown := [name for name in names if name not in found]:
            remedy = "" if self._run.has_ids else "This run has no IDs, so use row numbers, from 1."
            remedy = OF_ANOTHER_KEY if any(KEYED.fullmatch(unkeyed(each)) for each in unknown) else remedy
            raise WorkbenchError("There is no example with the ID {ids}.", remedy, ids=unknown)
        return np.array([found[name] for name in dict.fromkeys(names)], np.int64)

    def rows_by_name(self, names: Iterable[str]) -> dict[str, int]:
        wanted = {
            name for name in names if name.isprintable() or name == name.encode(errors="ignore").decode()
        }
        rows = np.flatnonzero(to_mask(pc.is_in(self._ids, pa.array(wanted, self._ids.type))))
        found = dict(zip(take(self._ids, rows).to_pylist(), rows.tolist(), strict=True))
        for name in wanted - set(found):
            stand_ins = self._masked if name.startswith(MASKED_PREFIX) else self._pseudonyms
            if (key := unkeyed(name)) in stand_ins:
                found[name] = stand_ins[key]
            elif UNKEYED.fullmatch(key) and key in self._already_pseudonyms:
                found[name] = self._already_pseudonyms[key]
        return found

    @cached_property
    def _masked(self) -> dict[str, int]:
        """Each row by its ID's stand-in, so that one is understood whichever settings it was shown under."""
        return {masked_key(each): row for row, each in enumerate(self._ids.to_pylist())}

    @cached_property
    def _pseudonyms(self) -> dict[str, int]:
        rows = np.flatnonzero(to_mask(pc.match_substring_regex(self._ids, MAY_BE_SENSITIVE_NAME)))
        return dict(zip(map(review_key, take(self._ids, rows).to_pylist()), rows.tolist(), strict=True))

    @cached_property
    def _already_pseudonyms(self) -> dict[str, int]:
        """The run may itself be an export, whose pseudonyms can be typed in either form."""
        rows = np.flatnonzero(to_mask(pc.match_substring_regex(self._ids, MAY_BE_PSEUDONYM)))
        return dict(zip(map(unkeyed, take(self._ids, rows).to_pylist()), rows.tolist(), strict=True))

    def keys(self, rows: Ints) -> list[str]:
        """What the review file calls these examples. Stored reviews depend on every detail of this."""
        if self._run.has_ids:
            ids = zip(rows.tolist(), take(self._ids, rows).to_pylist(), strict=True)
            return [self.stored.get(row) or self._new_key(each) for row, each in ids]
        return [self.stored.get(row) or self._content_keys[row] for row in rows.tolist()]

    def _new_key(self, name: str) -> str:
        if len(self._run.columns["id"].sources) > 1:
            return masked_key(name)  # A key of several columns may hold an example's text.
        if (key := review_key(name)) != name or self.policy is None:
            return key
        is_hidden = self.policy.rules.masks("id") or self.policy.pseudonym(name) != keyed(name)
        return masked_key(name) if is_hidden else name

    def rows_by_key(self, keys: Iterable[str]) -> dict[str, int]:
        if not (wanted := set(keys)):
            return {}
        found = self.rows_by_name(wanted) if self._run.has_ids else self._rows_by_content(wanted)
        lost = {key for key in wanted - set(found) if key.startswith("#")}
        for earlier, ids in self._other_readings if lost else ():
            is_alike = not self._run.has_ids and _same_values(earlier._content, self._content)
            if lost and not earlier._run.has_ids and not is_alike:
                names = {key: ids.strings[row].as_py() for key, row in earlier._rows_by_content(lost).items()}
                rows = self.rows_by_name(names.values())
                found |= {key: rows[name] for key, name in names.items() if name in rows}
                lost -= set(names)
        return found

    def _rows_by_content(self, wanted: set[str]) -> dict[str, int]:
        return {key: row for row, key in enumerate(self._content_keys) if key in wanted}

    @cached_property
    def _as_named(self) -> list[tuple["Identity", Column]]:
        """The same examples as earlier releases read them, each with the IDs that its rows have now."""
        found = []
        for columns, ids in self._run.as_named():
            run = replace(
                self._run, columns=columns, has_ids=columns["id"].name != ROW_NUMBER, as_named=tuple
            )
            found.append((Identity(run), ids))
        return found

    @cached_property
    def _other_readings(self) -> list[tuple["Identity", Column]]:
        """Where gold and the predictions both come with the text, it is taken from whichever file is named first."""
        truth, texts, found = self._truth, self._present("text"), list(self._as_named)
        if texts and not self._run.has_ids and any(each.file != truth.file for each in self._present("pred")):
            other = Identity(self._run)
            other._content = [truth] if self._is_content(texts[0]) else [truth, *texts]
            found.append((other, self._run.columns["id"]))
        return found

    def fingerprints(self, rows: Ints) -> list[str]:
        """Hashes with colons between: of the example, of a side file's text, and of what tells twins apart."""
        text = [column.take(rows) for column in self._present("text") if not self._is_content(column)]
        place = (
            []
            if self._run.has_ids
            else [column.take(rows) for column in (self._run.columns["id"], *self._beside)]
        )
        parts = self._cores(rows), *(_digests(each) if each else [""] * len(rows) for each in (text, place))
        return [":".join(each).rstrip(":") for each in zip(*parts, strict=True)]

    def has_changed(self, row: int, before: str, now: str) -> bool:
        """Whether the example is another than it was, and not merely read in a better way."""
        if not self._differs(row, before, now):
            return False
        for earlier, ids in self._other_readings:
            place = pc.index(ids.strings, self._ids[row].as_py()).as_py()
            if place >= 0 and not earlier._differs(place, before, earlier.fingerprints(np.array([place]))[0]):
                return False
        return True

    def _differs(self, row: int, before: str, now: str) -> bool:
        """A part that either fingerprint lacks says nothing. Nor does the place of an example without a other."""
        differs = [bool(a and b and a != b) for a, b in zip(before.split(":"), now.split(":"), strict=False)]
        return any(differs[:2]) or (
            any(differs[2:]) and self._content_keys[row].rpartition(".")[0] in self._twins
        )

    @cached_property
    def _twins(self) -> set[str]:
        return {key.removesuffix(".2") for key in self._content_keys if key.endswith(".2")}

    def _is_content(self, column: Column) -> bool:
        return any(column is each for each in self._content)

    def _cores(self, rows: Ints) -> list[str]:
        roles = self._present("gold", "reference", "pred", "hypothesis")
        return _digests([column.take(rows) for column in [*self._content, *roles]])

    def digest(self) -> str:
        """The SHA-256 of the file of predictions. Without one that is as it was read, a hash of its examples."""
        run = self._run
        if run.path is None or not run.path.is_file() or stamp_of(run.inputs) != run.stamp:
            return hashlib.sha256(self.content_hash().encode()).hexdigest() + " (of up to 1,000 examples)"
        with run.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def content_hash(self) -> str:
        """Stands in for the path of a run that has none."""
        if self._as_named:
            return self._as_named[0][0].content_hash()
        sample = np.unique(np.linspace(0, len(self._run) - 1, 1000).astype(np.int64))
        keys = (
            Identity(self._run).keys(sample) if self._run.has_ids else self.keys(sample)
        )  # under no settings
        return f"{len(self._run)}:" + "".join(keys + self._cores(sample))

    def _present(self, *roles: str) -> list[Column]:
        return [self._run.columns[role] for role in roles if role in self._run.columns]

    @cached_property
    def _content(self) -> list[Column]:
        """What makes an example the one it is. A text from a side file is left out, as it may come and go."""
        truth = self._truth
        text = [column for column in self._present("text") if column.file == truth.file]
        is_prose = text or "reference" in self._run.columns
        if is_prose or self._run.has_ids:
            return [truth, *text]
        # Predictions in a file of their own go by the line of the gold file, and may be made again.
        outputs = self._present("pred", "score", "confidence", "probs", "logits")
        return [truth, *(column for column in outputs if column.file == truth.file), *self._beside]

    @property
    def _truth(self) -> Column:
        return self._present("gold", "reference", "text", "grade", "id")[0]

    @property
    def _beside(self) -> list[Column]:
        return [column for column in self._run.columns.metadata if column.file == self._truth.file]

    @cached_property
    def _content_keys(self) -> list[str]:
        seen: Counter[str] = Counter()
        keys = []
        for digest in _digests(self._content):
            seen[digest] += 1
            keys.append(f"#{digest}.{seen[digest]}")
        return keys


def shown_ids(ids: pa.ChunkedArray, redactor: Redactor) -> list[SafeText]:
    if redactor.masks("id"):
        return [SafeText(masked(each)) for each in ids.to_pylist()]
    if len(ids) < _WORTH_FILTERING:
        return list(map(redactor.name, ids.to_pylist()))
    doubtful = _doubtful(ids, redactor)
    return [
        redactor.name(each) if doubt else SafeText(each)
        for each, doubt in zip(ids.to_pylist(), doubtful, strict=True)
    ]


def _doubtful(ids: pa.ChunkedArray, redactor: Redactor) -> Mask:
    filters = redactor.policy.name_filters()
    return np.asarray(np.any([to_mask(pc.match_substring_regex(ids, each)) for each in filters], axis=0))


def _same_values(ours: Sequence[Column], theirs: Sequence[Column]) -> bool:
    return [id(each.values) for each in ours] == [id(each.values) for each in theirs]


def _digests(columns: Sequence[Column]) -> list[str]:
    parts = [pc.utf8_trim_whitespace(column.strings).cast(pa.large_binary()) for column in columns]
    joined = pc.binary_join_element_wise(*parts, pa.scalar(b"\x1f", pa.large_binary()))
    return [hashlib.blake2b(each, digest_size=10).hexdigest() for each in joined.to_pylist()]
