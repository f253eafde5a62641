"""`explain`: MoREE from two concepts to a set of sentences."""

import logging
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from connote.concepts.corpus import Corpus, CorpusSource, default_corpora
from connote.concepts.generator import Generator
from connote.concepts.pair import Pair
from connote.concepts.pool import candidate_pool
from connote.concepts.retriever import ContextSets, Retriever
from connote.concepts.selection import select_relations
from connote.concepts.substitution import Substitution
from connote.defaults import DECODINGS, MOST_SENTENCES, SEED, SENTENCES, STYLES
from connote.errors import InputError
from connote.runtime.engine import Encoder
from connote.text.sentences import capitalised
from connote.text.stand_ins import StandIns
from connote.text.words import content_words, lemmas

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Sentence:
    text: str
    expert: int
    contexts: tuple[str, ...]
    # The contexts that no corpus holds, since word substitution made them.
    made_up: tuple[str, ...] = ()


@dataclass(frozen=True)
class Explanation:
    sentences: tuple[Sentence, ...]


class Explainer:
    """Keeps both stages and the corpora loaded. With no `corpus`, it uses all but private ones."""

    def __init__(
        self,
        model: str | Path = "generator",
        *,
        n: int = SENTENCES,
        corpus: CorpusSource | Sequence[CorpusSource | Corpus] | None = None,
        style: str = STYLES[0],
        seed: int = SEED,
        retriever: str | Path = "retriever",
        decoding: str = DECODINGS[0],
        top_up: bool | None = None,
    ) -> None:
        if not 1 <= n <= MOST_SENTENCES:
            raise InputError(f"n must be from 1 to {MOST_SENTENCES}, not {n}")
        if style not in STYLES:
            raise InputError(f"unknown style {style!r}: use {' or '.join(STYLES)}")
        if decoding not in DECODINGS:
            raise InputError(f"unknown decoding {decoding!r}: use {' or '.join(DECODINGS)}")
        self._plain = decoding == "plain"
        self._n, self._seed, self._whole = n, seed, style == "sentence"
        self._generator, self._retriever = Generator(model, self._whole), Retriever(retriever)
        self._similarity = Encoder.shared("similarity", "embedding")
        names = [corpus] if isinstance(corpus, CorpusSource) else corpus
        self._corpora = default_corpora() if names is None else [*map(Corpus.open, names)]
        top_up = self._generator.trained_with_top_up if top_up is None else top_up
        self._substitution = Substitution() if top_up else None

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
        made_up = [
            self._substitution.top_up(pool, self._corpora, pair) if self._substitution else []
            for pair, pool in zip(checked, pools, strict=True)
        ]
        pools = [pool + more for pool, more in zip(pools, made_up, strict=True)]
        context_sets = self._retriever.retrieve(checked, pools, len(self._generator.experts))
        return [*map(self.explain_from, checked, context_sets, made_up)]

    def explain_from(
        self, pair: Pair, context_sets: ContextSets, made_up: Collection[str] = ()
    ) -> Explanation:
        """The second stage alone, given each expert's contexts."""
        self._notice_unknown(pair)
        typed = [pair.first, pair.second, *(text for contexts in context_sets for text in contexts)]
        stand_ins = StandIns(typed, keep_placeholders=True)
        hidden = Pair(stand_ins.hide(pair.first), stand_ins.hide(pair.second))
        hidden_sets = [[*map(stand_ins.hide, contexts)] for contexts in context_sets]
        if self._plain:
            chosen = self._generator.likeliest(hidden, hidden_sets)[: self._n]
            reason = "plain decoding gives one for each expert at most"
        else:
            candidates = self._generator.candidates(hidden, hidden_sets, self._n, self._seed)
            chosen = select_relations(candidates, self._n, self._whole, self._similarity.embed)
            reason = "the model found no other way to relate them"
        if len(chosen) < self._n:
            counts = f"Only {len(chosen)} of {self._n} sentences"
            logger.warning("%s on %r and %r: %s", counts, pair.first, pair.second, reason)
        return Explanation(
            tuple(
                Sentence(
                    self._finished(stand_ins.restore(candidate.text), pair),
                    candidate.expert,
                    tuple(context_sets[candidate.expert]),
                    tuple(text for text in context_sets[candidate.expert] if text in made_up),
                )
                for candidate in chosen
            )
        )

    def _notice_unknown(self, pair: Pair) -> None:
        for concept in dict.fromkeys((pair.first, pair.second)):
            is_name = any(map(str.isupper, concept))
            words = (word for word in content_words(concept) if not word.isdigit())
            if not is_name and not all(map(self._generator.knows, words)):
                logger.warning("%r is rare or not English, so the model may misuse it", concept)

    def _finished(self, text: str, pair: Pair) -> str:
        if self._whole:
            text = capitalised(text) + ("." if text[-1].isalnum() else "")
        for concept in (pair.first, pair.second):
            if not concept.islower() and not lemmas(concept.lower()):
                # A name keeps its capitals, which the model often drops.
                name = re.compile(rf"(?<!\w){re.escape(concept)}(?!\w)", re.IGNORECASE)
                text = concept.join(name.split(text))
        return text
