"""The seven measures of DimonGen's Table 2. Tokens are white-space pieces, with case kept."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from connote.metrics.intervals import Measure, Weights, mean_of

Sets = Sequence[Sequence[str]]

_ORDER = 4
_ROUGE_BETA = 1.2


def dimongen_measures(concepts: Sets, candidates: Sets, references: Sets) -> dict[str, Measure]:
    """BLEU-4 and ROUGE-L score each pair's best candidate by BLEU, which is an oracle's choice."""
    best = [
        (max(texts, key=lambda text: bleu(bleu_counts(text, gold)), default=""), gold)
        for texts, gold in zip(candidates, references, strict=True)
    ]
    measures = {
        "BLEU-4": _corpus_bleu([bleu_counts(*row) for row in best]),
        "ROUGE-L": mean_of([rouge_l(*row) for row in best]),
        "Success rate": mean_of([*map(_success, concepts, candidates)]),
    }
    rivals = [
        [(text, [*texts[:at], *texts[at + 1 :]]) for at, text in enumerate(texts) if len(texts) > 1]
        for texts in candidates
    ]
    if any(rivals):
        nothing = np.zeros(2 * _ORDER + 2)
        counts = [sum((bleu_counts(*item) for item in items), nothing) for items in rivals]
        totals = np.array([sum(rouge_l(*item) for item in items) for items in rivals])
        sizes = np.array([len(items) for items in rivals])
        measures["self-BLEU-4"] = _corpus_bleu(counts)
        measures["self-ROUGE-L"] = Measure(
            lambda weights: float(100 * totals @ weights / max(sizes @ weights, 1))
        )
    return measures | _pool_measures(candidates)


def bleu_counts(candidate: str, references: Sequence[str]) -> Weights:
    """Clipped matches and totals for each n-gram order, then both lengths."""
    words, gold = candidate.split(), [reference.split() for reference in references]
    matches, totals = [], []
    for n in range(1, _ORDER + 1):
        most: Counter[tuple[str, ...]] = Counter()
        for reference in gold:
            most |= _grams(reference, n)
        matches.append((_grams(words, n) & most).total())
        totals.append(max(len(words) - n + 1, 0))
    closest = min(map(len, gold), key=lambda length: (abs(length - len(words)), length))
    return np.array([*matches, *totals, len(words), closest], dtype=np.float64)


def bleu(counts: Weights) -> float:
    """COCO's BLEU-4. Its tiny constants rank the candidates that match no 4-gram."""
    precisions = (counts[:_ORDER] + 1e-15) / (counts[_ORDER : 2 * _ORDER] + 1e-9)
    ratio = (counts[-2] + 1e-15) / (counts[-1] + 1e-9)
    return float(100 * precisions.prod() ** (1 / _ORDER) * math.exp(min(1 - 1 / ratio, 0)))


def rouge_l(candidate: str, references: Sequence[str]) -> float:
    """COCO's ROUGE-L, which takes the best precision and the best recall apart."""
    words, gold = candidate.split(" "), [reference.split(" ") for reference in references]
    common = [_longest_common(words, reference) for reference in gold]
    precision = max(common) / len(words)
    recall = max(length / len(reference) for length, reference in zip(common, gold, strict=True))
    weight = _ROUGE_BETA**2
    return (1 + weight) * precision * recall / (recall + weight * precision) if precision else 0.0


def _success(concepts: Sequence[str], texts: Sequence[str]) -> float:
    found = [concept in text for concept in concepts for text in texts]
    return sum(found) / max(len(found), 1)


def _corpus_bleu(rows: Sequence[Weights]) -> Measure:
    table = np.array(rows)
    return Measure(lambda weights: bleu(weights @ table))


def _pool_measures(candidates: Sets) -> dict[str, Measure]:
    numbers: dict[tuple[str, ...], int] = {}
    found = [
        (row, numbers.setdefault(gram, len(numbers)))
        for row, texts in enumerate(candidates)
        for text in texts
        for gram in _grams(text.split(), _ORDER).elements()
    ]
    rows, grams = np.array(found, dtype=np.int64).reshape(-1, 2).T

    def counts(weights: Weights) -> Weights:
        every = np.bincount(grams, weights[rows]).astype(np.float64)
        return every[every > 0]

    def entropy(weights: Weights) -> float:
        shares = (present := counts(weights)) / present.sum()
        return float(shares @ np.log(1 / shares))

    def distinct(weights: Weights) -> float:
        return float(100 * len(present := counts(weights)) / max(present.sum(), 1))

    return {
        "Entropy-4": Measure(entropy, pooled=True),
        "Distinct-4": Measure(distinct, pooled=True),
    }


def _grams(words: Sequence[str], n: int) -> Counter[tuple[str, ...]]:
    return Counter(tuple(words[at : at + n]) for at in range(len(words) - n + 1))


def _longest_common(first: Sequence[str], second: Sequence[str]) -> int:
    lengths = [0] * (len(second) + 1)
    for word in first:
        earlier = lengths[:]
        for at, other in enumerate(second):
            lengths[at + 1] = (
                earlier[at] + 1 if word == other else max(earlier[at + 1], lengths[at])
            )
    return lengths[-1]
