"""Choosing a set of sentences that are each likely and unlike each other."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from connote.concepts.style import is_whole_sentence
from connote.datasets.dimongen import MOST_SIMILAR, Vectors
from connote.defaults import SENTENCES
from connote.text.sentences import split_sentences
from connote.text.words import content_words, split_words

# In units of a token's mean log-probability.
_OVERLAP_COST = 2.0
_SAME_EXPERT_COST = 0.15
_FRAGMENT_COST = 0.4
_REPETITION_COST = 0.5
_MALFORMED_COST = 2.0
# Further down the ranking, what is new is mostly nonsense.
_PLAUSIBLE_RANKS = 10


@dataclass(frozen=True)
class Candidate:
    text: str
    expert: int
    log_probability: float

    @cached_property
    def grams(self) -> set[tuple[str, ...]]:
        words = split_words(self.text)
        return {*zip(content_words(self.text)), *pairwise(words)}


def select(candidates: Sequence[Candidate], n: int, whole: bool) -> list[Candidate]:
    left = {candidate: _quality(candidate, whole) for candidate in distinct(candidates)}
    chosen: list[Candidate] = []
    while left and len(chosen) < n:
        best = max(left, key=lambda candidate: left[candidate] - _likeness(candidate, chosen))
        del left[best]
        chosen.append(best)
    return chosen


def select_relations(
    candidates: Sequence[Candidate], n: int, whole: bool, embed: Callable[[list[str]], Vectors]
) -> list[Candidate]:
    """Past the first three, a sentence must differ in meaning as DimonGen's references do."""
    ranked = select(candidates, n if n <= SENTENCES else max(n, _PLAUSIBLE_RANKS), whole)
    if len(ranked) <= SENTENCES:
        return ranked
    vectors, kept = embed([candidate.text for candidate in ranked]), [*range(SENTENCES)]
    for at in range(SENTENCES, len(ranked)):
        if (vectors[kept] @ vectors[at]).max() <= MOST_SIMILAR:
            kept.append(at)
    return [ranked[at] for at in kept[:n]]


def distinct(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Of those with the same words, the likeliest."""
    ranked = sorted(candidates, key=lambda candidate: candidate.log_probability)
    return list({tuple(split_words(candidate.text)): candidate for candidate in ranked}.values())


def _quality(candidate: Candidate, whole: bool) -> float:
    text, words = candidate.text, content_words(candidate.text)
    # Samples may run on into a second sentence, leave a quotation open, or be cut off.
    is_malformed = len(split_sentences(text)) > 1 or text.count('"') % 2 or text[-1].isalnum()
    return (
        candidate.log_probability
        - _MALFORMED_COST * is_malformed
        - _FRAGMENT_COST * (whole and not is_whole_sentence(text))
        - _REPETITION_COST * (len(words) - len(set(words)))
    )


def _likeness(candidate: Candidate, chosen: Sequence[Candidate]) -> float:
    return max(
        (
            _OVERLAP_COST
            * len(candidate.grams & other.grams)
            / max(min(len(candidate.grams), len(other.grams)), 1)
            for other in chosen
        ),
        default=0,
    ) + _SAME_EXPERT_COST * sum(candidate.expert == other.expert for other in chosen)
