"""The turns that support a summary's sentence."""

from collections.abc import Sequence

import numpy as np

from connote.runtime.engine import Array
from connote.summary.script import Line
from connote.text.words import base_forms, content_words

_MOST_LINES = 3
_MEANING_WEIGHT = 0.1
_LEAST_GAIN = 0.03
_STEM_LETTERS = 5


def supporting_turns(sentence: str, lines: Sequence[Line], cosines: Array) -> tuple[int, ...]:
    """The turns that cover most of its rarer words, and among equals the closest in meaning."""
    names = _stems(" ".join(line.utterance.speaker or "" for line in lines))
    words = sorted(_stems(sentence) - names)
    said = [_stems(line.utterance.text) for line in lines]
    holds = np.array([[word in stems for word in words] for stems in said], dtype=bool)
    weights = holds.any(axis=0) / np.maximum(holds.sum(axis=0), 1)
    weights /= weights.sum() or 1
    turns: list[int] = []
    for _ in range(_MOST_LINES):
        gains = holds @ weights + _MEANING_WEIGHT * (cosines - cosines.max())
        best = int(gains.argmax())
        if turns and gains[best] < _LEAST_GAIN:
            break
        turns.append(lines[best].turn)
        weights[holds[best]] = 0
    return tuple(sorted(set(turns)))


def _stems(text: str) -> set[str]:
    return {min(sorted(base_forms(word)), key=len)[:_STEM_LETTERS] for word in content_words(text)}
