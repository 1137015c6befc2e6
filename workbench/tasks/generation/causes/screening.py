"""Which sentences the rules of `sentences.py` could change. Most need none of them, and stay in arrays."""

import numpy as np

from workbench.arrays import Ints, Mask, mask_at
from workbench.core.task.diagnosis import UNEXPLAINED
from workbench.core.text.tokens import spread
from workbench.tasks.generation.causes import english, kinds
from workbench.tasks.generation.causes.edit_table import EditTable, numbered
from workbench.tasks.generation.causes.sentences import (
    FARTHEST,
    FEW_UNEXPLAINED,
    LONGEST_LOOP,
    judged_in_sentences,
)
from workbench.tasks.generation.causes.vocabulary import Vocabulary


class Screen:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._identities = vocabulary.coded(lambda w: w.identity)
        self._has_key = vocabulary.where(lambda w: bool(w.key))
        self._carries_sense = vocabulary.where(lambda w: w.carries_sense)
        self._is_value = vocabulary.where(lambda w: w.is_name or w.is_number)
        classes = [[word.form in each for word in vocabulary.words] for each in english.WORD_CLASSES]
        self._classes = np.packbits(np.array(classes, bool), axis=0)[0]
        fillers = {phrase[0] for phrase, plain_after in english.FILLERS.items() if plain_after}
        self._has_plain_sense = vocabulary.where(lambda w: w.form in fillers)

    def judged(self, table: EditTable) -> EditTable:
        """The edits with their kinds in context."""
        chosen = self._needs_rules(table)[table.runs.rows]
        table.kinds[self._chance_small_words(table) & ~chosen[table.run]] = kinds.CODES[UNEXPLAINED]
        return judged_in_sentences(table, chosen)

    def _needs_rules(self, table: EditTable) -> Mask:
        runs, words = table.runs, _Words(table, self._identities)
        ref, hyp = runs.sentences
        is_loose = ~(table.is_of(*kinds.FORMATTING) & table.is_sure & self._has_key[table.first_words])
        is_elsewhere = words.are_faced(is_loose[words.edits]) & self._is_value[words.codes]
        doubted = table.is_of(kinds.OMISSION, kinds.ADDITION)
        doubted |= (
            table.is_of(kinds.FILLER) & self._has_plain_sense[table.first_words] & (table.ref_sizes > 0)
        )
        doubted |= table.is_of(kinds.NAME, kinds.NUMBER) & mask_at(words.edits[is_elsewhere], len(doubted))
        found = (table.per_run(doubted) > 0) | self._may_loop(table) | self._may_have_moved(table, words)
        found |= self._may_be_permuted(table, words, is_loose[words.edits] & self._has_key[words.codes])
        found |= runs.starts[0] - runs.starts[0][np.searchsorted(runs.rows, runs.rows)] > FARTHEST
        return np.asarray(mask_at(runs.rows[found], len(ref)) | (ref.lengths == 0) | (hyp.lengths == 0))

    @staticmethod
    def _may_be_permuted(table: EditTable, words: "_Words", counted: Mask) -> Mask:
        """The runs whose words are all on the other side of such runs."""
        while (lost := counted & ~words.are_faced(counted)).any():
            counted = counted & ~mask_at(words.runs[lost], len(table.runs))[words.runs]
        return mask_at(words.runs[counted], len(table.runs))

    def _may_have_moved(self, table: EditTable, words: "_Words") -> Mask:
        """The runs whose words that are left over are all on the other side."""
        is_spare, size = ~table.is_paired[words.edits], len(table.runs)
        has_sense = mask_at(words.runs[is_spare & self._carries_sense[words.codes]], size)
        has_lost = mask_at(words.runs[is_spare & ~words.are_faced(np.ones_like(is_spare))], size)
        return np.asarray(has_sense & ~has_lost & (table.per_run(table.is_paired & ~table.is_sure) == 0))

    def _may_loop(self, table: EditTable) -> Mask:
        """The runs that add words, of which one comes again within as many words as are added."""
        runs, outputs = table.runs, table.runs.sentences[1]
        added = runs.hyp.lengths - runs.ref.lengths
        sizes, keys = runs.hyp.lengths * (added > 1), self._identities[outputs.codes]
        run = np.repeat(np.arange(len(runs)), sizes)
        at = spread(outputs.offsets[runs.rows] + runs.starts[1], sizes)
        found = np.zeros(len(runs), bool)
        for period in range(1, LONGEST_LOOP + 1):
            at, run = at[added[run] >= period], run[added[run] >= period]
            for other in (at - period, at + period):
                found[run[keys.take(other, mode="clip") == keys[at]]] = True
        return found

    def _chance_small_words(self, table: EditTable) -> Mask:
        """What `sentences._check_in_context` takes back of the function words, which is common enough for arrays."""
        rows, size = table.runs.rows[table.run], len(table.runs.sentences[0])
        is_reworded = np.bincount(rows[table.is_of(UNEXPLAINED)], minlength=size) > FEW_UNEXPLAINED
        is_small, words = table.is_of(kinds.FUNCTION_WORD), table.first_words
        facing = np.append(table.hyp.codes, 0)[table.hyp.offsets[:-1]]
        is_of_a_class = self._classes[words] & self._classes[facing] > 0
        doubts = np.flatnonzero(~table.is_sure)
        run, said = table.run[doubts], np.where(is_small & ~table.is_paired, words, -1)[doubts]
        is_mixed = mask_at(run[1:][(run[1:] == run[:-1]) & (said[1:] != said[:-1])], len(table.runs))
        is_like_for_like = np.where(table.is_paired, is_of_a_class, ~is_mixed[table.run])
        return np.asarray(is_small & ~table.is_sure & is_reworded[rows] & ~is_like_for_like)


class _Words:
    """The words of all edits, the references' first."""

    def __init__(self, table: EditTable, identities: Ints) -> None:
        self.codes = np.concatenate([table.ref.codes, table.hyp.codes])
        self.edits = np.concatenate([table.ref.owners, table.hyp.owners])
        self.runs = table.run[self.edits]
        terms, _ = numbered(table.runs.rows[self.runs] * len(identities) + identities[self.codes])
        self._terms = 2 * terms + (np.arange(len(terms)) >= len(table.ref.codes))

    def are_faced(self, among: Mask) -> Mask:
        """Which words are among these on the other side of their sentence."""
        return np.asarray(mask_at(self._terms[among], 2 * len(among))[self._terms ^ 1])
