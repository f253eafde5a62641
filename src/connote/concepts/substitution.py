"""Topping up a small pool with made-up sentences (MoREE, section 3.2).

A sentence with one of the concepts gets the other in place of the word that is most like it.
"""

import random
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from connote.concepts.corpus import Corpus
from connote.concepts.held_out import HeldOut
from connote.concepts.pair import Pair, forms, places
from connote.concepts.pool import usable
from connote.datasets.rows import sentence_key
from connote.runtime.engine import Array, Encoder
from connote.text.sentences import capitalised
from connote.text.words import FUNCTION_WORDS, inflections, lemmas, split_words

# Three contexts for each of three experts.
FULL_POOL = 9
_DONORS = 60
_WORD = re.compile(r"(?P<article>\b[Aa]n? )?(?<![\w'’-])(?P<word>[A-Za-z]+)(?![\w'’-])")
_PARTS_OF_SPEECH = {"NOUN": "NN", "VERB": "VB", "ADJ": "JJ", "ADV": "RB"}


@dataclass(frozen=True)
class _Swap:
    donor: str
    sentence: str
    word: str
    concept: str


class Substitution:
    def __init__(self) -> None:
        self._model = Encoder.shared("similarity", "embedding")
        self._vectors: dict[str, Array] = {}

    def top_up(
        self,
        pool: Sequence[str],
        corpora: Sequence[Corpus],
        pair: Pair,
        without: Collection[str] = (),
    ) -> list[str]:
        """The made-up sentences that fill `pool`, closest substitution first."""
        if len(pool) >= FULL_POOL:
            return []
        held_out = HeldOut(without)
        swaps = [
            swap
            for kept, missing in ((pair.first, pair.second), (pair.second, pair.first))
            for donor in _donors(corpora, kept)
            if sentence_key(donor) not in held_out and not places(missing, split_words(donor))
            for swap in _swaps(donor, kept, missing)
        ]
        vectors = self._vectors
        if new := sorted({one for s in swaps for one in (s.word, s.concept)} - vectors.keys()):
            vectors.update(zip(new, self._model.embed(new), strict=True))
        best: dict[str, str] = {}
        for swap in sorted(swaps, key=lambda swap: -vectors[swap.word] @ vectors[swap.concept]):
            best.setdefault(swap.donor, swap.sentence)
        return [*islice(usable(best.values(), pair, [*without, *pool]), FULL_POOL - len(pool))]


def _donors(corpora: Sequence[Corpus], concept: str) -> Iterator[str]:
    for corpus in corpora:
        rows = corpus.rows_with(concept)
        yield from (corpus[row] for row in random.Random(0).sample(rows, min(len(rows), _DONORS)))


def _swaps(donor: str, kept: str, missing: str) -> Iterator[_Swap]:
    fixed = FUNCTION_WORDS.union(*forms(kept))
    for match in _WORD.finditer(donor):
        word = match["word"].lower()
        if word in fixed or not (text := _inflected_like(word, missing)):
            continue
        if match["article"]:
            text = f"{'an' if text[0].lower() in 'aeiou' else 'a'} {text}"
        if match.start() == 0 and donor[0].isupper():
            text = capitalised(text)
        yield _Swap(donor, donor[: match.start()] + text + donor[match.end() :], word, missing)


def _inflected_like(word: str, concept: str) -> str | None:
    """The concept in the word's form, or None if they share no part of speech."""
    own = lemmas(concept.lower())
    if not own:
        # A name or a phrase stands in for a noun, as it was typed.
        return concept if "NOUN" in lemmas(word) else None
    for part, prefix in _PARTS_OF_SPEECH.items():
        if part in own and part in lemmas(word):
            base = concept.lower() if concept.lower() in own[part] else own[part][0]
            wanted = inflections(base)
            # Sorted, the singular comes first: the dictionary has "grass" as a plural too.
            for tag, found in sorted(inflections(lemmas(word)[part][0]).items()):
                if tag.startswith(prefix) and word in found and tag in wanted:
                    return wanted[tag][0]
    return None
