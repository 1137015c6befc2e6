"""An index of short stretches of characters, which proposes the texts that may be near another."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from workbench.arrays import Ints

_MIX = np.uint32(0x9E3779B1)
_HASH_BITS = 22
_ZONES = 16  # a text is looked up by its rarest gram in each of at most this many stretches
_MOST_HOLDERS = 1000  # read for one gram: those nearest in length
_MOST_CANDIDATES = 200  # for one text: those with the closest sketches


def batches(sizes: Ints, most: int) -> Iterator[tuple[int, int]]:
    """Consecutive ranges whose sizes add up to about `most`."""
    starts = np.flatnonzero(np.diff(np.cumsum(sizes) // most, prepend=-1))
    return pairwise([*starts.tolist(), len(sizes)])


class Grams:
    """The hash of the gram at each position of some texts, and a sketch of each text."""

    def __init__(self, texts: list[str], size: int) -> None:
        # With padding, a text's ends make grams too, so that one edit cannot spoil all those of a short text.
        padding = "\0" * (size - 1)
        characters = np.frombuffer(padding.join(["", *texts, ""]).encode("utf-32-le"), "<u4")
        self.size = size
        self.lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        self.counts = self.lengths + size - 1
        self.owners = np.repeat(np.arange(len(texts), dtype=np.int32), self.counts)
        hashes = np.zeros(len(self.owners), np.uint32)
        for offset in range(size):
            hashes += characters[offset : offset + len(hashes)]
            hashes *= _MIX
            if offset == 1:
                pairs = hashes >> 24
        self.hashes = hashes >> (32 - _HASH_BITS)
        # 256 bits: which pairs of neighbouring characters the text holds.
        bits = np.zeros(len(texts) * 256, bool)
        bits[self.owners.astype(np.int64) * 256 + pairs] = True
        self.sketches = np.packbits(bits).view(np.uint64).reshape(-1, 4)


class GramIndex:
    """An index of the grams of texts, which come in order of length."""

    def __init__(self, known: Grams) -> None:
        self._lengths, self._sketches = known.lengths, known.sketches
        self._frequency = np.bincount(known.hashes, minlength=1 << _HASH_BITS).astype(np.int32)
        self._keys = known.hashes.astype(np.int64) << 32 | known.owners
        self._keys.sort()
        self._holders = self._keys.astype(np.int32)

    def candidates(self, texts: Grams, least: float) -> tuple[Ints, Ints]:
        """Pairs that share a rare gram, have lengths within the share `least`, and have close sketches."""
        asking, found = self._sharing(texts, least)
        different = np.bitwise_count(texts.sketches.take(asking, axis=0) ^ self._sketches.take(found, axis=0))
        distances = different[:, 0].astype(np.int16) + different[:, 1] + different[:, 2] + different[:, 3]
        # A character that is added or dropped changes about two pairs; fewer when it goes with its whole word.
        edits = texts.lengths * 2 * (1 - least) / (1 + least)
        close = np.flatnonzero(distances <= (2 * edits + 4).clip(max=256).astype(np.int16)[asking])
        keys = np.sort(asking[close] << 41 | distances[close].astype(np.int64) << 32 | found[close])
        keys = keys[np.diff(keys, prepend=-1) > 0]
        asking = keys >> 41
        kept = np.arange(len(keys)) - np.searchsorted(asking, asking) < _MOST_CANDIDATES
        return asking[kept], keys[kept] & 0xFFFFFFFF

    def _sharing(self, texts: Grams, least: float) -> tuple[Ints, Ints]:
        places = self._rarest(texts)
        owners, grams = texts.owners[places].astype(np.int64), texts.hashes[places].astype(np.int64) << 32
        low, middle, high = (
            np.searchsorted(self._keys, grams | np.searchsorted(self._lengths, texts.lengths * scale)[owners])
            for scale in (least, 1, 1 / least)
        )
        sizes = (high - low).clip(max=_MOST_HOLDERS)
        starts = (middle - sizes // 2).clip(low, high - sizes)
        entries = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())
        return np.repeat(owners, sizes), self._holders[entries]

    def _rarest(self, texts: Grams) -> Ints:
        """The position of the rarest known gram in each zone. Edits would have to spoil every one."""
        zones = (texts.counts // texts.size).clip(3, _ZONES)
        owners = np.repeat(np.arange(len(zones)), zones)
        numbers = np.arange(len(owners)) - (np.cumsum(zones) - zones)[owners]
        starts = (np.cumsum(texts.counts) - texts.counts)[owners] + numbers * texts.counts[owners] // zones[
            owners
        ]
        frequency = self._frequency[texts.hashes].astype(np.int64)
        frequency[frequency == 0] = len(self._keys) + 1
        return np.asarray(
            np.minimum.reduceat(frequency << 32 | np.arange(len(frequency)), starts) & 0xFFFFFFFF
        )
