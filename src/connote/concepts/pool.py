"""A pair's candidate pool: the corpus sentences that the retriever chooses among."""

import random
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice

from connote.concepts.corpus import Corpus
from connote.concepts.held_out import HeldOut
from connote.concepts.offensive import is_offensive
from connote.concepts.pair import Pair
from connote.datasets.rows import sentence_key

POOL_SIZE = 24


def candidate_pool(
    corpora: Sequence[Corpus], pair: Pair, without: Collection[str] = ()
) -> list[str]:
    """A repeatable sample of the distinct sentences that use both concepts."""
    found = [
        (corpus, row) for corpus in corpora for row in corpus.rows_with(pair.first, pair.second)
    ]
    random.Random(0).shuffle(found)
    return [*islice(usable((corpus[row] for corpus, row in found), pair, without), POOL_SIZE)]


def usable(sentences: Iterable[str], pair: Pair, without: Collection[str]) -> Iterator[str]:
    held_out, seen = HeldOut(without), set()
    for sentence in sentences:
        if (key := sentence_key(sentence)) in seen or key in held_out:
            continue
        if pair.is_in(sentence) and not is_offensive(sentence, pair):
            seen.add(key)
            yield sentence
