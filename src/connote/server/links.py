"""How a sentence gets from one concept to the other, for the page's picture."""

from dataclasses import dataclass

import regex

from connote.concepts.pair import Pair, forms


@dataclass(frozen=True)
class Link:
    # The sentence in five parts: before, a concept, between, the other concept, after.
    parts: tuple[str, ...]
    # Whether the pair's second concept comes first.
    is_reversed: bool


def find_link(pair: Pair, sentence: str) -> Link | None:
    """Between the nearest uses of the two concepts."""
    firsts, seconds = (_uses(concept, sentence) for concept in (pair.first, pair.second))
    options = [(one, other, False) for one in firsts for other in seconds]
    options += [(other, one, True) for one in firsts for other in seconds]
    apart = [option for option in options if option[0][1] <= option[1][0]]
    if not apart:
        return None
    left, right, is_reversed = min(apart, key=lambda option: option[1][0] - option[0][1])
    starts = (0, *left, *right)
    ends = (*starts[1:], len(sentence))
    return Link(tuple(sentence[a:b] for a, b in zip(starts, ends, strict=True)), is_reversed)


def _uses(concept: str, sentence: str) -> list[tuple[int, int]]:
    spellings = "|".join(r"[\W_]+".join(map(regex.escape, form)) for form in forms(concept))
    return [use.span() for use in regex.finditer(rf"(?fi)(?<!\w)(?:{spellings})(?!\w)", sentence)]
