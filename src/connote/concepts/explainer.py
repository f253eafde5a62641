"""`explain`: MoREE from two concepts to a set of sentences."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from connote.concepts.corpus import Corpus, added_corpora, candidate_pool
from connote.concepts.generator import Generator
from connote.concepts.pair import Pair
from connote.concepts.retriever import ContextSets, Retriever
from connote.concepts.selection import select
from connote.defaults import MOST_SENTENCES, SEED, SENTENCES, STYLES
from connote.errors import InputError
from connote.text.sentences import capitalised
from connote.text.stand_ins import StandIns
from connote.text.words import lemmas

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Sentence:
    text: str
    expert: int
    contexts: tuple[str, ...]


@dataclass(frozen=True)
class Explanation:
    sentences: tuple[Sentence, ...]


class Explainer:
    """Keeps both stages and the corpora loaded. With no `corpus`, it uses every added one."""

    def __init__(
        self,
        model: str | Path = "generator",
        *,
        n: int = SENTENCES,
        corpus: str | Path | Sequence[str | Path | Corpus] | None = None,
        style: str = STYLES[0],
        seed: int = SEED,
        retriever: str | Path = "retriever",
    ) -> None:
        if not 1 <= n <= MOST_SENTENCES:
            raise InputError(f"n must be from 1 to {MOST_SENTENCES}, not {n}")
        if style not in STYLES:
            raise InputError(f"unknown style {style!r}: use {' or '.join(STYLES)}")
        self._n, self._seed, self._whole = n, seed, style == "sentence"
        self._generator, self._retriever = Generator(model, self._whole), Retriever(retriever)
        names = [corpus] if isinstance(corpus, str | Path) else corpus
        self._corpora = [
            name if isinstance(name, Corpus) else Corpus.open(name)
            for name in (added_corpora() if names is None else names)
        ]

    @property
    def has_corpus(self) -> bool:
        return bool(self._corpora)

    def explain(self, first: str, second: str) -> Explanation:
        return self.explain_many([(first, second)])[0]

    def explain_many(self, pairs: Sequence[Pair | tuple[str, str]]) -> list[Explanation]:
        checked = [pair if isinstance(pair, Pair) else Pair.of(*pair) for pair in pairs]
        if not checked:
            return []
        pools = [candidate_pool(self._corpora, pair) for pair in checked]
        context_sets = self._retriever.retrieve(checked, pools, len(self._generator.experts))
        return [*map(self._explanation, checked, context_sets)]

    def _explanation(self, pair: Pair, context_sets: ContextSets) -> Explanation:
        typed = [pair.first, pair.second, *(text for contexts in context_sets for text in contexts)]
        stand_ins = StandIns(typed, keep_placeholders=True)
        candidates = self._generator.candidates(
            Pair(stand_ins.hide(pair.first), stand_ins.hide(pair.second)),
            [[*map(stand_ins.hide, contexts)] for contexts in context_sets],
            self._n,
            self._seed,
        )
        chosen = select(candidates, self._n, self._whole)
        if len(chosen) < self._n:
            logger.warning(
                "Only %d sentences use both %r and %r", len(chosen), pair.first, pair.second
            )
        return Explanation(
            tuple(
                Sentence(
                    self._finished(stand_ins.restore(candidate.text), pair),
                    candidate.expert,
                    tuple(context_sets[candidate.expert]),
                )
                for candidate in chosen
            )
        )

    def _finished(self, text: str, pair: Pair) -> str:
        if self._whole:
            text = capitalised(text) + ("." if text[-1].isalnum() else "")
        for concept in (pair.first, pair.second):
            if not concept.islower() and not lemmas(concept.lower()):
                # A name keeps its capitals, which the model often drops.
                name = re.compile(rf"(?<!\w){re.escape(concept)}(?!\w)", re.IGNORECASE)
                text = concept.join(name.split(text))
        return text
