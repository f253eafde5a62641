"""BERTScore F1 (Zhang et al. 2020) on bert-base-uncased, with no idf weights or rescaling."""

from collections.abc import Sequence
from statistics import fmean

from connote.metrics.intervals import Measure, mean_of
from connote.runtime.engine import Array, Encoder, unit_rows

_ROWS_AT_ONCE = 128


def bertscore(
    texts: Sequence[str], references: Sequence[Sequence[str]], encoder: Encoder | None = None
) -> Measure:
    """The mean over a row's references, then over rows."""
    encoder = encoder or Encoder.shared("bertscore", "embedding")
    vocabulary, rows, scores = encoder.vocabulary, list(zip(texts, references, strict=True)), []
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        some = rows[start : start + _ROWS_AT_ONCE]
        inputs = [
            vocabulary.frame(vocabulary.encode(one)) for text, gold in some for one in (text, *gold)
        ]
        vectors = map(unit_rows, encoder.token_vectors(inputs))
        for _, gold in some:
            candidate = next(vectors)
            scores.append(fmean(greedy_f1(candidate, next(vectors)) for _ in gold))
    return mean_of(scores)


def greedy_f1(candidate: Array, reference: Array) -> float:
    """As in the authors' scorer, [CLS] and [SEP] can be matched but are not counted."""
    if min(len(candidate), len(reference)) <= 2:
        return 0.0
    cosines = candidate @ reference.T
    precision, recall = cosines[1:-1].max(axis=1).mean(), cosines[:, 1:-1].max(axis=0).mean()
    return float(2 * precision * recall / (precision + recall))
