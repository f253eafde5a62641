"""A pair of concepts, and the word forms that count as a use of each."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import regex

from connote.errors import InputError
from connote.text.words import inflections, lemmas, split_words

MAX_CONCEPT_WORDS = 4
MAX_CONCEPT_CHARACTERS = 60
# A name in any script can pass through the model, but such a common word gives nonsense.
_FOREIGN_WORD = regex.compile(r"(?V1)\b[\p{Ll}--\p{Latin}]{2}")


@dataclass(frozen=True)
class Pair:
    first: str
    second: str

    @classmethod
    def of(cls, first: str, second: str) -> "Pair":
        return cls(_checked(first), _checked(second))

    def is_in(self, sentence: str) -> bool:
        """Whether the sentence uses both concepts, each in words of its own."""
        words = split_words(sentence)
        found = product(places(self.first, words), places(self.second, words))
        return any(one.isdisjoint(other) for one, other in found)


@lru_cache(maxsize=10_000)
def forms(concept: str) -> frozenset[tuple[str, ...]]:
    """Each way to inflect a concept: at its first word ("picks up") or its last ("ice creams")."""
    words = split_words(concept)
    options = [
        _word_forms(word) if place in (0, len(words) - 1) else {word}
        for place, word in enumerate(words)
    ]
    return frozenset(product(*options))


def _word_forms(word: str) -> set[str]:
    bases = {base for found in lemmas(word).values() for base in found}
    if not bases:
        return {word, f"{word}s", f"{word}es"}
    return {word} | {
        form
        for base in ([word] if word in bases else bases)
        for found in inflections(base).values()
        for form in found
    }


def places(concept: str, words: list[str]) -> list[set[int]]:
    """For each use of the concept, the places of its words."""
    size, known = len(split_words(concept)), forms(concept)
    return [
        set(range(start, start + size))
        for start in range(len(words))
        if tuple(words[start : start + size]) in known
    ]


def _checked(concept: str) -> str:
    concept = " ".join(concept.split())
    if len(concept) > MAX_CONCEPT_CHARACTERS or len(split_words(concept)) > MAX_CONCEPT_WORDS:
        raise InputError(
            f"a concept has at most {MAX_CONCEPT_WORDS} words and {MAX_CONCEPT_CHARACTERS} "
            f"characters, and {concept[:30]!r} is longer"
        )
    if not concept.isprintable():
        raise InputError(f"the concept {concept!r} has a character that cannot be printed")
    if not split_words(concept):
        raise InputError(f"a concept needs a word, and {concept!r} has none")
    if _FOREIGN_WORD.search(concept):
        raise InputError(f"the concept {concept!r} is not English; if it is a name, capitalise it")
    return concept
