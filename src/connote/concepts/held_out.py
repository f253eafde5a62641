"""References that must not be retrieved, lest a model be scored on what it has just read."""

from collections import defaultdict
from collections.abc import Collection

from connote.datasets.rows import sentence_key
from connote.text.sentences import split_sentences

# In letters. A shorter reference is part of many sentences by chance, so it must match one whole.
_LEAST_QUOTATION = 16


class HeldOut:
    def __init__(self, references: Collection[str]) -> None:
        # The index holds single sentences, so a longer reference would leak by its parts.
        parts = [part for text in references for part in split_sentences(text)]
        self._keys = {*map(sentence_key, [*references, *parts])}
        self._by_opening = defaultdict(list)
        for key in self._keys:
            self._by_opening[key[:_LEAST_QUOTATION]].append(key)

    def __contains__(self, key: str) -> bool:
        """Whether the sentence with this key is a reference, or has one inside it."""
        starts = range(len(key) - _LEAST_QUOTATION + 1) if self._keys else ()
        return key in self._keys or any(
            key.startswith(reference, at)
            for at in starts
            for reference in self._by_opening.get(key[at : at + _LEAST_QUOTATION], ())
        )
