"""The turns that support a summary's sentence."""

from collections.abc import Sequence

from connote.runtime.engine import Encoder
from connote.summary.script import Line

_MOST_TURNS = 3
# A turn counts when its cosine is this near the best one's.
_MARGIN = 0.1


def supporting_turns(
    encoder: Encoder, passages: Sequence[tuple[Sequence[Line], Sequence[str]]]
) -> list[list[tuple[int, ...]]]:
    """For each passage's sentences, the turns among its lines that are closest in meaning."""
    vectors = encoder.embed(
        [str(text) for lines, sentences in passages for text in (*lines, *sentences)]
    )
    found, start = [], 0
    for lines, sentences in passages:
        middle, end = start + len(lines), start + len(lines) + len(sentences)
        turns = []
        for cosines in vectors[middle:end] @ vectors[start:middle].T:
            nearest = cosines.argsort()[::-1][:_MOST_TURNS]
            near = {lines[at].turn for at in nearest if cosines[at] >= cosines.max() - _MARGIN}
            turns.append(tuple(sorted(near)))
        found.append(turns)
        start = end
    return found
