"""`explain`: MoREE from two concepts to a set of sentences."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from connote.concepts.corpus import Corpus, added_corpora, candidate_pool
from connote.concepts.generator import Generator, Prompt
from connote.concepts.pair import Pair
from connote.concepts.retriever import ContextSets, Retriever
from connote.concepts.selection import Candidate, select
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
        corpus: str | Path | Sequence[str | Path] | None = None,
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
            Corpus.open(name) for name in (added_corpora() if names is None else names)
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
        cases = [_Case(pair, sets) for pair, sets in zip(checked, context_sets, strict=True)]
        found = self._generator.candidates([case.prompt for case in cases], self._n)
        return [self._explanation(case, some) for case, some in zip(cases, found, strict=True)]

    def _explanation(self, case: "_Case", candidates: Sequence[Candidate]) -> Explanation:
        chosen = select(candidates, self._n, self._whole, self._seed)
        if len(chosen) < self._n:
            first, second = case.pair.first, case.pair.second
            logger.warning("Only %d sentences use both %r and %r", len(chosen), first, second)
        return Explanation(tuple(case.sentence(candidate, self._whole) for candidate in chosen))


class _Case:
    """A pair and its contexts in the model's terms, and the way back to the user's."""

    def __init__(self, pair: Pair, context_sets: ContextSets) -> None:
        self.pair, self._context_sets = pair, context_sets
        contexts = [context for contexts in context_sets for context in contexts]
        self._stand_ins = StandIns([pair.first, pair.second, *contexts], keep_placeholders=True)
        hide = self._stand_ins.hide
        self.prompt = Prompt(
            Pair(hide(pair.first), hide(pair.second)),
            [[*map(hide, contexts)] for contexts in context_sets],
        )

    def sentence(self, candidate: Candidate, whole: bool) -> Sentence:
        text = self._stand_ins.restore(candidate.text)
        if whole:
            text = capitalised(text) + ("." if text[-1].isalnum() else "")
        for concept in (self.pair.first, self.pair.second):
            if not concept.islower() and not lemmas(concept.lower()):
                # A name keeps its capitals, which the model often drops.
                name = re.compile(rf"(?<!\w){re.escape(concept)}(?!\w)", re.IGNORECASE)
                text = concept.join(name.split(text))
        return Sentence(text, candidate.expert, tuple(self._context_sets[candidate.expert]))
