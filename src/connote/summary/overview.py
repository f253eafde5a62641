"""The overall summary: the chapters' most telling sentences, in their order."""

import math
from collections.abc import Callable, Sequence

import numpy as np
import regex

from connote.runtime.engine import Array, unit_rows

_DECISION = regex.compile(r"(?i)\b(?:decid|agree[sd]?\b|conclu|settle|chose|choose|approv|cancel)")
_DECISION_BONUS = 0.15
_ENDING_SHARE = 1 / 3
_REDUNDANCY = 0.5
_WORDS_A_DOUBLING = 25
_LENGTH_FACTORS = {"short": 0.5, "auto": 1.0, "long": 2.5}


def word_budget(chapters: int, length: str) -> float:
    if chapters == 1:
        return _WORDS_A_DOUBLING if length == "short" else math.inf
    return _LENGTH_FACTORS[length] * _WORDS_A_DOUBLING * (1 + math.log2(chapters))


def choose_sentences(
    texts: Sequence[str],
    speakers: Sequence[str],
    embed: Callable[[list[str]], Array],
    budget: float,
    ending: int = 0,
) -> list[int]:
    """Sentences near the centre of them all, less what the chosen ones already say.

    The last `ending` sentences tell how it ended, and have first claim on a part of the budget.
    """
    words = np.array([len(text.split()) for text in texts])
    if words.sum() <= budget:
        return list(range(len(texts)))
    # With their names in, sentences that only list the speakers would be the central ones.
    names = regex.compile(r"(?i)(?:\bthe )?(?<!\w)\L<speakers>(?!\w),? ?", speakers=speakers)
    vectors = embed([names.sub("", text) if speakers else text for text in texts])
    decides = np.array([bool(_DECISION.search(text)) for text in texts])
    merit = vectors @ unit_rows(vectors.sum(axis=0)) + _DECISION_BONUS * decides
    last = len(texts) - ending + np.argsort(-merit[len(texts) - ending :])
    merit[last[words[last].cumsum() <= _ENDING_SHARE * budget]] += 1 + np.ptp(merit)
    overlap = np.zeros(len(texts))
    chosen: list[int] = []
    is_open = np.ones(len(texts), dtype=bool)
    while is_open.any():
        best = int(np.where(is_open, merit - _REDUNDANCY * overlap, -np.inf).argmax())
        chosen.append(best)
        overlap = np.maximum(overlap, vectors @ vectors[best])
        is_open &= (words <= budget - words[chosen].sum()) & (overlap < 0.9)
        is_open[best] = False
    return sorted(chosen)
