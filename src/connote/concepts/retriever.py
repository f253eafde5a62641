"""MoREE's first stage: each retriever expert picks its contexts from a pair's pool."""

from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from connote.concepts.model_input import retriever_input
from connote.concepts.pair import Pair
from connote.runtime.engine import Array, Encoder

CONTEXTS_PER_EXPERT = 3

ContextSets = list[list[str]]


class Retriever:
    def __init__(self, model: str | Path = "retriever") -> None:
        self._model = Encoder.shared(model, "retriever")

    def retrieve(
        self, pairs: Sequence[Pair], pools: Sequence[Sequence[str]], sets: int
    ) -> list[ContextSets]:
        """Give each pair `sets` sets of contexts, one for each generator expert."""
        experts = self._model.source.manifest.experts
        inputs = [
            retriever_input(self._model.vocabulary, expert, pair, sentence)
            for pair, pool in zip(pairs, pools, strict=True)
            for sentence in pool
            for expert in experts
        ]
        logits = self._model.classify(inputs) if inputs else np.zeros((0, 2), np.float32)
        margins = (logits[:, 1] - logits[:, 0]).reshape(-1, len(experts))
        scores = np.split(margins, np.cumsum([len(pool) for pool in pools])[:-1])
        return [draft(pool, score, sets) for pool, score in zip(pools, scores, strict=True)]


def draft(pool: Sequence[str], scores: Array, sets: int) -> ContextSets:
    """Experts take turns at their best remaining sentence, so that no two sets overlap."""
    chosen: ContextSets = [[] for _ in range(sets)]
    remaining = list(range(len(pool)))
    for turn in islice(cycle(range(sets)), min(len(pool), sets * CONTEXTS_PER_EXPERT)):
        best = remaining.pop(int(scores[remaining, turn % scores.shape[1]].argmax()))
        chosen[turn].append(pool[best])
    return chosen
