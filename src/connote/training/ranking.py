"""Losses that compare summaries of one dialogue: the model's own candidates, and swapped speakers.

The first follows BRIO (Liu et al. 2022) and SLiC (Zhao et al. 2023).
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
import torch

from connote.metrics.rouge import summary_rouge
from connote.summary.writing import BEAM

CANDIDATE_BEAM = replace(BEAM, width=6, keep=6)
# In nats: the true summary should be about 150 times as likely as the swapped one.
_SWAP_MARGIN = 5.0


def graded(candidates: Sequence[str], references: Sequence[str]) -> dict[str, float]:
    """The best, the middle and the worst candidate, each with its mean ROUGE from 0 to 1."""
    grades = {}
    for text in candidates:
        measures = summary_rouge([text], [references])
        grades[text] = sum(measures[f"ROUGE-{kind}"].of(np.ones(1)) for kind in "12L") / 300
    ranked = sorted(grades.items(), key=lambda item: -item[1])
    return dict(ranked[at] for at in (0, len(ranked) // 2, -1))


def with_speakers_swapped(summary: str, speakers: Sequence[str]) -> str | None:
    """Two speakers change places, unless the summary says the same of both."""
    named = [name for name in speakers if re.search(rf"(?<!\w){re.escape(name)}(?!\w)", summary)]
    pair = list(dict.fromkeys([*named, *speakers]))[:2]
    if not named or len(pair) < 2:
        return None
    either = "|".join(map(re.escape, sorted(pair, key=len, reverse=True)))
    if re.search(rf"(?:{either})(?:,| and| &) (?:{either})", summary):
        return None
    return re.sub(rf"(?<!\w)(?:{either})(?!\w)", lambda name: pair[name[0] == pair[0]], summary)


def ranking_loss(
    losses: torch.Tensor, lengths: Sequence[int], grades: Sequence[float]
) -> torch.Tensor:
    """In beam search, a better candidate should lead a worse one by the gap in their grades."""
    size = losses.new_tensor(lengths)
    # Beam search's score, rescaled so that it is about the mean log-probability of a token.
    scores = -losses / size.mean() / (size / size.mean()) ** BEAM.length_penalty
    shortfalls = [
        (grades[better] - grades[worse] - scores[better] + scores[worse]).relu()
        for better, worse in combinations(range(len(grades)), 2)
        if grades[better] > grades[worse]
    ]
    return sum(shortfalls, losses.new_zeros(()))


def swap_loss(true_loss: torch.Tensor, swapped_loss: torch.Tensor, length: int) -> torch.Tensor:
    return (_SWAP_MARGIN - swapped_loss + true_loss).relu() / length
